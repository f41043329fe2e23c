/* jsr and ret. A return address is an int, the number of its jsr among those that call the same subroutine,
 * and a ret is a switch over that subroutine's callers alone. Any other edge would join stacks of different
 * types, and so spoil the liveness.
 *
 * In verified code, a stack entry or a local that is used as a return address belongs to the same subroutine
 * on every path (JVMS 4.10.2.5). So it is enough to follow the addresses along the path by which each block
 * is first reached. */
#include <stdlib.h>

#include "vm/decode/state.h"

/* A list of places that were given return addresses, the latest first. Lists share their tails, and a link is
 * an index in SubroutineState.holders, or 0. */
typedef struct {
    uint16_t place; /* A local, or a depth. */
    uint16_t entry; /* The subroutine's bci. */
    uint32_t next;
} Holder;

typedef struct {
    uint32_t stack, locals;
} Holders;

/* A jsr or a ret that has been decoded, in its subroutine's list of them. */
typedef struct {
    uint32_t next; /* An index in SubroutineState.transfers, or 0. */
    Holders holders;
    uint32_t number, return_bci; /* A jsr's. */
    uint32_t depth, table_index; /* A ret's, like the types. */
    StackTypes types;
} Transfer;

/* For each bci. */
typedef struct {
    Holders holders; /* At the start of a block. */
    /* Of the subroutine that starts here. */
    uint16_t caller_count, callers_decoded;
    uint32_t jsrs, rets;
} Place;

typedef struct SubroutineState {
    Holders now;
    VECTOR(Holder) holders;
    VECTOR(Transfer) transfers;
    Place places[];
} SubroutineState;

void subroutines_count_caller(Decoder *d, uint32_t entry)
{
    if (!d->subroutines) {
        d->subroutines = xcalloc(1, sizeof(SubroutineState) + (d->body.length + 1) * sizeof(Place));
        VECTOR_PUSH(&d->subroutines->holders, (Holder){0});
        VECTOR_PUSH(&d->subroutines->transfers, (Transfer){0});
    }
    d->subroutines->places[entry].caller_count++;
}

void subroutines_end(Decoder *d)
{
    if (!d->subroutines)
        return;
    free(d->subroutines->holders.items);
    free(d->subroutines->transfers.items);
    free(d->subroutines);
}

void subroutines_reach(Decoder *d, uint32_t bci)
{
    SubroutineState *state = d->subroutines;
    state->places[bci].holders = state->now;
    if (d->positions[bci].marks & MARK_HANDLER)
        state->places[bci].holders.stack = 0;
}

void subroutines_begin_block(Decoder *d, uint32_t bci)
{
    d->subroutines->now = d->subroutines->places[bci].holders;
}

static void hold(SubroutineState *state, uint32_t *list, uint32_t place, uint32_t entry)
{
    VECTOR_PUSH(&state->holders, (Holder){(uint16_t)place, (uint16_t)entry, *list});
    *list = state->holders.count - 1;
}

#define NO_ADDRESS UINT32_MAX

/* Returns the subroutine whose address is the top entry, which is at `depth`, and forgets that entry. */
static uint32_t pop_address(SubroutineState *state, uint32_t depth)
{
    Holder top = state->holders.items[state->now.stack];
    if (!state->now.stack || top.place != depth)
        return NO_ADDRESS;
    state->now.stack = top.next;
    return top.entry;
}

void subroutines_shuffle(Decoder *d, unsigned count, const char *order)
{
    SubroutineState *state = d->subroutines;
    uint32_t popped[MAX_SHUFFLE], depth = d->depth;
    while (count-- > 0)
        popped[count] = pop_address(state, --depth);
    for (; *order; order++, depth++)
        if (popped[*order - '0'] != NO_ADDRESS)
            hold(state, &state->now.stack, depth, popped[*order - '0']);
}

bool subroutines_store_address(Decoder *d, uint32_t local)
{
    SubroutineState *state = d->subroutines;
    uint32_t entry = pop_address(state, d->depth - 1);
    if (entry == NO_ADDRESS)
        return false;
    hold(state, &state->now.locals, local, entry);
    if (decoder_has_local_slot(d, local, false))
        stack_store_local(d, decoder_local_slot(d, local, false), 1);
    else
        d->depth--; /* No ret reads it. */
    return true;
}

/* Adds to a caller's locals those that were stored between a subroutine's entry and its ret. */
static void add_stores(Decoder *d, uint32_t at_entry, uint32_t at_ret)
{
    SubroutineState *state = d->subroutines;
    AUTO_FREE bool *added = xcalloc(d->body.max_locals, sizeof *added);
    for (uint32_t link = at_ret; link && link != at_entry; link = state->holders.items[link].next) {
        Holder holder = state->holders.items[link];
        if (!added[holder.place])
            hold(state, &state->now.locals, holder.place, holder.entry);
        added[holder.place] = true;
    }
}

static void connect(Decoder *d, const Place *subroutine, const Transfer *jsr, const Transfer *ret)
{
    SubroutineState *state = d->subroutines;
    if (jsr->return_bci == d->body.length)
        return;
    state->now = (Holders){ret->holders.stack, jsr->holders.locals};
    d->types = ret->types;
    /* The addresses that it made itself are spent, so its stores matter only if it was handed others. */
    if (jsr->holders.stack)
        add_stores(d, subroutine->holders.locals, ret->holders.locals);
    d->assembler.tables.items[ret->table_index + jsr->number] = decoder_reach(d, jsr->return_bci, ret->depth);
}

static const Transfer *add_transfer(SubroutineState *state, uint32_t *list, Transfer transfer)
{
    transfer.next = *list;
    *list = state->transfers.count;
    VECTOR_PUSH(&state->transfers, transfer);
    return &state->transfers.items[*list];
}

void decode_jsr(Decoder *d, uint32_t bci)
{
    SubroutineState *state = d->subroutines;
    uint32_t entry = (uint32_t)bytecode_target(d->body.bytecode, bci, 0);
    Place *subroutine = &state->places[entry];
    const Transfer *jsr =
        add_transfer(state, &subroutine->jsrs,
                     (Transfer){.holders = state->now,
                                .number = subroutine->callers_decoded++,
                                .return_bci = bci + bytecode_length(d->body.bytecode, bci, d->body.length)});
    hold(state, &state->now.stack, d->depth, entry);
    stack_push_constant(d, jsr->number, 1);
    stack_flush(d);
    assembler_emit_jump(&d->assembler, decoder_reach(d, entry, d->depth));
    for (uint32_t ret = subroutine->rets; ret; ret = state->transfers.items[ret].next)
        connect(d, subroutine, jsr, &state->transfers.items[ret]);
}

static Place *subroutine_in_local(const Decoder *d, uint32_t local)
{
    SubroutineState *state = d->subroutines;
    for (uint32_t link = state ? state->now.locals : 0; link; link = state->holders.items[link].next)
        if (state->holders.items[link].place == local)
            return &state->places[state->holders.items[link].entry];
    fatal("ret without a return address at %u in %s", d->assembler.bci, method_external_name(d->method));
}

/* The case of a caller that has not been decoded leads back to the switch. */
void decode_ret(Decoder *d, uint32_t local)
{
    Assembler *a = &d->assembler;
    Place *subroutine = subroutine_in_local(d, local);
    SubroutineState *state = d->subroutines;
    stack_flush(d);
    Label self = assembler_new_label(a);
    assembler_bind(a, self);
    AUTO_FREE Label *targets = xcalloc(subroutine->caller_count, sizeof *targets);
    for (uint32_t i = 0; i < subroutine->caller_count; i++)
        targets[i] = self;
    Instruction instruction = {
        OP_table_switch, 0, 1, {{(uint16_t)decoder_local_slot(d, local, false)}}, .target = self};
    uint32_t table_index = assembler_emit_switch(a, &instruction, targets, NULL, subroutine->caller_count);
    const Transfer *ret = add_transfer(
        state, &subroutine->rets,
        (Transfer){.holders = state->now, .depth = d->depth, .table_index = table_index, .types = d->types});
    for (uint32_t jsr = subroutine->jsrs; jsr; jsr = state->transfers.items[jsr].next)
        connect(d, subroutine, &state->transfers.items[jsr], ret);
}
