/* The C calling convention, as the foreign linker needs it. The class library has already split every
 * argument into registers and stack words; this numbers those places. It describes x86-64 System V only. */
#pragma once

#include <ffi.h>

#include "runtime/classes/value.h"
#include "vm/native/c_call.h"

#if defined(__x86_64__)
#define CONVENTION_IS_KNOWN 1
#else
#define CONVENTION_IS_KNOWN 0
#endif

/* An index into the Values of a call. */
enum {
    PLACE_INTEGERS,
    PLACE_FLOATS = PLACE_INTEGERS + C_INTEGER_REGISTERS,
    /* These three are for the VM itself, in the order of the class library's StubLocations. */
    PLACE_FUNCTION = PLACE_FLOATS + C_FLOAT_REGISTERS,
    PLACE_RESULT_BUFFER,
    PLACE_STATE_BUFFER,
    PLACE_UNUSED,
    PLACE_STACK,
};

/* A result takes at most two registers, and C can name each pair only as a type of its own. */
typedef enum {
    RESULT_MIXED, /* Also serves one register of either kind, or none. */
    RESULT_INTEGERS,
    RESULT_FLOATS,
    RESULT_KIND_COUNT,
} ResultKind;

typedef struct {
    uint64_t first;
    double second;
} MixedResult;

typedef struct {
    uint64_t first, second;
} IntegersResult;

typedef struct {
    double first, second;
} FloatsResult;

typedef union {
    Value parts[2];
    MixedResult mixed;
    IntegersResult integers;
    FloatsResult floats;
} Result;

/* Two registers go through a buffer, which has room for the whole of each. */
#define RESULT_BUFFER_WORDS 4

typedef struct {
    uint8_t kind; /* ResultKind */
    uint8_t count;
    uint8_t parts[2];          /* For each of the class library's registers, its part of a Result, */
    uint8_t buffer_indexes[2]; /* and its word of the buffer. */
} ResultLayout;

/* From a VMStorage, and from an array of them. */
uint32_t convention_place(Ref storage);
ResultLayout convention_result(Ref storages);

/* For calls with words on the stack. The caller frees it. */
ffi_cif *convention_interface(uint32_t stack_words, ResultKind kind);
Result convention_call_through_libffi(ffi_cif *interface, Value *places);

/* Any function may be called as a variadic one, which also tells it how many float registers are in use. */
#define CONVENTION_INTEGER(index) places[PLACE_INTEGERS + (index)].bits
#define CONVENTION_FLOAT(index) places[PLACE_FLOATS + (index)].d
#define CONVENTION_CALL(Type)                                                                            \
    ((Type(*)(uint64_t, ...))(uintptr_t)places[PLACE_FUNCTION].bits)(C_EACH_INTEGER(CONVENTION_INTEGER), \
                                                                     C_EACH_FLOAT(CONVENTION_FLOAT))

/* For calls without. */
static ALWAYS_INLINE Result convention_call(ResultKind kind, const Value *places)
{
    if (likely(kind == RESULT_MIXED))
        return (Result){.mixed = CONVENTION_CALL(MixedResult)};
    return kind == RESULT_INTEGERS ? (Result){.integers = CONVENTION_CALL(IntegersResult)}
                                   : (Result){.floats = CONVENTION_CALL(FloatsResult)};
}
