/* When a method handle is customised: given a lambda form of its own, in which it is a constant. The
 * optimiser then inlines its whole chain. The JDK does that at the 127th call, which is too soon to repay a
 * new class. */
#include "vm/jdk/intrinsics/leaf.h"

#define HANDLE "java/lang/invoke/MethodHandle"

/* The JDK's highest threshold. */
#define ENOUGH_COUNTED_CALLS 127
/* A prime, so that each handle that a loop calls has its turn. */
#define CALLS_FOR_EACH_COUNTED 257

LEAF(check_customized, handle)
{
    static _Thread_local unsigned uncounted_calls;
    Ref form = handle.ref ? object_get_ref(handle.ref, KNOWN_OFFSET(HANDLE, "form")) : REF_NULL;
    if (!form)
        return DECLINED;
    if (object_get_ref(form, KNOWN_OFFSET("java/lang/invoke/LambdaForm", "customized")) ||
        ++uncounted_calls < CALLS_FOR_EACH_COUNTED)
        return DONE;
    int8_t *counter = object_at(handle.ref, KNOWN_OFFSET(HANDLE, "customizationCount"));
    int8_t count = __atomic_load_n(counter, __ATOMIC_RELAXED);
    /* A direct handle has no chain, and may be all that a program uses of java.lang.invoke. For the others
     * this must decline twice running, as the call is made again after an exit. */
    if (count < ENOUGH_COUNTED_CALLS)
        __atomic_store_n(counter, count + 1, __ATOMIC_RELAXED);
    else if (!object_is_instance(handle.ref, KNOWN_LOADED_CLASS("java/lang/invoke/DirectMethodHandle")))
        return DECLINED;
    uncounted_calls = 0;
    return DONE;
}

bool library_customizes_handle(const Method *method)
{
    return method->name == SYMBOL("checkCustomized") &&
           method->holder == KNOWN_LOADED_CLASS("java/lang/invoke/Invokers");
}

static const Intrinsic invokers[] = {{"checkCustomized", "(L" HANDLE ";)V", WRITING(check_customized)}, {0}};

const IntrinsicClass handle_intrinsics[] = {{"java/lang/invoke/Invokers", invokers}, {0}};
