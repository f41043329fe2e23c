#include "vm/jdk/intrinsics/leaf.h"

bool leaf_must_yield(void)
{
    return atomic_load_explicit(&thread_current()->mutator.status, memory_order_relaxed) == MUTATOR_WANTED;
}

static void *stream_at(Stream stream, int32_t index)
{
    return (uint8_t *)stream.start + stream.stride_bytes * (size_t)index;
}

int32_t leaf_scan_slow(Step step, Stream first, Stream second, int32_t count)
{
    for (int32_t done = 0;;) {
        int32_t slice = smaller(count - done, SLICE_ELEMENTS);
        int32_t passed = step(stream_at(first, done), stream_at(second, done), slice);
        done += passed;
        if (passed < slice || done == count)
            return done;
        if (leaf_must_yield())
            return INTERRUPTED;
    }
}
