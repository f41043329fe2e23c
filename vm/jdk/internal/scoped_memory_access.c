/* jdk.internal.misc.ScopedMemoryAccess: closing a scope that threads share.
 *
 * Java has already marked the scope as closing, so any access that starts from now on fails its own check.
 * The memory may be freed once each thread has been seen outside every @Scoped method. */
#include <stdlib.h>
#include <time.h>

#include "runtime/frames/stack_walk.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/threads/thread_list.h"
#include "vm/native/builtin.h"

#define RETRY_NANOS 50000

typedef VECTOR(const Thread *) ThreadSet;

typedef struct {
    const ThreadSet *suspects; /* Null in the first round, when every thread is one. */
    ThreadSet inside;
} Round;

static bool is_suspect(const ThreadSet *suspects, const Thread *thread)
{
    for (uint32_t i = 0; suspects && i < suspects->count; i++)
        if (suspects->items[i] == thread)
            return true;
    return !suspects;
}

static bool is_in_scoped_method(const Thread *thread)
{
    for (StackWalk walk = stack_walk_begin(thread); stack_walk_next(&walk);)
        if (walk.method->flags & METHOD_SCOPED)
            return true;
    return false;
}

static void note_if_inside(Thread *other, void *context)
{
    Round *round = context;
    if (is_suspect(round->suspects, other) && is_in_scoped_method(other))
        VECTOR_PUSH(&round->inside, other);
}

static ThreadSet threads_inside(Thread *t, const ThreadSet *suspects)
{
    Round round = {.suspects = suspects};
    thread_visit_all(t, note_if_inside, &round);
    return round.inside;
}

BUILTIN(close_scope)
{
    ThreadSet suspects = threads_inside(t, NULL);
    while (suspects.count > 0) {
        thread_enter_native(t);
        nanosleep(&(struct timespec){.tv_nsec = RETRY_NANOS}, NULL);
        thread_leave_native(t);
        ThreadSet remaining = threads_inside(t, &suspects);
        free(suspects.items);
        suspects = remaining;
    }
    result->i = true;
    return true;
}

const BuiltinEntry scoped_memory_access_builtins[] = {
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", NULL, builtin_no_work},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
    {0},
};
