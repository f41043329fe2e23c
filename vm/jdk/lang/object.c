/* java.lang.Object */
#include "runtime/objects/object.h"
#include "runtime/threads/monitor.h"
#include "vm/jdk/continuation/continuation.h"
#include "vm/native/builtin.h"

BUILTIN(notify_one)
{
    return monitor_notify(t, args[0].ref, false);
}

BUILTIN(notify_all)
{
    return monitor_notify(t, args[0].ref, true);
}

BUILTIN(wait_for_notify)
{
    return continuation_monitor_wait(t, &args[0].ref, args[1].j);
}

const BuiltinEntry object_builtins[] = {
    {"java/lang/Object", "notify", NULL, notify_one},
    {"java/lang/Object", "notifyAll", NULL, notify_all},
    {"java/lang/Object", "wait", "(J)V", wait_for_notify},
    {"java/lang/Object", "wait0", NULL, wait_for_notify},
    {0},
};
