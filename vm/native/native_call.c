/* The crossing from Java into a native method. */
#include "runtime/objects/exception.h"
#include "runtime/threads/thread_control.h"
#include "vm/code/upcalls.h"
#include "vm/native/binding.h"
#include "vm/native/env.h"
#include "vm/native/native_frame.h"

/* References are passed as the addresses of their slots, which the collector keeps current. It may be doing
 * so now, in native state, but that changes no reference to or from null. */
static ALWAYS_INLINE Value c_argument(BasicType type, Value *slot)
{
    if (likely(type != TYPE_REF))
        return *slot;
    return (Value){.bits = __atomic_load_n(&slot->ref, __ATOMIC_RELAXED) ? (uintptr_t)&slot->ref : 0};
}

/* The class or the receiver. Leaves `*args` at the parameters. */
static ALWAYS_INLINE Value c_subject(Method *method, Value **args)
{
    return (Value){.bits =
                       (uintptr_t)(method->access & ACC_STATIC ? &method->holder->mirror : &(*args)++->ref)};
}

/* With a constant `room`, the loop unrolls and the values can stay in registers. */
static ALWAYS_INLINE void place_arguments(Thread *t, Method *method, const NativeBinding *binding,
                                          Value *args, Value *values, unsigned room)
{
    values[0].bits = (uintptr_t)jni_env(t);
    values[1] = c_subject(method, &args);
    unsigned count = binding->count;
#pragma GCC unroll 24
    for (unsigned i = 2; i < room; i++) {
        if (i >= count)
            break;
        values[i] = c_argument(binding->types[i], &args[i - 2]);
    }
}

static ALWAYS_INLINE Value call_plain(Thread *t, Method *method, const NativeBinding *binding, void *function,
                                      Value *args)
{
    Value values[C_INTEGER_REGISTERS] = {0};
    place_arguments(t, method, binding, args, values, COUNT_OF(values));
    return c_call_plain(function, values);
}

static NOINLINE Value call_mixed(Thread *t, Method *method, const NativeBinding *binding, void *function,
                                 Value *args)
{
    Value values[C_MAX_MIXED_ARGUMENTS];
    place_arguments(t, method, binding, args, values, COUNT_OF(values));
    return c_call_mixed(&binding->call, function, values);
}

static COLD NOINLINE Value call_through_libffi(Thread *t, Method *method, const NativeBinding *binding,
                                               void *function, Value *args)
{
    Value values[binding->count];
    place_arguments(t, method, binding, args, values, binding->count);
    return c_call_through_libffi(&binding->call, function, values);
}

static ALWAYS_INLINE Value call_function(Thread *t, Method *method, const NativeBinding *binding,
                                         void *function, Value *args)
{
    if (likely(binding->call.kind == C_CALL_PLAIN))
        return call_plain(t, method, binding, function, args);
    return binding->call.kind == C_CALL_MIXED ? call_mixed(t, method, binding, function, args)
                                              : call_through_libffi(t, method, binding, function, args);
}

static Value java_result(Thread *t, BasicType type, Value returned)
{
    if (type == TYPE_INT || type == TYPE_LONG || type == TYPE_VOID)
        return returned;
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.bits = (uint8_t)returned.i != 0};
    case TYPE_BYTE:
        return (Value){.j = (int8_t)returned.i};
    case TYPE_CHAR:
        return (Value){.j = (uint16_t)returned.i};
    case TYPE_SHORT:
        return (Value){.j = (int16_t)returned.i};
    case TYPE_REF:
        return (Value){.bits = jni_ref(t, (jobject)(uintptr_t)returned.bits)};
    default:
        return returned;
    }
}

static COLD NOINLINE bool obey_after_call(Thread *t, const Method *method, Value *result)
{
    HANDLE_SCOPE(t);
    Handle kept = method->return_type == TYPE_REF && !t->exception ? handle_new(t, result->ref) : NULL;
    if (!thread_obey(t))
        return false;
    if (kept)
        result->ref = *kept;
    return !t->exception;
}

/* A thread that was stopped or suspended meanwhile does not go back to its caller first. */
static ALWAYS_INLINE bool finish_call(Thread *t, const Method *method, Value *result)
{
    return likely(atomic_load_explicit(&t->mutator.poll_limit, memory_order_relaxed))
               ? !t->exception
               : obey_after_call(t, method, result);
}

static NOINLINE bool call_jni(Thread *t, Method *method, NativeBinding *binding, Value *args, Value *result)
{
    if (unlikely((uintptr_t)__builtin_frame_address(0) < t->native_stack.limit) &&
        !thread_check_native_stack(t))
        return false;
    /* Pairs with the release in binding_set_function. */
    void *function = atomic_load_explicit(&binding->function, memory_order_acquire);
    if (unlikely(!function))
        function = binding_find_function(t, method);
    if (unlikely(!function))
        return false;

    NativeFrame frame;
    native_frame_begin(t, &frame, method);
    thread_enter_native(t);
    Value returned = call_function(t, method, binding, function, args);
    thread_leave_native(t);
    profiler_checkpoint(t);
    /* What a function returns along with an exception may be anything. */
    if (likely(!t->exception))
        *result = java_result(t, method->return_type, returned);
    native_frame_end(t, &frame);
    return finish_call(t, method, result);
}

static NOINLINE bool call_builtin(Thread *t, Method *method, Builtin builtin, Value *args, Value *result)
{
    HANDLE_SCOPE(t);
    bool returned = builtin(t, args, result);
    if (returned) /* Else it may have yielded, and taken frames away. */
        profiler_checkpoint(t);
    return finish_call(t, method, result) && returned;
}

static ALWAYS_INLINE bool call_bound(Thread *t, Method *method, NativeBinding *binding, Value *args,
                                     Value *result)
{
    return binding->builtin ? call_builtin(t, method, binding->builtin, args, result)
                            : call_jni(t, method, binding, args, result);
}

static COLD NOINLINE bool bind_and_call(Thread *t, Method *method, Value *args, Value *result)
{
    return call_bound(t, method, binding_of(method), args, result);
}

/* It makes only tail calls, so it saves no registers. */
bool native_call(Thread *t, Method *method, Value *args, Value *result)
{
    NativeBinding *binding = binding_if_made(method);
    return likely(binding) ? call_bound(t, method, binding, args, result)
                           : bind_and_call(t, method, args, result);
}
