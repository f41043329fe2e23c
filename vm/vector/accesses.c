/* The steps that touch the heap, and what limits them: the ends of arrays, and the order of loads and stores.
 */
#include "vm/vector/lanes.h"

#include <stdlib.h>

#include "gc/barrier.h"
#include "vm/code/library_offsets.h"

#define FOR_EACH_STEP(step, strip)                                                                 \
    for (const VectorStep *step = (strip)->program->steps, *end_ = step + (strip)->program->count; \
         (step) < end_; (step)++)

/* X(width, the type in the heap, the type of a lane) */
#define PRIMITIVE_WIDTHS(X)    \
    X(I8, int8_t, int32_t)     \
    X(U16, uint16_t, int32_t)  \
    X(I16, int16_t, int32_t)   \
    X(I32, uint32_t, uint32_t) \
    X(F32, uint32_t, uint32_t) \
    X(I64, uint64_t, uint64_t) \
    X(F64, uint64_t, uint64_t)

static const uint8_t element_bytes[WIDTH_COUNT] = {
#define X(width, Stored, Lane) [WIDTH_##width] = sizeof(Stored),
    PRIMITIVE_WIDTHS(X)[WIDTH_REF] = sizeof(RefSlot)
#undef X
};

static ALWAYS_INLINE ArrayHeader *header_of(Ref array)
{
    return gc_address(array);
}

/* Of a step whose array is uniform. */
static ALWAYS_INLINE Ref array_of(const Strip *strip, const VectorStep *step)
{
    return (Ref)strip_input(strip, step, 0)->start;
}

static ALWAYS_INLINE bool has_uniform_array(const Strip *strip, const VectorStep *step)
{
    return strip->program->steps[step->inputs[0]].is_uniform;
}

uint32_t accesses_rounds(const Strip *strip, uint32_t rounds)
{
    FOR_EACH_STEP (step, strip) {
        if (!step_accesses_array(step) || !has_uniform_array(strip, step))
            continue;
        if (!array_of(strip, step))
            return 0;
        if (!step_walks_array(step))
            continue;
        uint32_t inside = rounds_within(strip_input(strip, step, 1), 0,
                                        (int64_t)header_of(array_of(strip, step))->length - 1);
        rounds = inside < rounds ? inside : rounds;
    }
    return rounds;
}

static bool walks_overlap(const StripValue *a, const StripValue *b, uint32_t rounds)
{
    int64_t a_span = a->stride * (rounds - 1), b_span = b->stride * (rounds - 1);
    int64_t a_low = a->start + (a_span < 0 ? a_span : 0), b_low = b->start + (b_span < 0 ? b_span : 0);
    return a_low <= b_low + llabs(b_span) && b_low <= a_low + llabs(a_span);
}

/* After how many rounds the other access comes to what the store has written, in the same array. */
static uint32_t rounds_to_conflict(const Strip *strip, const VectorStep *store, const VectorStep *other,
                                   uint32_t rounds)
{
    if (!step_walks_array(store) || !step_walks_array(other))
        return 0;
    const StripValue *stored = strip_input(strip, store, 1), *used = strip_input(strip, other, 1);
    if (stored->stride != used->stride || !used->stride)
        return walks_overlap(stored, used, rounds) ? 0 : rounds;
    int32_t distance = (int32_t)(stored->start - used->start), stride = (int32_t)used->stride;
    if (!distance)
        return other->position < store->position ? rounds : 0;
    return distance % stride || distance / stride < 0 ? rounds : (uint32_t)(distance / stride);
}

/* A strip loads before it stores, and its stores keep their order. A carried load takes the value of its own
 * store without going through the array. */
static bool may_conflict(const Strip *strip, const VectorStep *store, const VectorStep *other)
{
    return other < store && step_accesses_array(other) && has_uniform_array(strip, other) &&
           array_of(strip, other) == array_of(strip, store) &&
           !(other->kind == STEP_CARRIED && other->slot == store->position);
}

uint32_t accesses_lanes(const Strip *strip, uint32_t rounds)
{
    uint32_t lanes = MAX_LANES;
    FOR_EACH_STEP (store, strip)
        for (const VectorStep *other = strip->program->steps; step_stores(store) && other < store; other++) {
            uint32_t safe =
                may_conflict(strip, store, other) ? rounds_to_conflict(strip, store, other, rounds) : lanes;
            lanes = safe < lanes ? safe : lanes;
        }
    return lanes;
}

void *strip_first_element(const Strip *strip, const VectorStep *step)
{
    return (uint8_t *)(header_of(array_of(strip, step)) + 1) +
           strip_input(strip, step, 1)->start * element_bytes[step->width];
}

/* Sets each lane from the address, which is worked out for that `lane`. */
#define LOAD_CASE(width, Stored, Lane)                                        \
    case WIDTH_##width:                                                       \
        FOR_EACH_LANE (lane, count)                                           \
            ((Lane *)lanes)[lane] = *(const Stored *)ADDRESS(sizeof(Stored)); \
        break;
#define LOAD_LANES()                                                             \
    switch (step->width) {                                                       \
        PRIMITIVE_WIDTHS(LOAD_CASE)                                              \
    default:                                                                     \
        for (size_t lane = 0; lane < count; lane++)                              \
            ((Ref *)lanes)[lane] = gc_load((RefSlot *)ADDRESS(sizeof(RefSlot))); \
    }

static ALWAYS_INLINE void walk(Strip *strip, const VectorStep *step, int64_t stride)
{
    uint8_t *first = strip_first_element(strip, step);
    void *lanes = strip_value(strip, step)->lanes;
    size_t count = strip->count;
#define ADDRESS(size) (first + (int64_t)lane * stride * (int64_t)(size))
    LOAD_LANES()
#undef ADDRESS
}

static ALWAYS_INLINE uint32_t lanes_in_bounds(const Strip *strip, const VectorStep *step)
{
    const uint32_t *indexes = strip_input(strip, step, 1)->lanes;
    uint32_t length = header_of(array_of(strip, step))->length, greatest = 0, count = strip->count;
    FOR_EACH_LANE (lane, count)
        greatest = indexes[lane] > greatest ? indexes[lane] : greatest;
    if (greatest >= length)
        for (count = 0; indexes[count] < length;)
            count++;
    return count;
}

static ALWAYS_INLINE uint32_t gather_from_one(Strip *strip, const VectorStep *step)
{
    uint8_t *first = (uint8_t *)(header_of(array_of(strip, step)) + 1);
    const uint32_t *indexes = strip_input(strip, step, 1)->lanes;
    void *lanes = strip_value(strip, step)->lanes;
    uint32_t count = lanes_in_bounds(strip, step);
#define ADDRESS(size) (first + indexes[lane] * (size))
    LOAD_LANES()
#undef ADDRESS
    return count;
}

/* The strip also ends at an array that it stores into. */
static ALWAYS_INLINE uint32_t gather_from_many(Strip *strip, const VectorStep *step)
{
    const Ref *arrays = strip_input(strip, step, 0)->lanes;
    const uint32_t *indexes = strip_input(strip, step, 1)->lanes;
    void *lanes = strip_value(strip, step)->lanes;
    uint8_t *heap = gc_heap_base;
    size_t count = 0;
    for (size_t most = strip->count; count < most; count++)
        if (!arrays[count] || indexes[count] >= ((ArrayHeader *)gc_address_in(heap, arrays[count]))->length)
            break;
    FOR_EACH_STEP (store, strip) {
        if (!step_stores(store) || store->width != step->width)
            continue;
        Ref stored = array_of(strip, store), found = 0;
        FOR_EACH_LANE (lane, count)
            found |= arrays[lane] == stored;
        for (count = found ? 0 : count; found && arrays[count] != stored;)
            count++;
    }
#define ADDRESS(size) \
    ((uint8_t *)gc_address_in(heap, arrays[lane]) + sizeof(ArrayHeader) + indexes[lane] * (size))
    LOAD_LANES()
#undef ADDRESS
    return (uint32_t)count;
}

static ALWAYS_INLINE uint32_t load_fields(Strip *strip, const VectorStep *step)
{
    const Ref *objects = strip_input(strip, step, 0)->lanes;
    void *lanes = strip_value(strip, step)->lanes;
    uint8_t *base = gc_heap_base + step->bits;
    size_t count = 0;
    while (count < strip->count && objects[count])
        count++;
#define ADDRESS(size) gc_address_in(base, objects[lane])
    LOAD_LANES()
#undef ADDRESS
    return (uint32_t)count;
}

static ALWAYS_INLINE uint32_t strip_load_lanes(Strip *strip, const VectorStep *step)
{
    if (step->kind == STEP_FIELD)
        return load_fields(strip, step);
    if (step->kind == STEP_BOUNDS)
        return lanes_in_bounds(strip, step);
    if (step->kind == STEP_GATHER)
        return has_uniform_array(strip, step) ? gather_from_one(strip, step) : gather_from_many(strip, step);
    int64_t stride = strip_input(strip, step, 1)->stride;
    if (stride != 1)
        walk(strip, step, stride);
    else if (step->spares_lanes)
        strip_value(strip, step)->lanes = strip_first_element(strip, step);
    else
        walk(strip, step, 1);
    return strip->count;
}

DEFINE_FOR_EACH_CPU(uint32_t, strip_load)

/* A boolean array keeps only the lowest bit. */
#define STORE_CASE(width, Stored, Lane)                                                    \
    case WIDTH_##width:                                                                    \
        for (size_t lane = 0; lane < count; lane++)                                        \
            ((Stored *)first)[INDEX] =                                                     \
                (Stored)(((const Lane *)lanes)[lane] & (sizeof(Stored) == 1 ? mask : -1)); \
        break;
#define STORE_LANES()                \
    switch (step->width) {           \
        PRIMITIVE_WIDTHS(STORE_CASE) \
    default:                         \
        assert(false);               \
    }

static ALWAYS_INLINE void strip_store_lanes(Strip *strip, const VectorStep *step)
{
    ArrayHeader *array = header_of(array_of(strip, step));
    void *restrict first = step->kind == STEP_STORE ? strip_first_element(strip, step) : array + 1;
    const void *restrict lanes = strip_input(strip, step, 2)->lanes;
    const uint32_t *indexes = strip_input(strip, step, 1)->lanes;
    int64_t stride = strip_input(strip, step, 1)->stride;
    int32_t mask = array->header.class_id == library_offsets.boolean_array ? 1 : -1;
    size_t count = strip->count;
    if (step->kind == STEP_SCATTER) {
#define INDEX indexes[lane]
        STORE_LANES()
#undef INDEX
    } else if (stride == 1) {
#define INDEX lane
        STORE_LANES()
#undef INDEX
    } else {
#define INDEX ((int64_t)lane * stride)
        STORE_LANES()
#undef INDEX
    }
}

DEFINE_FOR_EACH_CPU(void, strip_store)
