/* Filling, comparing and hashing arrays. */
#include "vm/jdk/intrinsics/steps.h"
#include "vm/native/location.h"

static ALWAYS_INLINE unsigned element_shift(Ref array)
{
    return object_class(array)->layout.element_shift;
}

static ALWAYS_INLINE uint8_t *element_at(Ref array, int32_t index, unsigned shift)
{
    return ELEMENTS(uint8_t, array) + ((size_t)index << shift);
}

/* Stores 16 bytes at a time, and ends with a store that overlaps the one before. */
#define FILL_STEP(name, Type)                                                        \
    static inline int32_t name(void *to, const void *value, int32_t count)           \
    {                                                                                \
        typedef Type Vector __attribute__((vector_size(16), aligned(sizeof(Type)))); \
        enum {                                                                       \
            LANES = sizeof(Vector) / sizeof(Type)                                    \
        };                                                                           \
        Type *elements = to, element = *(const Type *)value;                         \
        if (count < LANES) {                                                         \
            for (int32_t i = 0; i < count; i++)                                      \
                __atomic_store_n(&elements[i], element, __ATOMIC_RELAXED);           \
            return count;                                                            \
        }                                                                            \
        Vector vector = (Vector){0} + element;                                       \
        _Pragma("GCC unroll 4") for (int32_t i = 0; i < count - LANES; i += LANES) * \
            (Vector *)(elements + i) = vector;                                       \
        *(Vector *)(elements + count - LANES) = vector;                              \
        return count;                                                                \
    }

FILL_STEP(step_fill_16, uint16_t)
FILL_STEP(step_fill_32, uint32_t)
FILL_STEP(step_fill_64, uint64_t)

static inline int32_t step_fill_8(void *to, const void *value, int32_t count)
{
    memset(to, *(const uint8_t *)value, (size_t)count);
    return count;
}

static ALWAYS_INLINE Value fill(Step step, unsigned shift, Ref array, int32_t start, int32_t end, Value value)
{
    if (!array_has(array, start, (int64_t)end - start))
        return DECLINED;
    if (step == step_fill_ref && value.ref && !object_is_instance(value.ref, object_class(array)->component))
        return DECLINED;
    Stream elements = {element_at(array, start, shift), (size_t)1 << shift};
    return scan_result(leaf_scan(step, elements, FIXED(&value), end - start), DONE);
}

#define FILL_LEAVES(width, shift)                                                                       \
    LEAF(fill_##width, array, value)                                                                    \
    {                                                                                                   \
        return array.ref ? fill(step_fill_##width, shift, array.ref, 0, array_length(array.ref), value) \
                         : DECLINED;                                                                    \
    }                                                                                                   \
    LEAF(fill_range_##width, array, start, end, value)                                                  \
    {                                                                                                   \
        return fill(step_fill_##width, shift, array.ref, start.i, end.i, value);                        \
    }

FILL_LEAVES(8, 0)
FILL_LEAVES(16, 1)
FILL_LEAVES(32, 2)
FILL_LEAVES(64, 3)
FILL_LEAVES(ref, REF_SIZE_SHIFT)

LEAF(equals, a, b)
{
    if (!a.ref || !b.ref || a.ref == b.ref)
        return int_result(a.ref == b.ref);
    int32_t length = array_length(a.ref);
    if (length != array_length(b.ref))
        return int_result(false);
    int32_t common = scan_equal(array_data(a.ref), array_data(b.ref), length, element_shift(a.ref));
    return scan_result(common, int_result(common == length));
}

static ALWAYS_INLINE Value first_mismatch(const uint8_t *a, const uint8_t *b, int32_t count, unsigned shift)
{
    int32_t common = scan_equal(a, b, count, shift);
    return scan_result(common, int_result(common < count ? common : -1));
}

LEAF(mismatch_from, a, a_start, b, b_start, count)
{
    if (!array_has(a.ref, a_start.i, count.i) || !array_has(b.ref, b_start.i, count.i))
        return DECLINED;
    unsigned shift = element_shift(a.ref);
    return first_mismatch(element_at(a.ref, a_start.i, shift), element_at(b.ref, b_start.i, shift), count.i,
                          shift);
}

LEAF(mismatch, a, b, count)
{
    return mismatch_from(a, int_result(0), b, int_result(0), count, DONE);
}

/* For buffers and floating-point arrays. Outside the heap no header comes first, so it needs a whole word.
 * Its -1 says that no element is left for the caller to compare. */
LEAF(vectorized_mismatch, a, a_offset, b, b_offset, count, shift)
{
    if ((uint32_t)shift.i > 3 || count.i < 8 >> shift.i)
        return DECLINED;
    return first_mismatch(location_address(a.ref, a_offset.bits), location_address(b.ref, b_offset.bits),
                          count.i, (unsigned)shift.i);
}

#define HASH_LEAF(name, Type)                                                                         \
    LEAF(hash_##name, array)                                                                          \
    {                                                                                                 \
        if (!array.ref)                                                                               \
            return int_result(0);                                                                     \
        uint32_t hash = 1;                                                                            \
        int32_t passed = leaf_scan(step_hash_##name, FIXED(&hash), STREAM(ELEMENTS(Type, array.ref)), \
                                   array_length(array.ref));                                          \
        return scan_result(passed, int_result((int32_t)hash));                                        \
    }

HASH_LEAF(i8, int8_t)
HASH_LEAF(u16, uint16_t)
HASH_LEAF(i16, int16_t)
HASH_LEAF(i32, int32_t)
HASH_LEAF(i64, int64_t)

/* ArraysSupport's names for the types of elements. Its "boolean" is an unsigned byte. */
enum {
    HASHED_UNSIGNED_BYTE = 4,
    HASHED_CHAR = 5,
    HASHED_BYTE = 8,
    HASHED_SHORT = 9,
    HASHED_INT = 10,
};

/* A byte[] may hold chars. */
LEAF(vectorized_hash_code, array, start, count, initial, type)
{
    static const struct {
        Step step;
        BasicType stored_as;
        unsigned shift;
    } kinds[] = {
        [HASHED_UNSIGNED_BYTE] = {step_hash_u8, TYPE_BYTE, 0},
        [HASHED_CHAR] = {step_hash_u16, TYPE_CHAR, 1},
        [HASHED_BYTE] = {step_hash_i8, TYPE_BYTE, 0},
        [HASHED_SHORT] = {step_hash_i16, TYPE_SHORT, 1},
        [HASHED_INT] = {step_hash_i32, TYPE_INT, 2},
    };
    const Class *element = array.ref ? object_class(array.ref)->component : NULL;
    if (!element || (uint32_t)type.i >= COUNT_OF(kinds) || !kinds[type.i].step)
        return DECLINED;
    unsigned shift = kinds[type.i].shift;
    bool packed = type.i == HASHED_CHAR && element->primitive == TYPE_BYTE;
    if ((element->primitive != kinds[type.i].stored_as && !packed) ||
        !range_fits(start.i, count.i, array_length(array.ref) >> packed))
        return DECLINED;
    uint32_t hash = (uint32_t)initial.i;
    Stream elements = {element_at(array.ref, start.i, shift), (size_t)1 << shift};
    int32_t passed = leaf_scan(kinds[type.i].step, FIXED(&hash), elements, count.i);
    return scan_result(passed, int_result((int32_t)hash));
}

#define FILL(type, width)                                             \
    {"fill", "([" type type ")V", WRITING(fill_##width)},             \
    {                                                                 \
        "fill", "([" type "II" type ")V", WRITING(fill_range_##width) \
    }

/* Floating-point elements are left out of comparisons, since all NaNs count as equal. */
static const Intrinsic arrays[] = {
    FILL("Z", 8),
    FILL("B", 8),
    FILL("C", 16),
    FILL("S", 16),
    FILL("I", 32),
    FILL("F", 32),
    FILL("J", 64),
    FILL("D", 64),
    FILL(OBJECT, ref),
    {"equals", "([Z[Z)Z", READING(equals)},
    {"equals", "([B[B)Z", READING(equals)},
    {"equals", "([C[C)Z", READING(equals)},
    {"equals", "([S[S)Z", READING(equals)},
    {"equals", "([I[I)Z", READING(equals)},
    {"equals", "([J[J)Z", READING(equals)},
    {"hashCode", "([B)I", READING(hash_i8)},
    {"hashCode", "([C)I", READING(hash_u16)},
    {"hashCode", "([S)I", READING(hash_i16)},
    {"hashCode", "([I)I", READING(hash_i32)},
    {"hashCode", "([J)I", READING(hash_i64)},
    {0},
};

#define MISMATCH(type)                                                 \
    {"mismatch", "([" type "[" type "I)I", READING(mismatch)},         \
    {                                                                  \
        "mismatch", "([" type "I[" type "II)I", READING(mismatch_from) \
    }

static const Intrinsic support[] = {
    MISMATCH("Z"),
    MISMATCH("B"),
    MISMATCH("C"),
    MISMATCH("S"),
    MISMATCH("I"),
    MISMATCH("J"),
    {"vectorizedHashCode", "(" OBJECT "IIII)I", READING(vectorized_hash_code)},
    {"vectorizedMismatch", "(" OBJECT "J" OBJECT "JII)I", RAW_LEAF(vectorized_mismatch)},
    {0},
};

const IntrinsicClass array_intrinsics[] = {
    {"java/util/Arrays", arrays},
    {"jdk/internal/util/ArraysSupport", support},
    {0},
};
