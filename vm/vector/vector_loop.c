#include "vm/vector/vector_loop.h"

#include <string.h>

#include "cpu_features.h"
#include "runtime/options/options.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/vector/strip.h"

/* Before each value's lanes. It also keeps equal lanes of different values out of one cache set. */
#define LANES_MARGIN_BYTES 64
#define LANES_BYTES (LANES_MARGIN_BYTES + MAX_LANES * sizeof(uint64_t))
/* A loop that may end early starts with this many, so that little work is wasted. */
#define FIRST_LANES 32
#define MIN_LANES 8
/* What a try costs, in rounds of the ordinary loop; and how much gain or loss is remembered. */
#define ROUNDS_FOR_A_TRY 14
#define MAX_GAIN 20000

static int64_t of_size(const VectorStep *step, uint64_t bits)
{
    return step->size_bytes == sizeof(int32_t) ? (int32_t)bits : (int64_t)bits;
}

uint32_t rounds_within(const StripValue *value, int64_t min, int64_t max)
{
    if (value->start < min || value->start > max)
        return 0;
    uint64_t room =
        value->stride < 0 ? (uint64_t)value->start - (uint64_t)min : (uint64_t)max - (uint64_t)value->start;
    uint64_t stride = value->stride < 0 ? -(uint64_t)value->stride : (uint64_t)value->stride;
    uint64_t steps = stride == 1 ? room : stride ? room / stride : INT32_MAX;
    return steps < INT32_MAX ? (uint32_t)steps + 1 : INT32_MAX;
}

/* The count also ends where the value would overflow. */
static uint32_t rounds_to_limit(const Strip *strip, const VectorStep *step)
{
    const StripValue *value = strip_input(strip, step, 0);
    int64_t limit = strip_input(strip, step, 1)->start;
    unsigned orders = (unsigned)step->bits;
    unsigned order = value->start < limit ? IS_LESS : value->start == limit ? IS_EQUAL : IS_GREATER;
    if (!(orders & order))
        return 0;
    int64_t max = step->size_bytes == sizeof(int32_t) ? INT32_MAX : INT64_MAX, min = -max - 1;
    if (orders & IS_EQUAL)
        return rounds_within(value, orders & IS_LESS ? min : limit, orders & IS_GREATER ? max : limit);
    return order == IS_LESS ? rounds_within(value, min, limit - 1) : rounds_within(value, limit + 1, max);
}

/* The first two rounds tell all the others. False if the instruction would throw. */
static bool work_out_linear(Strip *strip, const VectorStep *step)
{
    const StripValue *a = strip_input(strip, step, 0), *b = strip_input(strip, step, step->input_count - 1);
    StripValue *value = strip_value(strip, step);
    int64_t second[] = {(int64_t)((uint64_t)a->start + (uint64_t)a->stride),
                        (int64_t)((uint64_t)b->start + (uint64_t)b->stride)};
    int64_t next = 0;
    if (!op_fold(step->op, (int64_t[]){a->start, b->start}, &value->start))
        return false;
    if (!step->is_uniform && op_fold(step->op, second, &next))
        value->stride = of_size(step, (uint64_t)next - (uint64_t)value->start);
    return true;
}

/* Returns how many rounds the loop's own tests allow. */
static uint32_t work_out_start(Strip *strip, const Value *fp)
{
    uint32_t rounds = INT32_MAX;
    for (unsigned i = 0; i < strip->program->count && rounds >= MIN_VECTOR_ROUNDS; i++) {
        const VectorStep *step = &strip->program->steps[i];
        StripValue *value = &strip->values[i];
        value->start = 0;
        value->stride = step->kind == STEP_COUNTER ? strip_input(strip, step, 0)->start : 0;
        if (step->kind == STEP_CONSTANT) {
            value->start = step->bits;
        } else if (step->kind == STEP_SLOT || step_writes_slot(step)) {
            value->start = of_size(step, fp[step->slot].bits);
        } else if (step->kind == STEP_LINEAR && !work_out_linear(strip, step)) {
            return 0;
        } else if (step->kind == STEP_LIMIT) {
            uint32_t allowed = rounds_to_limit(strip, step);
            rounds = allowed < rounds ? allowed : rounds;
        }
    }
    return rounds;
}

static int64_t read_lane(const VectorStep *step, const void *lanes, size_t lane)
{
    return step->size_bytes == sizeof(int32_t) ? ((const int32_t *)lanes)[lane]
                                               : ((const int64_t *)lanes)[lane];
}

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): work_out_start has given each step its start. */

/* Its lanes are those of the step that it comes from, moved on by one. */
static uint32_t carry(Strip *strip, const VectorStep *step)
{
    StripValue *value = strip_value(strip, step);
    if (step->input_count)
        value->start = read_lane(step, strip_first_element(strip, step), 0);
    value->lanes = (uint8_t *)strip->values[step->bits].lanes - step->size_bytes;
    if (step->size_bytes == sizeof(int32_t))
        *(int32_t *)value->lanes = (int32_t)value->start;
    else
        *(int64_t *)value->lanes = value->start;
    const VectorStep *last = &strip->program->steps[step->bits];
    return last > step ? strip_run_links(strip, step, (unsigned)(last - step)) : strip->count;
}

/* Returns the lanes that are left. */
static uint32_t run_step(Strip *strip, const VectorStep *step)
{
    switch (step->kind) {
    case STEP_MAP:
    case STEP_TEST:
        return strip_compute(strip, step);
    case STEP_LOAD:
    case STEP_GATHER:
    case STEP_FIELD:
    case STEP_BOUNDS:
        return strip_load(strip, step);
    case STEP_CARRIED:
        return carry(strip, step);
    case STEP_STORE:
    case STEP_SCATTER:
        strip_store(strip, step);
        break;
    case STEP_UPDATE:
        strip_update(strip, step);
        break;
    default:
        if (step_is_linear(step) && !step->spares_lanes && !step->is_uniform)
            strip_fill(strip, step);
    }
    return strip->count;
}

static void run_strip(Strip *strip)
{
    const VectorStep *steps = strip->program->steps, *end = steps + strip->program->count;
    for (const VectorStep *step = steps; step < end && strip->count; step++)
        strip->count = run_step(strip, step);
    for (const VectorStep *step = steps; step < end && strip->count; step++) {
        StripValue *value = strip_value(strip, step);
        if (step->kind == STEP_CARRIED)
            value->start = read_lane(step, value->lanes, strip->count);
        else if (step_is_linear(step))
            value->start = of_size(step, (uint64_t)value->start + (uint64_t)value->stride * strip->count);
    }
}

static void write_slots(const Strip *strip, Value *fp)
{
    for (unsigned i = 0; i < strip->program->count; i++) {
        const VectorStep *step = &strip->program->steps[i];
        uint64_t bits = (uint64_t)strip->values[i].start;
        if (step_writes_slot(step))
            fp[step->slot].bits = step->size_bytes == sizeof(int32_t) ? (uint32_t)bits : bits;
    }
}

/* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */

static NOINLINE bool run_strips(Thread *t, Strip *strip, uint32_t rounds, uint32_t most_lanes)
{
    const VectorProgram *program = strip->program;
    _Alignas(LANES_MARGIN_BYTES) uint8_t lanes[program->count][LANES_BYTES];
    strip->has_widest_vectors = CPU_HAS_VECTORS_32();
    strip->count = rounds < most_lanes ? rounds : most_lanes;
    for (unsigned i = 0; i < program->count; i++) {
        strip->values[i].lanes = lanes[i] + LANES_MARGIN_BYTES;
        if (program->steps[i].is_uniform && !program->steps[i].spares_lanes)
            strip_fill(strip, &program->steps[i]);
    }
    bool must_poll = false;
    for (uint32_t wanted = program->may_end_early ? FIRST_LANES : MAX_LANES; rounds && !must_poll;
         wanted = MAX_LANES) {
        wanted = wanted < most_lanes ? wanted : most_lanes;
        strip->count = wanted = wanted < rounds ? wanted : rounds;
        run_strip(strip);
        strip->rounds_done += strip->count;
        if (options.stats)
            stats_count_bytecodes((uint64_t)strip->count * program->bytecodes);
        rounds = strip->count == wanted ? rounds - wanted : 0;
        /* After the last strip too, so that a profile has this time here. Only after progress, since a poll
         * starts the loop again. */
        must_poll = strip->count && !atomic_load_explicit(&t->mutator.poll_limit, memory_order_relaxed);
    }
    write_slots(strip, t->java_stack.fp);
    /* A debugger can read a frame only at the polls of the ordinary loop. */
    return must_poll && !passes.debuggable;
}

/* Threads that race here only lose a little of the count. */
static void count_gain(VectorProgram *program, uint32_t rounds_done)
{
    int64_t before = atomic_load_explicit(&program->gain, memory_order_relaxed);
    int64_t gain = before + rounds_done - ROUNDS_FOR_A_TRY;
    if (gain < -MAX_GAIN)
        atomic_store_explicit(&program->least_distance, UINT32_MAX, memory_order_relaxed);
    else if (gain < before || before < MAX_GAIN)
        atomic_store_explicit(&program->gain, gain < MAX_GAIN ? (int32_t)gain : MAX_GAIN,
                              memory_order_relaxed);
}

/* The frames of code that has been dropped must come to their exits. */
bool vector_loop_run(Thread *t, VectorProgram *program)
{
    Strip strip;
    strip.program = program;
    strip.rounds_done = 0;
    uint32_t rounds = work_out_start(&strip, t->java_stack.fp);
    if (rounds >= MIN_VECTOR_ROUNDS)
        rounds = accesses_rounds(&strip, rounds);
    uint32_t most_lanes = rounds >= MIN_VECTOR_ROUNDS ? accesses_lanes(&strip, rounds) : 0;
    bool has_room =
        (uintptr_t)__builtin_frame_address(0) > t->native_stack.limit + program->count * LANES_BYTES;
    bool must_poll = most_lanes >= MIN_LANES && has_room && !code_at(t->pc)->optimized->dropped &&
                     run_strips(t, &strip, rounds, most_lanes);
    count_gain(program, strip.rounds_done);
    return must_poll;
}
