/* Gives sites their spans, and reaches a handler when the first code that it covers is decoded. */
#include <stdlib.h>

#include "vm/code/catches.h"
#include "vm/decode/state.h"

#define HANDLER_BYTES 8

/* A list of handlers at a node of the tree. Its links are indexes in `waiting` from FIRST_WAITING on. */
typedef struct {
    uint32_t handler, next;
} Waiting;

enum {
    NO_HANDLERS,
    ALL_REACHED,
    FIRST_WAITING,
};

typedef struct HandlerState {
    Catches *catches; /* With Labels for offsets, plus 1. */
    uint32_t *lists;  /* For each node. */
    VECTOR(Waiting) waiting;
    uint32_t spans[]; /* For each bci. */
} HandlerState;

static const uint8_t *handler_row(const Decoder *d, uint32_t index)
{
    return d->body.handlers + (size_t)index * HANDLER_BYTES;
}

/* Returns Catches.span_count. */
static uint32_t mark_spans(Decoder *d, uint32_t *spans)
{
    for (uint32_t i = 0; i < d->body.handler_count; i++) {
        const uint8_t *row = handler_row(d, i);
        d->positions[read_u16(row)].marks |= MARK_RANGE_EDGE;
        d->positions[read_u16(row + 2)].marks |= MARK_RANGE_EDGE;
        d->positions[read_u16(row + 4)].marks |= MARK_BLOCK | MARK_HANDLER;
    }
    uint32_t span = 1;
    for (uint32_t bci = 0; bci <= d->body.length; bci++)
        spans[bci] = span += (d->positions[bci].marks & MARK_RANGE_EDGE) != 0;
    return span + 1;
}

static void add_to_tree(HandlerState *state, uint32_t index)
{
    uint32_t nodes[MAX_CATCH_NODES];
    for (unsigned i = catch_tree_nodes(state->catches, &state->catches->items[index], nodes); i-- > 0;) {
        uint32_t *list = &state->lists[nodes[i]];
        VECTOR_PUSH(&state->waiting, (Waiting){index, *list});
        *list = FIRST_WAITING + state->waiting.count - 1;
    }
}

void handlers_begin(Decoder *d)
{
    uint32_t count = d->body.handler_count + ((d->method->access & ACC_SYNCHRONIZED) != 0);
    if (!count)
        return;
    HandlerState *state = d->handlers = xmalloc(sizeof *state + (d->body.length + 1) * sizeof(uint32_t));
    Catches *catches = xmalloc(sizeof *catches + count * sizeof(Catch));
    *state = (HandlerState){catches};
    *catches = (Catches){count, mark_spans(d, state->spans)};
    state->lists = xcalloc(catch_tree_size(catches), sizeof *state->lists);
    for (uint32_t i = 0; i < d->body.handler_count; i++) {
        const uint8_t *row = handler_row(d, i);
        catches->items[i] =
            (Catch){state->spans[read_u16(row)], state->spans[read_u16(row + 2)], 0, read_u16(row + 6)};
        add_to_tree(state, i);
    }
}

void handlers_add_unlocking(Decoder *d, Label label)
{
    Catches *catches = d->handlers->catches;
    catches->items[d->body.handler_count] = (Catch){1, catches->span_count, label + 1};
}

void handlers_enter(Decoder *d, uint32_t bci)
{
    HandlerState *state = d->handlers;
    bool covered = d->method->access & ACC_SYNCHRONIZED;
    for (uint32_t node = catch_tree_leaf(state->catches, state->spans[bci]); node; node /= 2) {
        if (state->lists[node] == NO_HANDLERS)
            continue;
        covered = true;
        for (uint32_t link = state->lists[node]; link >= FIRST_WAITING;) {
            Waiting waiting = state->waiting.items[link - FIRST_WAITING];
            Label catch_label = decoder_reach_handler(d, read_u16(handler_row(d, waiting.handler) + 4));
            state->catches->items[waiting.handler].offset = catch_label + 1;
            link = waiting.next;
        }
        state->lists[node] = ALL_REACHED;
    }
    d->assembler.link = covered ? state->spans[bci] : 0;
}

void handlers_end(Decoder *d, Code *code)
{
    HandlerState *state = d->handlers;
    if (!state)
        return;
    Catches *catches = state->catches;
    for (Catch *handler = catches->items; code && handler < catches->items + catches->count; handler++)
        if (handler->offset)
            handler->offset = d->assembler.labels.items[handler->offset - 1];
    if (code)
        code->catches = catches;
    else
        free(catches);
    free(state->lists);
    free(state->waiting.items);
    free(state);
}
