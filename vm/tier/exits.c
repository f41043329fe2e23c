/* Code that keeps exiting is optimised again, since first-level code has by then counted and resolved the
 * paths that it lacked. Two rules keep that from running away. Code may exit for about as long as making it
 * again would take, so the optimiser never costs more than the exits do. And a site at which new code has not
 * helped needs twice the exits each time. Neither grows with the method's age: a path that comes into use
 * late is served as soon as an early one. */
#include "vm/tier/exits.h"

#include <assert.h>

#include "runtime/objects/exception.h"
#include "vm/code/passes.h"
#include "vm/optimize/build/lessons.h"
#include "vm/optimize/optimizer.h"
#include "vm/tier/rebuild.h"
#include "vm/tier/requests.h"

/* Only the last exit of each batch is looked at; it is most likely the one that is taken most. A prime, so
 * that exits which take turns are all seen. */
#define BATCH_EXITS 61
#define EAGER_BATCH_EXITS 3 /* With -Xopt:hot. */
/* Optimising an instruction takes about as long as this many exits. */
#define EXITS_FOR_A_SITE 8
#define MAX_DOUBLINGS 20
#define ATTEMPTS_BEFORE_DISTRUST 2
#define ROUNDS_FOR_AN_EXIT 200
/* Exceptions are frequent if a batch of them arrives in this time. */
#define FREQUENT_BATCH_NANOS 5000000

/* A pack's code is so much faster than what would replace it that it goes only if its exits take much of the
 * time: if this many batches of them come within this time. */
#define PACKED_BATCHES 128
#define PACKED_BATCHES_NANOS 10000000

static uint32_t batch_exits(void)
{
    return passes.hot ? EAGER_BATCH_EXITS : BATCH_EXITS;
}

static uint64_t doubled(uint64_t value, uint32_t times)
{
    return value << (times < MAX_DOUBLINGS ? times : MAX_DOUBLINGS);
}

static Blame *blame_locked(Entrance *entrance, const ExitState *state)
{
    for (Blame *blame = entrance->blames.items; blame < entrance->blames.items + entrance->blames.count;
         blame++)
        if (blame->code == state->code && blame->site == state->site)
            return blame;
    VECTOR_PUSH(&entrance->blames, (Blame){state->code, state->site});
    return &entrance->blames.items[entrance->blames.count - 1];
}

/* The first few replacements come sooner, while a program is finding its paths. */
static uint64_t exits_allowed(const Entrance *entrance, const Code *code, const Blame *blame)
{
    uint64_t early = doubled(batch_exits(), entrance->attempts) / 2;
    uint64_t cost = (uint64_t)code->site_count * EXITS_FOR_A_SITE;
    return doubled(early < cost ? early : cost, blame->times);
}

/* Returns the exits so far if this one ends a batch, and otherwise 0. */
static uint32_t count_exit(Optimized *optimized)
{
    uint32_t exits = atomic_fetch_add_explicit(&optimized->exits, 1, memory_order_relaxed) + 1;
    return exits % batch_exits() ? 0 : exits;
}

/* Whether the exits since the last call took no longer than that. */
static bool came_within(Optimized *optimized, int64_t nanos)
{
    int64_t now_nanos = monotonic_nanos();
    return now_nanos - atomic_exchange_explicit(&optimized->batch_nanos, now_nanos, memory_order_relaxed) <=
           nanos;
}

/* Has the code made again if its exits justify that. `lesson` is what that is to know of the site, or 0. */
static void consider_replacing(Thread *t, Code *code, uint32_t exits, const ExitState *state,
                               SiteLesson lesson)
{
    bool is_hot = !code->optimized->pack_function || (exits / batch_exits() % PACKED_BATCHES == 0 &&
                                                      came_within(code->optimized, PACKED_BATCHES_NANOS));
    pthread_mutex_lock(&tier_lock);
    Entrance *entrance = entrance_locked(code->optimized->source, code->optimized->entry_site);
    /* The pack may have the code that the recorded run went on to. */
    if (!is_hot && (!entrance->plans.count || entrance->wants_plan)) {
        pthread_mutex_unlock(&tier_lock);
        return;
    }
    Blame *blame = entrance->code == code ? blame_locked(entrance, state) : NULL;
    if (!blame || exits < exits_allowed(entrance, code, blame) || !request_is_due_locked(entrance)) {
        pthread_mutex_unlock(&tier_lock);
        return;
    }
    blame->times++;
    if (!lesson && entrance->attempts > ATTEMPTS_BEFORE_DISTRUST)
        lesson = SITE_DISTRUSTED;
    if (lesson)
        site_learn((Code *)state->code, state->site, lesson);
    request_and_unlock(t, entrance, is_hot);
}

static const ExitState *innermost_frame(const ExitState *state)
{
    while (!state->code)
        state = state->caller;
    return state;
}

/* Code for an inner loop always exits at the loop around it, which is then hot after fewer rounds than
 * others.
 */
static bool hasten_outer_loop(const Optimized *optimized, const ExitState *state)
{
    if (state->caller || state->site >= optimized->entry_site ||
        state->code->sites[state->site].op != OP_count_loop)
        return false;
    uint32_t trigger = site_trigger(state->code, state->site);
    site_set_trigger(state->code, state->site,
                     trigger > ROUNDS_FOR_AN_EXIT ? trigger - ROUNDS_FOR_AN_EXIT : 0);
    return true;
}

void tier_exit(Thread *t)
{
    Code *code = code_at(t->pc);
    const Site *site = &code->sites[code_first_site(code, (uint32_t)(t->pc - code->instructions))];
    /* A patched cell exits at the first assumption before it; any other exit is the instruction's own. */
    const Site *own = code_site_at(code, t->pc);
    bool patched = code->optimized->dropped;
    while (site != own && !(patched && site->op == OP_assume))
        site++;
    const ExitState *state = exit_state_of(code, site);
    assert(site->link);
    exit_rebuild_frames(t, state);
    if (t->exception)
        return;
    /* The counter at a loop's start would lead straight back to the guard that failed. */
    if (op_family(site->op) == FAMILY_loop_guard || site->op == OP_string_length)
        t->pc += code_site_at(code_at(t->pc), t->pc)->op == OP_count_loop ? op_infos[OP_count_loop].size : 0;
    state = innermost_frame(state);
    uint32_t exits = hasten_outer_loop(code->optimized, state) ? 0 : count_exit(code->optimized);
    if (exits)
        consider_replacing(t, code, exits, state, op_has(site->op, OP_DECLINES) ? SITE_DISTRUSTED : 0);
}

/* An exception that an inlined method catches sends all of its callers to the first level too. If the method
 * is called instead, they stay where they are. Nothing can be gained for the outermost method's own handlers.
 */
void tier_exit_to_handlers(Thread *t)
{
    Code *code = code_at(t->pc);
    const ExitState *state = exit_state_of(code, code_site_at(code, t->pc));
    exit_rebuild_frames(t, state);
    const ExitState *call = innermost_frame(state)->caller;
    uint32_t exits = call ? count_exit(code->optimized) : 0;
    if (!exits)
        return;
    if (!code->optimized->pack_function && !came_within(code->optimized, FREQUENT_BATCH_NANOS))
        return;
    /* The frames stand at the site that threw, and its stack map has only what the handlers need. */
    HANDLE_SCOPE(t);
    Handle exception = handle_new(t, exception_take(t));
    consider_replacing(t, code, exits, call, SITE_CALLEE_CATCHES);
    t->exception = *exception;
}
