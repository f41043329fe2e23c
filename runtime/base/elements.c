/* Every access starts a whole number of elements from the start and spans a whole number of them, and the
 * processor does not split an aligned element inside a wider access. The accesses are volatile so that the
 * compiler neither splits them nor calls memmove. */
#include "runtime/base/elements.h"

#include <stdatomic.h>
#include <stdbool.h>

#include "cpu_features.h"

/* Beyond the first-level cache, the string instructions are faster than vectors. */
#define MIN_STRING_BYTES 32768

typedef uint16_t Bytes2 __attribute__((aligned(1)));
typedef uint32_t Bytes4 __attribute__((aligned(1)));
typedef uint64_t Bytes8 __attribute__((aligned(1)));
typedef uint64_t Bytes16 __attribute__((vector_size(16), aligned(1)));
typedef uint64_t Bytes32 __attribute__((vector_size(32), aligned(1)));
typedef uint64_t Bytes64 __attribute__((vector_size(64), aligned(1)));

#define AT(Unit, address) (*(volatile Unit *)(address))
#define UNROLLED _Pragma("GCC unroll 4")

/* These two read or write `count` units, which are to stay in registers. */
#define LOAD(Unit, units, count, address) \
    Unit units[count];                    \
    UNROLLED for (size_t i = 0; i < (count); i++) units[i] = AT(const Unit, (address) + i * sizeof(Unit))
#define STORE(Unit, address, units)                                    \
    UNROLLED for (size_t i = 0; i < sizeof(units) / sizeof(Unit); i++) \
        AT(Unit, (address) + i * sizeof(Unit)) = units[i]

/* Moves the first and the last `count` units, which may overlap. It reads all before it writes any. */
#define MOVE_ENDS(Unit, count)                             \
    do {                                                   \
        size_t last = size_bytes - (count) * sizeof(Unit); \
        LOAD(Unit, head, count, from);                     \
        LOAD(Unit, tail, count, from + last);              \
        STORE(Unit, to, head);                             \
        STORE(Unit, to + last, tail);                      \
    } while (0)

/* For more than one unit. The loop's stores are aligned, and the ends, which are read first, cover what it
 * leaves out. */
#define MOVE_LONG(name, Unit, attributes)                                                                 \
    attributes static void name(uint8_t *to, const uint8_t *from, size_t size_bytes)                      \
    {                                                                                                     \
        const size_t block_bytes = 4 * sizeof(Unit);                                                      \
        if (size_bytes <= 2 * sizeof(Unit)) {                                                             \
            MOVE_ENDS(Unit, 1);                                                                           \
        } else if (size_bytes <= block_bytes) {                                                           \
            MOVE_ENDS(Unit, 2);                                                                           \
        } else if (size_bytes <= 2 * block_bytes) {                                                       \
            MOVE_ENDS(Unit, 4);                                                                           \
        } else if ((uintptr_t)to - (uintptr_t)from >= size_bytes) {                                       \
            size_t last = size_bytes - block_bytes;                                                       \
            LOAD(Unit, head, 1, from);                                                                    \
            LOAD(Unit, tail, 4, from + last);                                                             \
            for (size_t at = sizeof(Unit) - (uintptr_t)to % sizeof(Unit); at < last; at += block_bytes) { \
                LOAD(Unit, block, 4, from + at);                                                          \
                STORE(Unit, to + at, block);                                                              \
            }                                                                                             \
            STORE(Unit, to + last, tail);                                                                 \
            STORE(Unit, to, head);                                                                        \
        } else {                                                                                          \
            size_t last = size_bytes - sizeof(Unit);                                                      \
            LOAD(Unit, head, 4, from);                                                                    \
            LOAD(Unit, tail, 1, from + last);                                                             \
            size_t end = size_bytes - (uintptr_t)(to + size_bytes) % sizeof(Unit);                        \
            for (; end > block_bytes; end -= block_bytes) {                                               \
                LOAD(Unit, block, 4, from + end - block_bytes);                                           \
                STORE(Unit, to + end - block_bytes, block);                                               \
            }                                                                                             \
            STORE(Unit, to, head);                                                                        \
            STORE(Unit, to + last, tail);                                                                 \
        }                                                                                                 \
    }

MOVE_LONG(move_by_16, Bytes16, )
MOVE_LONG(move_by_32, Bytes32, CPU_VECTORS_32)
MOVE_LONG(move_by_64, Bytes64, CPU_VECTORS_64)

typedef void Mover(uint8_t *to, const uint8_t *from, size_t size_bytes);

static Mover choose_and_move;
static Mover *_Atomic move_long = choose_and_move;

static void choose_and_move(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    move_long = CPU_HAS_VECTORS_64() ? move_by_64 : CPU_HAS_VECTORS_32() ? move_by_32 : move_by_16;
    move_long(to, from, size_bytes);
}

static void move_very_long(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    if (!cpu_move_as_string(to, from, size_bytes))
        move_long(to, from, size_bytes);
}

void elements_move_even(void *target, const void *source, size_t size_bytes)
{
    uint8_t *to = target;
    const uint8_t *from = source;
    if (size_bytes > sizeof(Bytes64))
        (size_bytes < MIN_STRING_BYTES ? move_long : move_very_long)(to, from, size_bytes);
    else if (size_bytes > 32)
        MOVE_ENDS(Bytes16, 2);
    else if (size_bytes >= 16)
        MOVE_ENDS(Bytes16, 1);
    else if (size_bytes >= 8)
        MOVE_ENDS(Bytes8, 1);
    else if (size_bytes >= 4)
        MOVE_ENDS(Bytes4, 1);
    else if (size_bytes > 0)
        AT(Bytes2, to) = AT(const Bytes2, from);
}

void elements_fill(void *to, uint8_t byte, size_t size_bytes)
{
    uint8_t pattern[2048];
    memset(pattern, byte, size_bytes < sizeof pattern ? size_bytes : sizeof pattern);
    for (size_t done = 0; done < size_bytes; done += sizeof pattern) {
        size_t left = size_bytes - done;
        elements_move((uint8_t *)to + done, pattern, left < sizeof pattern ? left : sizeof pattern);
    }
}
