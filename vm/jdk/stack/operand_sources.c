#include "vm/jdk/stack/operand_sources.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"

#define MAX_SLOT_TOTAL 1000000
#define TRACKED_LOCALS 64
/* dup2_x2 */
#define MAX_PUSHES 6

uint8_t operand_opcode(const uint8_t *instruction)
{
    return instruction[instruction[0] == BC_WIDE];
}

uint32_t operand_local(const uint8_t *instruction)
{
    uint8_t opcode = instruction[0];
    if (opcode >= BC_ILOAD_0 && opcode <= BC_ALOAD_3)
        return (opcode - BC_ILOAD_0) % 4U;
    if (opcode >= BC_ISTORE_0 && opcode <= BC_ASTORE_3)
        return (opcode - BC_ISTORE_0) % 4U;
    return opcode == BC_WIDE ? read_u16(instruction + 2) : instruction[1];
}

uint32_t operand_type_slots(const char *descriptor)
{
    if (*descriptor == TYPE_VOID)
        return 0;
    return *descriptor == TYPE_LONG || *descriptor == TYPE_DOUBLE ? 2 : 1;
}

typedef struct {
    uint32_t pops, pushes;
} StackEffect;

/* Of a field access or a call. */
static StackEffect member_effect(const Class *class, const uint8_t *instruction)
{
    uint8_t opcode = instruction[0];
    const char *type = (const char *)pool_member_descriptor(class, read_u16(instruction + 1)).bytes;
    StackEffect effect = {0, 0};
    if (opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD) {
        effect.pops = operand_type_slots(type);
    } else if (opcode == BC_GETSTATIC || opcode == BC_GETFIELD) {
        effect.pushes = operand_type_slots(type);
    } else {
        for (type++; *type != ')'; type = descriptor_skip(type))
            effect.pops += operand_type_slots(type);
        effect.pushes = operand_type_slots(type + 1);
    }
    bool has_receiver = opcode != BC_GETSTATIC && opcode != BC_PUTSTATIC && opcode != BC_INVOKESTATIC &&
                        opcode != BC_INVOKEDYNAMIC;
    effect.pops += has_receiver;
    return effect;
}

static StackEffect stack_effect(const Class *class, const uint8_t *instruction)
{
    uint8_t opcode = operand_opcode(instruction);
    if (opcode >= BC_GETSTATIC && opcode <= BC_INVOKEDYNAMIC)
        return member_effect(class, instruction);
    if (opcode == BC_MULTIANEWARRAY)
        return (StackEffect){instruction[3], 1};
    return (StackEffect){(uint32_t)bytecode_pops(opcode), (uint32_t)bytecode_pushes(opcode)};
}

uint32_t operand_pops(const Class *class, const uint8_t *code, uint32_t bci)
{
    return stack_effect(class, code + bci).pops;
}

static size_t state_bytes(uint32_t depth)
{
    return sizeof(OperandState) + depth * sizeof(uint16_t);
}

/* Adds one more way of coming to `bci`. */
static void flow_to(OperandSources *analysis, int64_t bci, const OperandState *state)
{
    if (bci < 0 || bci >= analysis->body.length)
        return;
    OperandState *known = analysis->states[bci];
    if (!known) {
        analysis->states[bci] = memcpy(xmalloc(state_bytes(state->depth)), state, state_bytes(state->depth));
        analysis->slot_total += state->depth;
        analysis->reached_more = true;
        return;
    }
    known->stored_locals |= state->stored_locals;
    for (uint32_t i = 0; i < known->depth; i++)
        if (i >= state->depth || known->sources[i] != state->sources[i])
            known->sources[i] = NO_SOURCE;
}

/* Rewrites the popped slots at `top` as the pushed ones. */
static void push_sources(uint16_t *top, uint8_t opcode, StackEffect effect, uint16_t bci)
{
    if (opcode == BC_SWAP) {
        uint16_t lower = top[0];
        top[0] = top[1];
        top[1] = lower;
    } else if (opcode >= BC_DUP && opcode <= BC_DUP2_X2) {
        /* The popped slots move up, and a copy of the uppermost ones goes beneath them. */
        uint32_t copied = effect.pushes - effect.pops;
        memmove(top + copied, top, effect.pops * sizeof(*top));
        memcpy(top, top + effect.pops, copied * sizeof(*top));
    } else if (opcode != BC_CHECKCAST) {
        for (uint32_t i = 0; i < effect.pushes; i++)
            top[i] = bci;
    }
}

static bool falls_through(uint8_t opcode)
{
    return !(opcode >= BC_GOTO && opcode <= BC_RETURN) && opcode != BC_ATHROW && opcode != BC_GOTO_W &&
           opcode != BC_JSR_W;
}

/* Passes the state before the instruction at `bci` on to its successors. `state` is room to work in. */
static void step(OperandSources *analysis, uint32_t bci, uint32_t length, OperandState *state)
{
    const uint8_t *code = analysis->body.bytecode;
    const OperandState *before = analysis->states[bci];
    uint8_t opcode = operand_opcode(code + bci);
    StackEffect effect = stack_effect(analysis->class, code + bci);
    /* Code that was never verified may be wrong on a path that has not run. */
    if (effect.pops > before->depth || before->depth > analysis->body.max_stack)
        return;
    memcpy(state, before, state_bytes(before->depth));
    state->depth -= effect.pops;
    push_sources(state->sources + state->depth, opcode, effect, (uint16_t)bci);
    state->depth += effect.pushes;
    if (opcode >= BC_ISTORE && opcode <= BC_ASTORE_3) {
        uint32_t first = operand_local(code + bci);
        for (uint32_t local = first; local < first + effect.pops && local < TRACKED_LOCALS; local++)
            state->stored_locals |= (uint64_t)1 << local;
    }
    if (falls_through(opcode))
        flow_to(analysis, bci + length, state);
    uint32_t target_count = bytecode_target_count(code, bci);
    for (uint32_t i = 0; i < target_count; i++)
        flow_to(analysis, bytecode_target(code, bci, i), state);
}

/* One pass over the code. Returns whether another could bring `goal` nearer. */
static bool sweep(OperandSources *analysis, uint32_t goal, OperandState *scratch)
{
    analysis->reached_more = false;
    uint32_t length;
    for (uint32_t bci = 0; bci < analysis->body.length; bci += length) {
        length = bytecode_length(analysis->body.bytecode, bci, analysis->body.length);
        if (length == 0 || analysis->slot_total > MAX_SLOT_TOTAL || (bci == goal && analysis->states[bci]))
            return false;
        if (analysis->states[bci])
            step(analysis, bci, length, scratch);
    }
    return analysis->reached_more;
}

OperandSources operand_sources_find(const Method *method, uint32_t goal)
{
    OperandSources analysis = {.class = method_version(method), .body = method_body(method)};
    analysis.states = (OperandState **)xcalloc(analysis.body.length, sizeof(OperandState *));
    AUTO_FREE OperandState *scratch = xcalloc(1, state_bytes(analysis.body.max_stack + MAX_PUSHES));
    flow_to(&analysis, 0, scratch);
    scratch->depth = 1;
    scratch->sources[0] = NO_SOURCE;
    for (size_t i = 0; i < analysis.body.handler_count; i++)
        flow_to(&analysis, read_u16(analysis.body.handlers + 8 * i + 4), scratch);
    while (sweep(&analysis, goal, scratch))
        continue;
    return analysis;
}

void operand_sources_free(OperandSources *analysis)
{
    for (uint32_t bci = 0; bci < analysis->body.length; bci++)
        free(analysis->states[bci]);
    free((void *)analysis->states);
}

uint16_t operand_source(const OperandSources *analysis, uint32_t bci, uint32_t below)
{
    const OperandState *state = analysis->states[bci];
    return state && below < state->depth ? state->sources[state->depth - 1 - below] : NO_SOURCE;
}

bool operand_local_was_stored(const OperandSources *analysis, uint32_t bci, uint32_t local)
{
    return local >= TRACKED_LOCALS || analysis->states[bci]->stored_locals >> local & 1;
}
