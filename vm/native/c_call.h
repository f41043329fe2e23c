/* Calling a C function whose signature is known only at run time. */
#pragma once

#include <ffi.h>

#include "cpu_convention.h"
#include "gc/compiler.h"
#include "runtime/classes/value.h"

/* Each CPU's convention fills the integer and the floating-point registers independently, keeps a narrow
 * value in the low bits, and lets a callee ignore registers that it has no parameter for.
 *
 * Arguments for which no register is left take one word of the stack each, in their order, whatever their
 * type. The caller removes them, so a callee can ignore these too. */
#define C_STACK_WORDS 10
#define C_EACH_WORD(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9)

#define C_BITS_TYPE(index) uint64_t
#define C_FLOAT_TYPE(index) double

#define C_MAX_MIXED_ARGUMENTS (C_INTEGER_REGISTERS + C_FLOAT_REGISTERS + C_STACK_WORDS)

typedef enum {
    C_CALL_PLAIN,  /* Integer registers take the arguments and the result. */
    C_CALL_MIXED,  /* Floating-point registers or the words above are needed too. */
    C_CALL_LIBFFI, /* More still. */
} CCallKind;

/* How to call functions of one signature. */
typedef struct {
    ffi_cif *interface; /* For C_CALL_LIBFFI. */
    /* The number of the argument that each register or word takes; 0 for one that is ignored. */
    uint8_t integers[C_INTEGER_REGISTERS], floats[C_FLOAT_REGISTERS], words[C_STACK_WORDS];
    uint8_t kind;
    bool returns_float;
} CCall;

/* `types` holds `count` BasicTypes, with TYPE_REF for any pointer. */
CCall c_call_prepare(const uint8_t *types, unsigned count, BasicType result);
void c_call_release(CCall *call);

/* These three take the arguments in order. The bits above a narrow result mean nothing. */

Value c_call_through_libffi(const CCall *call, void *function, Value *values);

/* `values` has C_INTEGER_REGISTERS entries, all initialised. */
static ALWAYS_INLINE Value c_call_plain(void *function, const Value *values)
{
    typedef uint64_t Plain(C_EACH_INTEGER(C_BITS_TYPE));
#define C_PLAIN(index) values[index].bits
    return (Value){.bits = ((Plain *)function)(C_EACH_INTEGER(C_PLAIN))};
}

static ALWAYS_INLINE Value c_call_mixed(const CCall *call, void *function, const Value *values)
{
#define C_MIXED_TYPES C_EACH_INTEGER(C_BITS_TYPE), C_EACH_FLOAT(C_FLOAT_TYPE), C_EACH_WORD(C_BITS_TYPE)
    typedef uint64_t ToInteger(C_MIXED_TYPES);
    typedef double ToFloat(C_MIXED_TYPES);
#define C_INTEGER(index) values[call->integers[index]].bits
#define C_FLOAT(index) values[call->floats[index]].d
#define C_WORD(index) values[call->words[index]].bits
#define C_MIXED C_EACH_INTEGER(C_INTEGER), C_EACH_FLOAT(C_FLOAT), C_EACH_WORD(C_WORD)
    if (call->returns_float)
        return (Value){.d = ((ToFloat *)function)(C_MIXED)};
    return (Value){.bits = ((ToInteger *)function)(C_MIXED)};
}
