/* Calls to and from C for the foreign linker, in AAPCS64. The class library has already split every argument
 * into registers and stack words; this numbers those places. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cpu_convention.h"

/* The class library's VMStorage.type. */
enum {
    STORAGE_INTEGER = 0,
    STORAGE_VECTOR = 1,
    STORAGE_STACK = 2,
    STORAGE_PLACEHOLDER = 3,
};

/* An index into the words of a call. */
enum {
    PLACE_INTEGERS,
    PLACE_RESULT_ADDRESS = PLACE_INTEGERS + C_INTEGER_REGISTERS, /* x8: where a large struct is returned. */
    PLACE_FLOATS,
    /* These three are for the VM itself, in the order of the class library's StubLocations. */
    PLACE_FUNCTION = PLACE_FLOATS + C_FLOAT_REGISTERS,
    PLACE_RESULT_BUFFER,
    PLACE_STATE_BUFFER,
    PLACE_UNUSED,
    PLACE_STACK,
};

/* A result takes up to two integer registers, or up to four floating-point ones. All six are always moved, so
 * there is one kind. */
#define MAX_RESULT_REGISTERS 4
#define RESULT_INTEGER_PARTS 2

typedef enum {
    RESULT_ANY,
    RESULT_KIND_COUNT,
} ResultKind;

typedef struct {
    uint64_t parts[RESULT_INTEGER_PARTS + MAX_RESULT_REGISTERS];
} Result;

/* The place of the integer register with this number in the machine's encoding. */
static inline uint32_t cpu_integer_place(uint32_t number)
{
    return PLACE_INTEGERS + number;
}

/* Gives each of a result's registers its part of a Result. */
ResultKind cpu_result_parts(const bool *is_vector, unsigned count, uint8_t *parts);

Result cpu_call_words(const uint64_t *places, uint64_t stack_words);

/* How to make a call with words on the stack. The caller frees it. Null if memory is short. */
typedef struct {
    uint32_t stack_words;
} StackCall;

StackCall *cpu_prepare_stack_call(uint32_t stack_words, ResultKind kind);

static inline Result cpu_call_with_stack(const StackCall *call, const uint64_t *places)
{
    return cpu_call_words(places, call->stack_words);
}

/* For calls without. */
static inline Result cpu_call(__attribute__((unused)) ResultKind kind, const uint64_t *places)
{
    return cpu_call_words(places, 0);
}

/* Trampolines are the C functions that stand for Java code. There is a fixed number, all built ahead of time.
 */
#define TRAMPOLINE_COUNT 4096
#define TRAMPOLINES_FOR(kind) ((void)(kind), (uint32_t)TRAMPOLINE_COUNT)

uintptr_t cpu_trampoline_address(uint32_t number);

/* What each of them calls, in vm/jdk/foreign. `places` ends before PLACE_STACK. */
Result upcall_run(uint32_t number, uint64_t *places, const uint64_t *stack);
