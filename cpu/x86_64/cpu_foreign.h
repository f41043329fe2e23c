/* Calls to and from C for the foreign linker, in the System V convention. The class library has already split
 * every argument into registers and stack words; this numbers those places. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cpu_convention.h"

/* The class library's VMStorage.type. */
enum {
    STORAGE_INTEGER = 0,
    STORAGE_VECTOR = 1,
    STORAGE_STACK = 3,
    STORAGE_PLACEHOLDER = 4,
};

/* An index into the words of a call. */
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
#define MAX_RESULT_REGISTERS 2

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
    uint64_t parts[2];
    MixedResult mixed;
    IntegersResult integers;
    FloatsResult floats;
} Result;

/* The place of the integer register with this number in the machine's encoding. */
uint32_t cpu_integer_place(uint32_t number);
/* Gives each of a result's registers its part of a Result. */
ResultKind cpu_result_parts(const bool *is_vector, unsigned count, uint8_t *parts);

/* How to make a call with words on the stack. The caller frees it. Null if memory is short. */
typedef struct StackCall StackCall;
StackCall *cpu_prepare_stack_call(uint32_t stack_words, ResultKind kind);
Result cpu_call_with_stack(StackCall *call, uint64_t *places);

/* Any function may be called as a variadic one, which also tells it how many float registers are in use. */
#define CPU_INTEGER_ARGUMENT(index) places[PLACE_INTEGERS + (index)]
#define CPU_FLOAT_ARGUMENT(index) ((const double *)places)[PLACE_FLOATS + (index)]
#define CPU_CALL(Type)                                                                                \
    ((Type(*)(uint64_t, ...))(uintptr_t)places[PLACE_FUNCTION])(C_EACH_INTEGER(CPU_INTEGER_ARGUMENT), \
                                                                C_EACH_FLOAT(CPU_FLOAT_ARGUMENT))

/* For calls without. */
static inline __attribute__((always_inline)) Result cpu_call(ResultKind kind, const uint64_t *places)
{
    if (__builtin_expect(kind == RESULT_MIXED, 1))
        return (Result){.mixed = CPU_CALL(MixedResult)};
    return kind == RESULT_INTEGERS ? (Result){.integers = CPU_CALL(IntegersResult)}
                                   : (Result){.floats = CPU_CALL(FloatsResult)};
}

/* Trampolines are the C functions that stand for Java code. There is a fixed number for each kind of result,
 * all built ahead of time and numbered in the order of the kinds. */
#define TRAMPOLINES_FOR(kind) ((kind) == RESULT_MIXED ? 4096U : 256U)
#define TRAMPOLINE_COUNT (4096 + 2 * 256)

uintptr_t cpu_trampoline_address(uint32_t number);

/* What each of them calls, in vm/jdk/foreign. `places` ends before PLACE_STACK. */
Result upcall_run(uint32_t number, uint64_t *places, const uint64_t *stack);
