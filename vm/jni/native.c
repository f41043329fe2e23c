/* The crossing from Java into a native method. */
#include "vm/jni/native.h"

#include "vm/jni/binding.h"
#include "vm/jni/env.h"
#include "vm/jni/frame.h"

/* References are passed as the addresses of their slots, which the collector keeps current. */
static ALWAYS_INLINE void place_arguments(Thread *t, Method *method, const NativeBinding *binding,
                                          Value *args, Value *values)
{
    const uint16_t *positions = binding->call.positions;
    unsigned i = 0;
    values[positions[i++]].bits = (uintptr_t)jni_env(t);
    if (method->access & ACC_STATIC)
        values[positions[i++]].bits = (uintptr_t)&method->holder->mirror;
    for (; i < binding->count; i++, args++) {
        if (binding->types[i] == TYPE_REF)
            values[positions[i]].bits = args->ref ? (uintptr_t)&args->ref : 0;
        else
            values[positions[i]] = *args;
    }
}

static ALWAYS_INLINE Value call_in_registers(Thread *t, Method *method, const NativeBinding *binding,
                                             void *function, Value *args)
{
    Value values[C_REGISTERS];
    /* Unrolled into a few vector stores: as one block it would be a slow string instruction. */
#pragma GCC unroll 16
    for (unsigned i = 0; i < C_REGISTERS; i++)
        values[i].bits = 0;
    place_arguments(t, method, binding, args, values);
    thread_enter_native(t);
    return c_call_in_registers(&binding->call, function, values);
}

static NOINLINE Value call_through_libffi(Thread *t, Method *method, const NativeBinding *binding,
                                          void *function, Value *args)
{
    Value values[binding->count];
    place_arguments(t, method, binding, args, values);
    thread_enter_native(t);
    return c_call_through_libffi(&binding->call, function, values);
}

static Value java_result(Thread *t, BasicType type, Value returned)
{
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

static NOINLINE bool call_jni(Thread *t, Method *method, NativeBinding *binding, Value *args, Value *result)
{
    if (unlikely((uintptr_t)__builtin_frame_address(0) < t->native_stack.limit) &&
        !thread_check_native_stack(t))
        return false;
    void *function = atomic_load_explicit(&binding->function, memory_order_acquire);
    if (unlikely(!function))
        function = binding_find_function(t, method);
    if (unlikely(!function))
        return false;

    NativeFrame frame = {.previous = t->native_stack.top, .method = method, .base = t->handles.top};
    t->native_stack.top = &frame;
    Value returned = unlikely(binding->call.interface)
                         ? call_through_libffi(t, method, binding, function, args)
                         : call_in_registers(t, method, binding, function, args);
    thread_leave_native(t);
    /* What a function returns along with an exception may be anything. */
    if (likely(!t->exception))
        *result = java_result(t, method->return_type, returned);

    if (unlikely(t->native_stack.top != &frame || frame.deleted.items))
        native_frames_unwind(t, frame.previous);
    t->native_stack.top = frame.previous;
    t->handles.top = frame.base;
    return !t->exception;
}

bool native_call(Thread *t, Method *method, Value *args, Value *result)
{
    NativeBinding *binding = atomic_load_explicit(&method->native, memory_order_acquire);
    if (unlikely(!binding))
        binding = binding_of(method);
    if (!binding->builtin)
        return call_jni(t, method, binding, args, result);
    HANDLE_SCOPE(t);
    return binding->builtin(t, args, result);
}
