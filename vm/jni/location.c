#include "vm/jni/location.h"

#include <string.h>

#include "runtime/known.h"

/* A multiple of every element size. */
#define SLICE_BYTES ((size_t)256 << 10)

Ref location_load_ref(Thread *t, Ref base, uint64_t offset)
{
    if (unlikely(base && object_class(base)->layout.kind >= GC_SOFT_REFERENCE) &&
        offset == KNOWN_OFFSET("java/lang/ref/Reference", "referent"))
        return gc_load_weak(&t->mutator, object_at(base, offset));
    return gc_load(location_address(base, offset));
}

/* The size of the slice that starts `done` bytes in. Polls before every slice but the first. */
static size_t next_slice(Thread *t, size_t done, size_t size_bytes)
{
    if (done > 0)
        thread_poll(t);
    return size_bytes - done < SLICE_BYTES ? size_bytes - done : SLICE_BYTES;
}

void location_copy(Thread *t, Ref to, uint64_t to_offset, Ref from, uint64_t from_offset, size_t size_bytes)
{
    HANDLE_SCOPE(t);
    Handle target = handle_new(t, to);
    Handle source = handle_new(t, from);
    bool backward = to == from && to_offset - from_offset < size_bytes;
    for (size_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        size_t slice = next_slice(t, done, size_bytes);
        size_t start = backward ? size_bytes - done - slice : done;
        memmove(location_address(*target, to_offset + start), location_address(*source, from_offset + start),
                slice);
    }
}

void location_fill(Thread *t, Ref base, uint64_t offset, size_t size_bytes, uint8_t byte)
{
    HANDLE_SCOPE(t);
    Handle target = handle_new(t, base);
    for (size_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        size_t slice = next_slice(t, done, size_bytes);
        memset(location_address(*target, offset + done), byte, slice);
    }
}

static ALWAYS_INLINE void swap_elements(uint8_t *bytes, size_t size_bytes, size_t element_bytes)
{
    for (size_t i = 0; i + element_bytes <= size_bytes; i += element_bytes) {
        uint64_t element = 0;
        memcpy(&element, bytes + i, element_bytes);
        element = __builtin_bswap64(element) >> (64 - 8 * element_bytes);
        memcpy(bytes + i, &element, element_bytes);
    }
}

void location_swap_bytes(Thread *t, Ref base, uint64_t offset, size_t size_bytes, size_t element_bytes)
{
    HANDLE_SCOPE(t);
    Handle target = handle_new(t, base);
    for (size_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        size_t slice = next_slice(t, done, size_bytes);
        uint8_t *bytes = location_address(*target, offset + done);
        /* A constant size gives each loop plain loads and stores. */
        if (element_bytes == 2)
            swap_elements(bytes, slice, 2);
        else if (element_bytes == 4)
            swap_elements(bytes, slice, 4);
        else
            swap_elements(bytes, slice, 8);
    }
}
