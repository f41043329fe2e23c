/* A trampoline takes every argument register, whatever its caller meant to pass, and hands them on with its
 * number and the address of the arguments on the stack. */
#include <stdlib.h>

#include "cpu_foreign.h"

#define INTEGER_PARAMETER(index) uint64_t integer##index
#define FLOAT_PARAMETER(index) double float##index
#define PARAMETERS C_EACH_INTEGER(INTEGER_PARAMETER), C_EACH_FLOAT(FLOAT_PARAMETER)
#define INTEGER_ARGUMENT(index) integer##index
#define FLOAT_ARGUMENT(index) float##index
#define ARGUMENTS C_EACH_INTEGER(INTEGER_ARGUMENT), C_EACH_FLOAT(FLOAT_ARGUMENT)
#define INTEGER_PLACE(index) [PLACE_INTEGERS + (index)].bits = integer##index
#define FLOAT_PLACE(index) [PLACE_FLOATS + (index)].d = float##index

typedef union {
    uint64_t bits;
    double d;
} Word;

/* Out of line, which keeps each trampoline to a few instructions. */
#define GATHER(Type, member)                                                                   \
    static __attribute__((noinline))                                                           \
    Type gather_##member(PARAMETERS, uint32_t number, const uint64_t *stack)                   \
    {                                                                                          \
        Word places[PLACE_STACK] = {C_EACH_INTEGER(INTEGER_PLACE), C_EACH_FLOAT(FLOAT_PLACE)}; \
        return upcall_run(number, &places->bits, stack).member;                                \
    }

GATHER(MixedResult, mixed)
GATHER(IntegersResult, integers)
GATHER(FloatsResult, floats)

/* These apply X to each number that is `prefix` and then one, two or three hexadecimal digits. */
// clang-format off
#define ONE_DIGIT(X, prefix) \
    X(prefix##0) X(prefix##1) X(prefix##2) X(prefix##3) X(prefix##4) X(prefix##5) X(prefix##6) X(prefix##7) \
    X(prefix##8) X(prefix##9) X(prefix##a) X(prefix##b) X(prefix##c) X(prefix##d) X(prefix##e) X(prefix##f)
#define FOUR_TIMES(M, X, prefix, a, b, c, d) M(X, prefix##a) M(X, prefix##b) M(X, prefix##c) M(X, prefix##d)
#define TWO_DIGITS(X, prefix) \
    FOUR_TIMES(ONE_DIGIT, X, prefix, 0, 1, 2, 3) FOUR_TIMES(ONE_DIGIT, X, prefix, 4, 5, 6, 7) \
    FOUR_TIMES(ONE_DIGIT, X, prefix, 8, 9, a, b) FOUR_TIMES(ONE_DIGIT, X, prefix, c, d, e, f)
#define THREE_DIGITS(X, prefix) \
    TWO_DIGITS(X, prefix##0) TWO_DIGITS(X, prefix##1) TWO_DIGITS(X, prefix##2) TWO_DIGITS(X, prefix##3) \
    TWO_DIGITS(X, prefix##4) TWO_DIGITS(X, prefix##5) TWO_DIGITS(X, prefix##6) TWO_DIGITS(X, prefix##7) \
    TWO_DIGITS(X, prefix##8) TWO_DIGITS(X, prefix##9) TWO_DIGITS(X, prefix##a) TWO_DIGITS(X, prefix##b) \
    TWO_DIGITS(X, prefix##c) TWO_DIGITS(X, prefix##d) TWO_DIGITS(X, prefix##e) TWO_DIGITS(X, prefix##f)
// clang-format on

_Static_assert(TRAMPOLINE_COUNT == 0x1200, "the numbers below cover them all");

/* The canonical frame address is where the caller's stack arguments begin. */
#define TRAMPOLINE(Type, member, number)                                  \
    static Type trampoline_##number(PARAMETERS)                           \
    {                                                                     \
        return gather_##member(ARGUMENTS, number, __builtin_dwarf_cfa()); \
    }
#define MIXED(number) TRAMPOLINE(MixedResult, mixed, number)
#define INTEGERS(number) TRAMPOLINE(IntegersResult, integers, number)
#define FLOATS(number) TRAMPOLINE(FloatsResult, floats, number)

THREE_DIGITS(MIXED, 0x0)
TWO_DIGITS(INTEGERS, 0x10)
TWO_DIGITS(FLOATS, 0x11)

/* A table of their addresses would have to be relocated at every start. */
uintptr_t cpu_trampoline_address(uint32_t number)
{
#define ADDRESS(known) \
    case known:        \
        return (uintptr_t)trampoline_##known;
    switch (number) {
        THREE_DIGITS(ADDRESS, 0x0)
        TWO_DIGITS(ADDRESS, 0x10)
        TWO_DIGITS(ADDRESS, 0x11)
    default:
        abort();
    }
}
