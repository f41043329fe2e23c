/* Calls from Java to C. */
#include <assert.h>
#include <errno.h>
#include <jni.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/classes/code.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "vm/jdk/foreign/convention.h"
#include "vm/native/builtin.h"
#include "vm/native/native_frame.h"

#define ENTRY_POINT "jdk/internal/foreign/abi/NativeEntryPoint"

typedef struct {
    uint16_t place;
    /* It is an array or null, and the next argument an offset from it. Only a critical function has these. */
    bool is_base;
} Parameter;

typedef struct {
    StackCall *on_stack; /* Null if registers are enough. */
    uint32_t count, place_count;
    ResultLayout result;
    bool captures_errno;
    bool is_critical; /* The thread stays running, so nothing moves. */
    Parameter parameters[];
} Downcall;

/* (MethodType, ABIDescriptor, VMStorage[] arguments, VMStorage[] results, boolean needsReturnBuffer,
 * int capturedStateMask, boolean needsTransition) */
BUILTIN(make)
{
    Ref types = object_get_ref(args[0].ref, KNOWN_OFFSET("java/lang/invoke/MethodType", "ptypes"));
    uint32_t count = (uint32_t)array_length(types);
    Downcall *call = xcalloc(1, sizeof *call + count * sizeof call->parameters[0]);
    *call = (Downcall){NULL, count, PLACE_STACK, convention_result(args[3].ref), args[5].i != 0, !args[6].i};
    for (int32_t i = 0; i < (int32_t)count; i++) {
        Ref storage = array_get_ref(args[2].ref, i);
        uint32_t place = storage ? convention_place(storage) : PLACE_UNUSED;
        call->parameters[i] = (Parameter){(uint16_t)place, !mirror_class(array_get_ref(types, i))->primitive};
        if (place >= call->place_count)
            call->place_count = place + 1;
    }
    if (call->place_count > PLACE_STACK) {
        call->on_stack = cpu_prepare_stack_call(call->place_count - PLACE_STACK, call->result.kind);
        if (!call->on_stack)
            fatal("cannot prepare a call with %u words on the stack", call->place_count - PLACE_STACK);
    }
    result->bits = (uintptr_t)call;
    return true;
}

BUILTIN(release)
{
    Downcall *call = (Downcall *)(uintptr_t)args[0].bits;
    free(call->on_stack);
    free(call);
    result->i = true;
    return true;
}

static ALWAYS_INLINE Result call_function(const Downcall *call, Value *places)
{
    Result returned = unlikely(call->on_stack) ? cpu_call_with_stack(call->on_stack, &places->bits)
                                               : cpu_call(call->result.kind, &places->bits);
    if (call->captures_errno)
        *(int *)(uintptr_t)places[PLACE_STATE_BUFFER].bits = errno;
    return returned;
}

/* MethodHandle.linkToNative, of any descriptor: the arguments, and then the NativeEntryPoint. */
BUILTIN(link_to_native)
{
    Method *method = code_at(t->pc)->method;
    const Downcall *call = OBJECT_FIELD(const Downcall *, args[method->argument_count - 1].ref,
                                        KNOWN_OFFSET(ENTRY_POINT, "downcallStubAddress"));
    if (unlikely((uintptr_t)__builtin_frame_address(0) < t->native_stack.limit) &&
        !thread_check_native_stack(t))
        return false;
    Value places[call->place_count];
    memset(places, 0, PLACE_STACK * sizeof(Value));
    assert(call->count > 0); /* One is the function. */
    for (uint32_t i = 0; i < call->count; i++) {
        Value value = args[i];
        if (unlikely(call->parameters[i].is_base))
            value.bits = (value.ref ? (uintptr_t)gc_address(value.ref) : 0) + args[i + 1].bits;
        places[call->parameters[i].place] = value;
    }

    Result returned;
    if (call->is_critical) {
        returned = call_function(call, places);
    } else {
        NativeFrame frame;
        native_frame_begin(t, &frame, method);
        thread_enter_native(t);
        returned = call_function(call, places);
        thread_leave_native(t);
        native_frame_end(t, &frame);
    }
    result->bits = returned.parts[call->result.parts[0]];
    for (unsigned i = 0; call->result.count > 1 && i < call->result.count; i++)
        ((uint64_t *)(uintptr_t)places[PLACE_RESULT_BUFFER].bits)[call->result.buffer_indexes[i]] =
            returned.parts[call->result.parts[i]];
    return !t->exception;
}

const BuiltinEntry downcall_builtins[] = {
    {ENTRY_POINT, "registerNatives", NULL, builtin_no_work},
    {ENTRY_POINT, "makeDowncallStub", NULL, make},
    {ENTRY_POINT, "freeDowncallStub0", NULL, release},
    {"java/lang/invoke/MethodHandle", "linkToNative", NULL, link_to_native},
    {0},
};

EXPORT jboolean JVM_IsForeignLinkerSupported(void)
{
    return true;
}
