#include "vm/native/location.h"

#include <string.h>

#include "runtime/base/elements.h"

/* A multiple of every element size. */
#define SLICE_BYTES ((size_t)256 << 10)

/* The size of the slice that starts `done` bytes in. Polls before every slice but the first. */
static size_t next_slice(Thread *t, size_t done, size_t size_bytes)
{
    if (done > 0)
        thread_poll(t);
    return size_bytes - done < SLICE_BYTES ? size_bytes - done : SLICE_BYTES;
}

static ALWAYS_INLINE void swap_elements(uint8_t *to, const uint8_t *from, size_t size_bytes,
                                        size_t element_bytes)
{
    bool backward = (uintptr_t)to - (uintptr_t)from < size_bytes;
    size_t at = backward ? size_bytes - element_bytes : 0, step = backward ? -element_bytes : element_bytes;
    for (size_t left = size_bytes / element_bytes; left > 0; left--, at += step) {
        uint64_t element = 0;
        memcpy(&element, from + at, element_bytes);
        element = __builtin_bswap64(element) >> (64 - 8 * element_bytes);
        memcpy(to + at, &element, element_bytes);
    }
}

/* An `element_bytes` of 1 swaps nothing. */
static ALWAYS_INLINE void copy(Thread *t, Ref to, uint64_t to_offset, Ref from, uint64_t from_offset,
                               size_t size_bytes, size_t element_bytes)
{
    HANDLE_SCOPE(t);
    Handle target = handle_new(t, to);
    Handle source = handle_new(t, from);
    bool backward = to == from && to_offset - from_offset < size_bytes;
    for (size_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        size_t slice = next_slice(t, done, size_bytes);
        size_t start = backward ? size_bytes - done - slice : done;
        uint8_t *to_bytes = location_address(*target, to_offset + start);
        const uint8_t *from_bytes = location_address(*source, from_offset + start);
        /* A constant size gives each loop plain loads and stores. */
        if (element_bytes == 1)
            elements_move(to_bytes, from_bytes, slice);
        else if (element_bytes == 2)
            swap_elements(to_bytes, from_bytes, slice, 2);
        else if (element_bytes == 4)
            swap_elements(to_bytes, from_bytes, slice, 4);
        else
            swap_elements(to_bytes, from_bytes, slice, 8);
    }
}

void location_copy(Thread *t, Ref to, uint64_t to_offset, Ref from, uint64_t from_offset, size_t size_bytes)
{
    copy(t, to, to_offset, from, from_offset, size_bytes, 1);
}

void location_copy_swapping(Thread *t, Ref to, uint64_t to_offset, Ref from, uint64_t from_offset,
                            size_t size_bytes, size_t element_bytes)
{
    copy(t, to, to_offset, from, from_offset, size_bytes, element_bytes);
}

void location_fill_block(Ref base, uint64_t offset, size_t size_bytes, uint8_t byte)
{
    if (base && object_class(base)->layout.element_shift > 0)
        elements_fill(object_at(base, offset), byte, size_bytes);
    else
        memset(location_address(base, offset), byte, size_bytes);
}

void location_fill(Thread *t, Ref base, uint64_t offset, size_t size_bytes, uint8_t byte)
{
    HANDLE_SCOPE(t);
    Handle target = handle_new(t, base);
    for (size_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        size_t slice = next_slice(t, done, size_bytes);
        location_fill_block(*target, offset + done, slice, byte);
    }
}
