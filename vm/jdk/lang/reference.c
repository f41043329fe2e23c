/* java.lang.ref.Reference and PhantomReference */
#include "gc/gc.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/options/options.h"
#include "vm/native/builtin.h"

#define REFERENCE "java/lang/ref/Reference"

static RefSlot *referent_of(Ref reference)
{
    return object_at(reference, KNOWN_OFFSET(REFERENCE, "referent"));
}

/* Earlier updates read the field themselves. */
BUILTIN(get)
{
    result->ref = gc_load_weak(&t->mutator, referent_of(args[0].ref));
    return true;
}

BUILTIN(refers_to)
{
    result->i = gc_weak_refers_to(&t->mutator, referent_of(args[0].ref), args[1].ref);
    return true;
}

BUILTIN(clear)
{
    gc_clear_weak(&t->mutator, referent_of(args[0].ref));
    return true;
}

BUILTIN(has_pending)
{
    result->i = gc_has_pending_references();
    return true;
}

BUILTIN(await_pending)
{
    gc_await_pending_references(&t->mutator);
    return true;
}

BUILTIN(take_pending)
{
    result->ref = gc_take_pending_references(&t->mutator);
    return true;
}

const BuiltinEntry reference_builtins[] = {
    {REFERENCE, "get0", NULL, get},
    {REFERENCE, "refersTo0", NULL, refers_to},
    {"java/lang/ref/PhantomReference", "refersTo0", NULL, refers_to},
    {REFERENCE, "clear0", NULL, clear},
    {"java/lang/ref/PhantomReference", "clear0", NULL, clear},
    {REFERENCE, "hasReferencePendingList", NULL, has_pending},
    {REFERENCE, "waitForReferencePendingList", NULL, await_pending},
    {REFERENCE, "getAndClearReferencePendingList", NULL, take_pending},
    {0},
};

EXPORT bool JVM_IsFinalizationEnabled(void)
{
    return !options.disable_finalization;
}

/* Only the flight recorder listens. */
EXPORT void JVM_ReportFinalizationComplete(void)
{
}
