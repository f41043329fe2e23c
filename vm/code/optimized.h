#pragma once

#include "runtime/base/util.h"
#include "vm/code/exit_state.h"

/* What optimised code has beside its instructions. */
typedef struct Optimized {
    Code *source;
    uint32_t entry_site;              /* Not 0 when a running loop enters. */
    VECTOR(const ExitState *) states; /* By Site.link. */
    VECTOR(Method *) assumptions;
    const uint32_t *inlined; /* The method-area offsets of the first-level code that it inlined, then 0. */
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
