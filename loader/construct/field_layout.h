/* The offsets of a class's fields. */
#pragma once

#include "runtime/classes/class.h"

/* Places the instance fields and fills in `layout`. False if an instance would be too large. */
MUST_USE bool layout_instance(Class *class);

typedef struct {
    uint32_t size_bytes, ref_count;
} StaticLayout;

/* Places the static fields from `start`, a multiple of 8, references first. */
StaticLayout layout_statics(Class *class, uint32_t start);
