/* Assigns arguments to registers and stack words, and turns to libffi when there are too many. */
#include "vm/native/c_call.h"

#include <stdlib.h>

#include "runtime/base/util.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow value starts where its Value does");

static bool is_float(BasicType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* Narrow integers are passed as the ints that they were widened to. */
static ffi_type *libffi_type(BasicType type)
{
    switch (type) {
    case TYPE_VOID:
        return &ffi_type_void;
    case TYPE_REF:
        return &ffi_type_pointer;
    case TYPE_LONG:
        return &ffi_type_sint64;
    case TYPE_FLOAT:
        return &ffi_type_float;
    case TYPE_DOUBLE:
        return &ffi_type_double;
    default:
        return &ffi_type_sint32;
    }
}

static ffi_cif *libffi_interface(const uint8_t *types, unsigned count, BasicType result)
{
    ffi_cif *interface = xmalloc(sizeof *interface + count * sizeof(ffi_type *));
    ffi_type **parameters = (ffi_type **)(interface + 1);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = libffi_type(types[i]);
    if (ffi_prep_cif(interface, FFI_DEFAULT_ABI, count, libffi_type(result), parameters) != FFI_OK)
        fatal("libffi cannot call a native method with %u arguments", count);
    return interface;
}

CCall c_call_prepare(const uint8_t *types, unsigned count, BasicType result)
{
    CCall call = {.returns_float = is_float(result)};
    unsigned integers = 0, floats = 0, words = 0;
    for (unsigned i = 0; i < count; i++) {
        if (is_float(types[i]) && floats < C_FLOAT_REGISTERS)
            call.floats[floats++] = (uint8_t)i;
        else if (!is_float(types[i]) && integers < C_INTEGER_REGISTERS)
            call.integers[integers++] = (uint8_t)i;
        else if (words < C_STACK_WORDS)
            call.words[words++] = (uint8_t)i;
        else
            return (CCall){.interface = libffi_interface(types, count, result), .kind = C_CALL_LIBFFI};
    }
    call.kind = integers == count && !call.returns_float ? C_CALL_PLAIN : C_CALL_MIXED;
    return call;
}

void c_call_release(CCall *call)
{
    free(call->interface);
}

Value c_call_through_libffi(const CCall *call, void *function, Value *values)
{
    void *addresses[call->interface->nargs];
    for (unsigned i = 0; i < call->interface->nargs; i++)
        addresses[i] = &values[i];
    Value result = {0};
    ffi_call(call->interface, FFI_FN(function), &result, addresses);
    return result;
}
