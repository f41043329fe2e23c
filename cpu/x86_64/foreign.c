/* The places of arguments and results, and calls through libffi for those that need the stack. */
#include <ffi.h>
#include <stdlib.h>

#include "cpu_foreign.h"

#define REGISTER_COUNT (C_INTEGER_REGISTERS + C_FLOAT_REGISTERS)

struct StackCall {
    ffi_cif interface;
    ffi_type result;
    ffi_type *result_parts[3];
    ffi_type *parameters[];
};

/* The one register that takes no argument takes the count of float registers, which the C compiler passes. */
uint32_t cpu_integer_place(uint32_t number)
{
    static const uint8_t argument_registers[C_INTEGER_REGISTERS] = {7, 6, 2, 1, 8, 9};
    for (uint32_t i = 0; i < C_INTEGER_REGISTERS; i++)
        if (argument_registers[i] == number)
            return PLACE_INTEGERS + i;
    return PLACE_UNUSED;
}

ResultKind cpu_result_parts(const bool *is_vector, unsigned count, uint8_t *parts)
{
    bool is_pair = count == 2 && is_vector[0] == is_vector[1];
    for (unsigned i = 0; i < count; i++)
        parts[i] = is_pair ? (uint8_t)i : is_vector[i];
    return !is_pair ? RESULT_MIXED : is_vector[0] ? RESULT_FLOATS : RESULT_INTEGERS;
}

/* Every register is given an argument, so that the words that follow go on the stack. */
StackCall *cpu_prepare_stack_call(uint32_t stack_words, ResultKind kind)
{
    uint32_t count = REGISTER_COUNT + stack_words;
    StackCall *call = calloc(1, sizeof *call + count * sizeof(ffi_type *));
    if (!call)
        return NULL;
    call->result = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = call->result_parts};
    call->result_parts[0] = kind == RESULT_FLOATS ? &ffi_type_double : &ffi_type_uint64;
    call->result_parts[1] = kind == RESULT_INTEGERS ? &ffi_type_uint64 : &ffi_type_double;
    for (uint32_t i = 0; i < count; i++)
        call->parameters[i] = i >= PLACE_FLOATS && i < REGISTER_COUNT ? &ffi_type_double : &ffi_type_uint64;
    if (ffi_prep_cif_var(&call->interface, FFI_DEFAULT_ABI, 1, count, &call->result, call->parameters) ==
        FFI_OK)
        return call;
    free(call);
    return NULL;
}

Result cpu_call_with_stack(StackCall *call, uint64_t *places)
{
    void *addresses[call->interface.nargs];
    for (unsigned i = 0; i < call->interface.nargs; i++)
        addresses[i] = &places[i < REGISTER_COUNT ? i : i - REGISTER_COUNT + PLACE_STACK];
    Result result = {0};
    ffi_call(&call->interface, FFI_FN((uintptr_t)places[PLACE_FUNCTION]), &result, addresses);
    return result;
}
