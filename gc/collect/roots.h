/* Global roots, strong and weak. A free slot holds null, so a walk needs no lock. */
#pragma once

#include "gc/memory/heap.h"

typedef void (*SlotVisitor)(RefSlot *slot, void *context);

/* Both visit the slots that are not null. */
void roots_visit_strong(SlotVisitor visit, void *context);
void roots_visit_weak(SlotVisitor visit, void *context);
