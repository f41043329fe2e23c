/* java.lang.Object */
#include "runtime/objects/object.h"
#include "runtime/threads/monitor.h"
#include "vm/boot/builtins.h"
#include "vm/jdk/continuation/continuation.h"

BUILTIN(get_class)
{
    result->ref = object_class(args[0].ref)->mirror;
    return true;
}

BUILTIN(hash_code)
{
    result->i = object_identity_hash(t, args[0].ref);
    return true;
}

BUILTIN(clone_object)
{
    result->ref = object_clone(t, args[0].ref);
    return result->ref != REF_NULL;
}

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
    {"java/lang/Object", "getClass", NULL, get_class},
    {"java/lang/Object", "hashCode", NULL, hash_code},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/Object", "notify", NULL, notify_one},
    {"java/lang/Object", "notifyAll", NULL, notify_all},
    {"java/lang/Object", "wait", "(J)V", wait_for_notify},
    {"java/lang/Object", "wait0", NULL, wait_for_notify},
    {0},
};
