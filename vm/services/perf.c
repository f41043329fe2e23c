/* jdk.internal.perf.Perf. Counters lie in private memory, for the life of the process. */
#include <string.h>

#include "runtime/exception.h"
#include "runtime/object.h"
#include "vm/jni/buffers.h"
#include "vm/services/builtins.h"
#include "vm/services/clock.h"

#define PERF "jdk/internal/perf/Perf"

/* `initial` may lie in the heap: it is read before anything collects. */
static bool new_counter(Thread *t, const void *initial, size_t initial_bytes, int32_t capacity, Value *result)
{
    void *memory = xcalloc((size_t)capacity + 1, 1);
    memcpy(memory, initial, initial_bytes);
    result->ref = direct_buffer_new(t, memory, capacity);
    return result->ref != REF_NULL;
}

/* (String name, int variability, int units, long value) */
BUILTIN(create_long)
{
    return new_counter(t, &args[4].j, sizeof(int64_t), sizeof(int64_t), result);
}

/* (String name, int variability, int units, byte[] value, int maxLength) */
BUILTIN(create_byte_array)
{
    Ref value = args[4].ref;
    int32_t capacity = args[5].i;
    if (!value)
        return throw_null_pointer(t);
    if (capacity < 0)
        return throw_new(t, "java/lang/IllegalArgumentException", "A counter cannot have length %d",
                         capacity);
    int32_t length = array_length(value) < capacity ? array_length(value) : capacity;
    return new_counter(t, array_data(value), (size_t)length, capacity, result);
}

BUILTIN(attach)
{
    return throw_unimplemented(t, "Perf.attach");
}

BUILTIN(high_res_counter)
{
    result->j = clock_uptime_nanos();
    return true;
}

BUILTIN(high_res_frequency)
{
    result->j = NANOS_PER_SECOND;
    return true;
}

const BuiltinEntry perf_builtins[] = {
    {PERF, "registerNatives", NULL, builtin_no_work},
    {PERF, "createLong", NULL, create_long},
    {PERF, "createByteArray", NULL, create_byte_array},
    {PERF, "attach", NULL, attach},
    {PERF, "highResCounter", NULL, high_res_counter},
    {PERF, "highResFrequency", NULL, high_res_frequency},
    {0},
};
