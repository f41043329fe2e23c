/* The steps in which each lane depends on the one before, and which so keep their order. */
#include "vm/code/pure.h"
#include "vm/vector/strip.h"

typedef struct {
    const void *label;
    const void *other; /* The lanes of the input that is not carried. */
    void *result;
} Link;

#define LANE(kind, lanes) ((Operand_##kind *)(lanes))[lane]

/* The carried value stays in a CPU register of its kind. */
#define LINK(start_label, name, out, ...)              \
    start_label:                                       \
    do {                                               \
        if (!pure_##name(&carried_##out, __VA_ARGS__)) \
            return (uint32_t)lane;                     \
        LANE(out, link.result) = carried_##out;        \
    } while (link_count == 1 && ++lane < count);       \
    lane += next == end;                               \
    if (lane >= count)                                 \
        return (uint32_t)count;                        \
    next = next == end ? links : next;                 \
    link = *next++;                                    \
    goto *link.label;
#define LINK_UNARY(name, out, a) LINK(name##_0, name, out, carried_##a)
#define LINK_BINARY(name, out, a, b)                            \
    LINK(name##_0, name, out, carried_##a, LANE(b, link.other)) \
    LINK(name##_1, name, out, LANE(a, link.other), carried_##b)

#define OFFSET_UNARY(name, ...) [OP_##name] = {(int32_t)(&&name##_0 - &&start)},
#define OFFSET_BINARY(name, ...) \
    [OP_##name] = {(int32_t)(&&name##_0 - &&start), (int32_t)(&&name##_1 - &&start)},

uint32_t strip_run_links(Strip *strip, const VectorStep *carried, unsigned link_count)
{
    static const int32_t offsets[OP_COUNT][2] = {PURE_UNARY(OFFSET_UNARY) PURE_BINARY(OFFSET_BINARY)};
    Link links[MAX_VECTOR_STEPS];
    for (unsigned i = 0; i < link_count; i++) {
        const VectorStep *step = carried + 1 + i;
        links[i] = (Link){(const uint8_t *)&&start + offsets[step->op][step->bits],
                          strip_input(strip, step, step->input_count == 2 && !step->bits)->lanes,
                          strip_value(strip, step)->lanes};
    }
    Value first = {(uint64_t)strip_value(strip, carried)->start};
    int32_t carried_i32 = first.i;
    int64_t carried_i64 = first.j;
    float carried_f32 = first.f;
    double carried_f64 = first.d;
    const Link *next = links + 1, *end = links + link_count;
    size_t lane = 0, count = strip->count;
    assert(link_count && count);
    Link link = links[0];
start:
    goto *link.label;
    PURE_UNARY(LINK_UNARY)
    PURE_BINARY(LINK_BINARY)
}

/* An element that comes up again and again stays in a CPU register meanwhile. */
#define UPDATE(name, out, a, b)                                           \
    case OP_##name: {                                                     \
        Operand_##out *elements = data, *at = &elements[indexes[0]];      \
        Operand_##out element = *at;                                      \
        for (size_t lane = 0; lane < count; lane++) {                     \
            if (at != &elements[indexes[lane]]) {                         \
                *at = element;                                            \
                at = &elements[indexes[lane]];                            \
                element = *at;                                            \
            }                                                             \
            pure_##name(&element, (Operand_##a)element, LANE(b, values)); \
        }                                                                 \
        *at = element;                                                    \
        return;                                                           \
    }

void strip_update(Strip *strip, const VectorStep *step)
{
    void *data = (ArrayHeader *)gc_address((Ref)strip_input(strip, step, 0)->start) + 1;
    const uint32_t *indexes = strip_input(strip, step, 1)->lanes;
    const void *values = strip_input(strip, step, 2)->lanes;
    size_t count = strip->count;
    switch (step->op) {
        PURE_BINARY(UPDATE)
    default:
        assert(false);
    }
}
