/* Calling a C function whose signature is known only at run time. This and c_call.c hold all that vm/jni
 * knows about the processor's calling convention. */
#pragma once

#include <ffi.h>

#include "gc/compiler.h"
#include "runtime/value.h"

/* Both conventions fill the integer and the floating-point registers independently, keep a narrow value in
 * the low bits, and let a callee ignore registers that it has no parameter for. */
#if defined(__x86_64__)
#define C_INTEGER_REGISTERS 6
#define C_INTEGER_PARAMETERS uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define C_INTEGER_ARGUMENTS(v) (v)[0].bits, (v)[1].bits, (v)[2].bits, (v)[3].bits, (v)[4].bits, (v)[5].bits
#elif defined(__aarch64__)
#define C_INTEGER_REGISTERS 8
#define C_INTEGER_PARAMETERS uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define C_INTEGER_ARGUMENTS(v) \
    (v)[0].bits, (v)[1].bits, (v)[2].bits, (v)[3].bits, (v)[4].bits, (v)[5].bits, (v)[6].bits, (v)[7].bits
#else
#error "The C calling convention of this processor is not described."
#endif

#define C_FLOAT_REGISTERS 8
#define C_FLOAT_PARAMETERS double, double, double, double, double, double, double, double
#define C_FLOAT_ARGUMENTS(v) (v)[0].d, (v)[1].d, (v)[2].d, (v)[3].d, (v)[4].d, (v)[5].d, (v)[6].d, (v)[7].d

#define C_REGISTERS (C_INTEGER_REGISTERS + C_FLOAT_REGISTERS)

/* How to call functions of one signature. The caller puts argument i in `values[positions[i]]`. */
typedef struct {
    ffi_cif *interface; /* Null if every argument fits in a register. */
    uint16_t *positions;
    bool uses_floats, returns_float;
} CCall;

/* `types` holds `count` BasicTypes, with TYPE_REF for any pointer. */
CCall c_call_prepare(const uint8_t *types, unsigned count, BasicType result);
void c_call_release(CCall *call);

Value c_call_through_libffi(const CCall *call, void *function, Value *values);

/* `values` has C_REGISTERS entries, all initialised. The bits above a narrow result mean nothing. */
static ALWAYS_INLINE Value c_call_in_registers(const CCall *call, void *function, const Value *values)
{
    typedef uint64_t Plain(C_INTEGER_PARAMETERS);
    typedef uint64_t ToInteger(C_INTEGER_PARAMETERS, C_FLOAT_PARAMETERS);
    typedef double ToFloat(C_INTEGER_PARAMETERS, C_FLOAT_PARAMETERS);
    const Value *floats = values + C_INTEGER_REGISTERS;
    if (likely(!call->uses_floats))
        return (Value){.bits = ((Plain *)function)(C_INTEGER_ARGUMENTS(values))};
    if (call->returns_float)
        return (Value){.d = ((ToFloat *)function)(C_INTEGER_ARGUMENTS(values), C_FLOAT_ARGUMENTS(floats))};
    return (Value){.bits = ((ToInteger *)function)(C_INTEGER_ARGUMENTS(values), C_FLOAT_ARGUMENTS(floats))};
}
