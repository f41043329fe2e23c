#pragma once

#include "runtime/base/util.h"
#include "vm/code/exit_state.h"

/* What the optimiser knows of a site, for the choice of its handler. */
typedef struct {
    bool is_transient : 1; /* Only the next instruction needs its result, and only as an input. */
    /* For each entry to the code it runs about 2 to the power of this, less HEAT_OF_ENTRY. */
    uint8_t heat : 7;
} SiteHint;

#define HEAT_OF_ENTRY 32

/* What optimised code has beside its instructions. */
typedef struct Optimized {
    Code *source;
    uint32_t entry_site;              /* Not 0 when a running loop enters. */
    VECTOR(const ExitState *) states; /* By Site.link. */
    VECTOR(Method *) assumptions;
    const uint32_t *inlined; /* The method-area offsets of the first-level code that it inlined, then 0. */
    SiteHint *hints;         /* For each site. */
    /* Under tier_lock: where calls enter, which is 0 or its `probation`; the length and start of its period.
     */
    uint32_t entry_offset, period_calls;
    int64_t period_nanos;
    struct Chunk *records;   /* Its scopes and states. */
    void *pack_function;     /* The PackFunction that runs it, or null. */
    struct Account *account; /* Null unless accounts are kept: see vm/pack/accounts.h. */
    _Atomic uint32_t exits;
    _Atomic int64_t batch_nanos; /* When its exits were last timed. */
    _Atomic bool superseded;     /* Its entrance leads elsewhere now. Under tier_lock. */
    bool has_handlers;           /* One of its methods has. */
    bool dropped;                /* An assumption has failed. Set with the world stopped. */
    bool in_use, retired; /* Found in the pause that unloads classes: a frame is in it; it is to be freed. */
} Optimized;

/* The site has a link. */
static inline const ExitState *exit_state_of(const Code *code, const Site *site)
{
    return code->optimized->states.items[site->link];
}
