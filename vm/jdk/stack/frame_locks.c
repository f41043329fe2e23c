#include "vm/jdk/stack/frame_locks.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/classes/bytecode.h"

#define HANDLER_BYTES 8

typedef struct {
    MethodBody body;
    uint32_t *counts; /* For each bci, one more than the locks held before it; 0 until it is reached. */
    VECTOR(uint32_t) pending;
} Flow;

static void reach(Flow *flow, int64_t bci, uint32_t count)
{
    if (bci >= 0 && bci < flow->body.length && !flow->counts[bci]) {
        flow->counts[bci] = count;
        VECTOR_PUSH(&flow->pending, (uint32_t)bci);
    }
}

/* Those behind one that catches everything are not reached from here, and may hold fewer locks. */
static void reach_handlers(Flow *flow, uint32_t bci)
{
    for (size_t i = 0; i < flow->body.handler_count; i++) {
        const uint8_t *handler = flow->body.handlers + i * HANDLER_BYTES;
        if (bci < read_u16(handler) || bci >= read_u16(handler + 2))
            continue;
        reach(flow, read_u16(handler + 4), flow->counts[bci]);
        if (read_u16(handler + 6) == 0)
            return;
    }
}

static bool falls_through(uint8_t opcode)
{
    return !(opcode == BC_GOTO || opcode == BC_GOTO_W || opcode == BC_ATHROW ||
             (opcode >= BC_RET && opcode <= BC_RETURN));
}

static void step(Flow *flow, uint32_t bci)
{
    const uint8_t *code = flow->body.bytecode;
    uint32_t count = flow->counts[bci];
    if (code[bci] == BC_MONITORENTER)
        count++;
    else if (code[bci] == BC_MONITOREXIT && count > 1)
        count--;
    reach_handlers(flow, bci);
    for (uint32_t i = bytecode_target_count(code, bci); i-- > 0;)
        reach(flow, bytecode_target(code, bci, i), count);
    if (falls_through(code[bci] == BC_WIDE ? code[bci + 1] : code[bci]))
        reach(flow, bci + bytecode_length(code, bci, flow->body.length), count);
}

static uint32_t count_blocks(MethodBody body, uint32_t bci)
{
    if (bci >= body.length || !memchr(body.bytecode, BC_MONITORENTER, body.length))
        return 0;
    Flow flow = {.body = body, .counts = xcalloc(body.length, sizeof(uint32_t))};
    reach(&flow, 0, 1);
    while (flow.pending.count > 0 && !flow.counts[bci])
        step(&flow, flow.pending.items[--flow.pending.count]);
    uint32_t count = flow.counts[bci] ? flow.counts[bci] - 1 : 0;
    free(flow.counts);
    free(flow.pending.items);
    return count;
}

uint32_t frame_lock_count(const Method *method, uint32_t bci)
{
    uint32_t own = (method->access & ACC_SYNCHRONIZED) != 0;
    return method->code_attribute ? own + count_blocks(method_body(method), bci) : own;
}
