/* The steps whose lanes are independent of each other. Each is the body of an instruction in a loop. */
#include "vm/vector/lanes.h"

static ALWAYS_INLINE void strip_fill_lanes(Strip *strip, const VectorStep *step)
{
    const StripValue *value = strip_value(strip, step);
    size_t count = strip->count;
#define FILL(Type)                                                \
    Type *lanes = value->lanes;                                   \
    Type next = (Type)value->start, stride = (Type)value->stride; \
    FOR_EACH_LANE (lane, count) {                                 \
        lanes[lane] = next;                                       \
        next += stride;                                           \
    }
    if (step->size_bytes == sizeof(uint32_t)) {
        FILL(uint32_t)
    } else {
        FILL(uint64_t)
    }
}

DEFINE_FOR_EACH_CPU(void, strip_fill)

#define LANE(kind, lanes) ((Operand_##kind *)(lanes))[lane]

#define MAP(name, out, ...)                                    \
    case OP_##name:                                            \
        FOR_EACH_LANE (lane, count)                            \
            if (!pure_##name(&LANE(out, result), __VA_ARGS__)) \
                return (uint32_t)lane;                         \
        return (uint32_t)count;
#define MAP_UNARY(name, out, a) MAP(name, out, LANE(a, first))
#define MAP_BINARY(name, out, a, b) MAP(name, out, LANE(a, first), LANE(b, second))

/* A loop that can end is not vectorised, so one that cannot looks first. */
#define TEST(name, a, b)                                           \
    case OP_##name: {                                              \
        unsigned found = 0;                                        \
        FOR_EACH_LANE (lane, count)                                \
            found |= pure_##name(LANE(a, first), LANE(b, second)); \
        for (size_t lane = 0; found && lane < count; lane++)       \
            if (pure_##name(LANE(a, first), LANE(b, second)))      \
                return (uint32_t)lane;                             \
        return (uint32_t)count;                                    \
    }

static ALWAYS_INLINE uint32_t strip_compute_lanes(Strip *strip, const VectorStep *step)
{
    void *first = strip_input(strip, step, 0)->lanes,
         *second = strip_input(strip, step, step->input_count - 1)->lanes;
    void *result = strip_value(strip, step)->lanes;
    size_t count = strip->count;
    switch (step->op) {
        PURE_UNARY(MAP_UNARY)
        PURE_BINARY(MAP_BINARY)
        PURE_BRANCHES(TEST)
    default:
        return 0;
    }
}

DEFINE_FOR_EACH_CPU(uint32_t, strip_compute)
