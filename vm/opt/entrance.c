#include "vm/opt/entrance.h"

#include <stdlib.h>

#include "vm/engine/instruction.h"
#include "vm/engine/sequence.h"
#include "vm/opt/optimizer.h"

/* Readers without the lock acquire what a writer under it has released: the Tier, the list's head, and an
 * entrance's code. */
typedef struct Tier {
    Entrance *_Atomic entrances;
    _Atomic uint8_t lessons[]; /* For each site. */
} Tier;

pthread_mutex_t tier_lock = PTHREAD_MUTEX_INITIALIZER;

static Tier *tier_locked(Code *source)
{
    if (!source->tier)
        source->tier = xcalloc(1, sizeof(Tier) + source->site_count);
    return source->tier;
}

static Entrance *find(const Code *source, uint32_t site)
{
    const Tier *tier = source->tier;
    Entrance *entrance = tier ? tier->entrances : NULL;
    while (entrance && entrance->site != site)
        entrance = entrance->next;
    return entrance;
}

Entrance *entrance_locked(Code *source, uint32_t site)
{
    Entrance *entrance = find(source, site);
    if (!entrance) {
        Tier *tier = tier_locked(source);
        entrance = xmalloc(sizeof *entrance);
        *entrance =
            (Entrance){source, site, .state = optimizer_accepts(source) ? ENTRANCE_IDLE : ENTRANCE_REFUSED,
                       .next = tier->entrances};
        tier->entrances = entrance;
    }
    return entrance;
}

Code *entrance_code(const Code *source, uint32_t site)
{
    const Entrance *entrance = find(source, site);
    return entrance ? entrance->code : NULL;
}

void entrance_replace_locked(Entrance *entrance, Code *code)
{
    Code *old = entrance->code;
    entrance->code = code;
    if (old)
        old->optimized->superseded = true;
    if (entrance->site == 0) {
        atomic_store_explicit(&entrance->source->method->entry,
                              method_area_offset((code ? code : entrance->source)->instructions),
                              memory_order_release);
        if (old)
            cell_publish(old->instructions, op_cell(OP_forward));
    }
    site_set_trigger(entrance->source, entrance->site, 0);
}

void entrances_free(Code *source)
{
    Tier *tier = source->tier;
    for (Entrance *entrance = tier ? tier->entrances : NULL, *next; entrance; entrance = next) {
        next = entrance->next;
        free(entrance->blames.items);
        free(entrance);
    }
    free(tier);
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

void site_learn_locked(Code *source, uint32_t site, SiteLesson lesson)
{
    tier_locked(source)->lessons[site] |= lesson;
}

bool site_has_learnt(const Code *source, uint32_t site, SiteLesson lesson)
{
    const Tier *tier = source->tier;
    return tier && tier->lessons[site] & lesson;
}
