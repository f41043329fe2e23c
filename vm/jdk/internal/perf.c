/* jdk.internal.perf.Perf. The class library's counters lie in private memory, for the life of the process. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "vm/native/builtin.h"
#include "vm/native/direct_buffer.h"
#include "vm/process/clock.h"
#include "vm/process/perf_file.h"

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

/* A `pid` of 0 is this process's. */
static bool map_counters(Thread *t, pid_t pid, Value *result)
{
    size_t size_bytes;
    thread_enter_native(t);
    void *memory = perf_file_map(pid ?: getpid(), &size_bytes);
    int error = errno;
    thread_leave_native(t);
    if (!memory && error == ESRCH)
        return throw_new(t, "java/lang/IllegalArgumentException", "Process not found");
    if (!memory)
        return throw_new(t, "java/io/IOException", "%s", strerror(error));
    result->ref = direct_buffer_new(t, memory, (int64_t)size_bytes);
    if (!result->ref)
        munmap(memory, size_bytes);
    return result->ref != REF_NULL;
}

/* (String user, int pid, int mode), where a mode of 0 is for reading. */
BUILTIN(attach_with_mode)
{
    return args[3].i == 0 ? map_counters(t, args[2].i, result)
                          : throw_new(t, "java/lang/IllegalArgumentException", "Unsupported access mode");
}

/* (int pid) */
BUILTIN(attach)
{
    return map_counters(t, args[1].i, result);
}

/* (ByteBuffer counters) */
BUILTIN(detach)
{
    munmap(OBJECT_FIELD(void *, args[1].ref, KNOWN_OFFSET("java/nio/Buffer", "address")),
           (size_t)OBJECT_FIELD(int32_t, args[1].ref, KNOWN_OFFSET("java/nio/Buffer", "capacity")));
    return true;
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
    {PERF, "attach", NULL, attach_with_mode},
    {PERF, "attach0", NULL, attach},
    {PERF, "detach", NULL, detach},
    {PERF, "highResCounter", NULL, high_res_counter},
    {PERF, "highResFrequency", NULL, high_res_frequency},
    {0},
};
