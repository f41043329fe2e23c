/* What instruction bodies know of the class library. Each member is set before the first instruction that
 * reads it is published. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t boolean_array, object_array; /* Class ids. */
    uint32_t referent;                    /* The rest are field offsets. */
    uint32_t handle_form, form_entry, member_target;
} LibraryOffsets;

extern LibraryOffsets library_offsets __attribute__((visibility("hidden")));
