/* java.lang.Thread, but for the views of other threads, which are in vm/inspect/all_threads.c. */
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/thread_control.h"
#include "vm/native/builtin.h"

#define THREAD "java/lang/Thread"

BUILTIN(start)
{
    return thread_start(t, &args[0].ref);
}

/* Later updates of 17 read the field themselves. */
/* The acquire pairs with set_eetop in the thread that ends, so a joiner sees all that it wrote. */
BUILTIN(is_alive)
{
    result->i = __atomic_load_n(&OBJECT_FIELD(int64_t, args[0].ref, KNOWN_OFFSET(THREAD, "eetop")),
                                __ATOMIC_ACQUIRE) != 0;
    return true;
}

BUILTIN(yield)
{
    thread_enter_native(t);
    sched_yield();
    thread_leave_native(t);
    return true;
}

BUILTIN(sleep_millis)
{
    return thread_sleep(t, args[0].j);
}

BUILTIN(sleep_nanos)
{
    return thread_sleep_nanos(t, args[0].j);
}

/* The address of a counter that Java increments. The main thread's id is fixed, and is less than this. */
BUILTIN(next_id_address)
{
    static int64_t next_id = 4;
    result->bits = (uintptr_t)&next_id;
    return true;
}

BUILTIN(interrupt)
{
    thread_interrupt(t, args[0].ref);
    return true;
}

BUILTIN(holds_lock)
{
    if (!args[0].ref)
        return throw_null_pointer(t);
    result->i = monitor_is_held(t, args[0].ref);
    return true;
}

/* A thread renames only itself, and never the process's first, whose name is the process's. */
BUILTIN(set_native_name)
{
    if (args[0].ref == t->object && gettid() != getpid()) {
        AUTO_FREE char *name = string_to_utf8(args[1].ref);
        prctl(PR_SET_NAME, name);
    }
    return true;
}

BUILTIN(stop)
{
    if (args[0].ref == t->object) {
        t->exception = args[1].ref;
        return false;
    }
    thread_stop(t, &args[0].ref, &args[1].ref);
    return true;
}

BUILTIN(suspend)
{
    thread_suspend(t, &args[0].ref);
    return true;
}

BUILTIN(resume)
{
    thread_resume(t, &args[0].ref);
    return true;
}

const BuiltinEntry thread_builtins[] = {
    {THREAD, "start0", NULL, start},
    {THREAD, "isAlive", NULL, is_alive},
    {THREAD, "yield", NULL, yield},
    {THREAD, "yield0", NULL, yield},
    {THREAD, "sleep", "(J)V", sleep_millis},
    {THREAD, "sleep0", NULL, sleep_nanos},
    {THREAD, "sleepNanos0", NULL, sleep_nanos},
    {THREAD, "getNextThreadIdOffset", NULL, next_id_address},
    {THREAD, "interrupt0", NULL, interrupt},
    {THREAD, "holdsLock", NULL, holds_lock},
    {THREAD, "setNativeName", NULL, set_native_name},
    {THREAD, "stop0", NULL, stop},
    {THREAD, "suspend0", NULL, suspend},
    {THREAD, "resume0", NULL, resume},
    /* Java keeps the number. The kernel schedules every thread alike. */
    {THREAD, "setPriority0", NULL, builtin_no_work},
    {0},
};
