/* Memory as JNI and Unsafe address it: an offset in an object, or with a null object an absolute address. */
#pragma once

#include "runtime/objects/object.h"

/* Valid until the next possible collection. */
static inline void *location_address(Ref base, uint64_t offset)
{
    return base ? object_at(base, offset) : (void *)(uintptr_t)offset;
}

/* memset that keeps an array's elements whole. Does not collect. */
void location_fill_block(Ref base, uint64_t offset, size_t size_bytes, uint8_t byte);

/* These work on memory that holds no references, and poll between slices. They may collect. */

/* Like elements_move. */
void location_copy(Thread *t, Ref to, uint64_t to_offset, Ref from, uint64_t from_offset, size_t size_bytes);
void location_fill(Thread *t, Ref base, uint64_t offset, size_t size_bytes, uint8_t byte);
/* A copy that reverses the bytes of each element; `element_bytes` is 2, 4 or 8. */
void location_copy_swapping(Thread *t, Ref to, uint64_t to_offset, Ref from, uint64_t from_offset,
                            size_t size_bytes, size_t element_bytes);
