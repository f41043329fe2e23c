#include "vm/tier/entrance.h"

#include <stdlib.h>

#include "cpu_order.h"
#include "vm/code/assembler.h"
#include "vm/code/instruction.h"
#include "vm/code/sequence.h"
#include "vm/optimize/optimizer.h"

pthread_mutex_t tier_lock = PTHREAD_MUTEX_INITIALIZER;

/* A reader without the lock acquires what a writer under it has released: the list's head, and an entrance's
 * code. */
static Entrance *find(const Code *source, uint32_t site)
{
    Entrance *entrance = source->entrances;
    while (entrance && entrance->site != site)
        entrance = entrance->next;
    return entrance;
}

Entrance *entrance_locked(Code *source, uint32_t site)
{
    Entrance *entrance = find(source, site);
    if (!entrance) {
        entrance = xmalloc(sizeof *entrance);
        *entrance =
            (Entrance){source, site, .state = optimizer_accepts(source) ? ENTRANCE_IDLE : ENTRANCE_REFUSED,
                       .next = source->entrances};
        entrance->plans = pack_find(source->method, site);
        source->entrances = entrance;
    }
    return entrance;
}

Code *entrance_code(const Code *source, uint32_t site)
{
    const Entrance *entrance = find(source, site);
    return entrance ? entrance->code : NULL;
}

static void set_entry(const Code *code)
{
    const uint8_t *entry = code->instructions + (code->optimized ? code->optimized->entry_offset : 0);
    atomic_store_explicit(&(code->optimized ? code->optimized->source : code)->method->entry,
                          method_area_offset(entry), memory_order_release);
}

static void forward_probation(const Code *code)
{
    const Site *last = &code->sites[code->site_count - 1];
    if (last->op == OP_probation)
        cell_publish(code->instructions + last->offset, op_cell(OP_forward));
}

void entrance_forward_calls(const Code *code)
{
    cell_publish(code->instructions, op_cell(OP_forward));
    forward_probation(code);
}

void entrance_end_probation_locked(Code *code)
{
    code->optimized->entry_offset = 0;
    set_entry(code);
    forward_probation(code);
}

void entrance_replace_locked(Entrance *entrance, Code *code)
{
    /* A call that is pointed at the code enters it with no acquire, and must see what the optimiser saw. */
    if (code)
        cpu_publish_to_all();
    Code *old = entrance->code;
    entrance->code = code;
    if (old) {
        old->optimized->superseded = true;
        old->pack_call = code_unpacked_call;
    }
    if (entrance->site == 0) {
        set_entry(code ?: entrance->source);
        if (old)
            entrance_forward_calls(old);
    }
    site_set_trigger(entrance->source, entrance->site, 0);
}

void entrances_free(Code *source)
{
    for (Entrance *entrance = source->entrances, *next; entrance; entrance = next) {
        next = entrance->next;
        free(entrance->blames.items);
        free(entrance);
    }
}

uint32_t site_trigger(const Code *source, uint32_t site)
{
    return (uint32_t)site_immediate(source, &source->sites[site], IMMEDIATE_trigger);
}

void site_set_trigger(const Code *source, uint32_t site, uint32_t trigger)
{
    const Site *counter = &source->sites[site];
    instruction_patch(source->instructions + counter->offset, counter->op, IMMEDIATE_trigger, trigger);
}
