/* Hot code is optimised by a thread of its own, while the program goes on in first-level code.
 *
 * A method has one piece of code for calls, and one for each loop that has been entered while running. Either
 * is replaced when it exits too often, and dropped when a class breaks one of its assumptions. Replaced code
 * stays valid for the frames that are in it.
 *
 * Optimised code lets its constants linger: they survive while it exists, but only its frames keep them
 * strongly reachable. Once nothing else does, the code is stale. It is withdrawn, and freed when no frame is
 * in it, so a later major finds the constants dead. */
#include "vm/opt/tier.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/exception.h"
#include "runtime/frame_shape.h"
#include "runtime/mirror.h"
#include "runtime/threads.h"
#include "runtime/upcalls.h"
#include "vm/engine/call.h"
#include "vm/engine/instruction.h"
#include "vm/engine/link.h"
#include "vm/engine/liveness.h"
#include "vm/engine/passes.h"
#include "vm/engine/print.h"
#include "vm/engine/sequence.h"
#include "vm/engine/unload.h"
#include "vm/engine/unwind.h"
#include "vm/opt/optimizer.h"
#include "vm/opt/outline.h"
#include "vm/opt/select.h"

#define HOT_CALLS 300
#define HOT_ROUNDS 2400
/* Code is warm at this fraction of those counts. */
#define WARM_FRACTION 12
#define MAX_SITES_TO_SELECT_AGAIN 1000
#define ROUNDS_FOR_AN_EXIT 200
#define EXITS_BEFORE_REPLACING 60
/* With -Xopt:hot. Code must run before it is optimised, since only resolved instructions are. */
#define EAGER_CALLS 2
#define EAGER_ROUNDS 5
#define EAGER_EXITS 3
/* Each replacement doubles the exits that the next one needs, up to this many times. */
#define MAX_BACKOFF 20
#define ATTEMPTS_BEFORE_DISTRUST 2
#define DEPENDENT_BUCKETS 1024

/* One way into optimised code: the method's entry, or a loop. Under `lock`. */
typedef struct Entrance {
    Code *source;
    uint32_t site;
    Code *code; /* The present one, or null. */
    uint32_t attempts;
    bool wanted; /* It is queued or being optimised, or it never can be. */
    struct Entrance *next, *next_queued;
} Entrance;

typedef struct Tier {
    Entrance *entrances;
    uint64_t distrusted[]; /* A bit for each site. */
} Tier;

typedef struct Dependent {
    const Method *method;
    Code *code;
    struct Dependent *next;
} Dependent;

/* Held only briefly, and never across a poll. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_queued = PTHREAD_COND_INITIALIZER;
static Entrance *queue_head, **queue_tail = &queue_head;
static bool optimizer_started;
static Dependent *dependents[DEPENDENT_BUCKETS];
static VECTOR(Code *) installed; /* Replaced and dropped code too. */
static VECTOR(Code *) retired;   /* The collector's thread owns it. */

uint32_t optimizer_hot_count(void)
{
    return passes.hot ? EAGER_CALLS : HOT_CALLS;
}

static uint32_t hot_count(Op counter)
{
    return counter == OP_count_entry ? optimizer_hot_count() : passes.hot ? EAGER_ROUNDS : HOT_ROUNDS;
}

uint32_t tier_first_trigger(Op counter)
{
    return (hot_count(counter) + WARM_FRACTION - 1) / WARM_FRACTION;
}

static Tier *tier_locked(Code *source)
{
    if (!source->tier)
        source->tier = xcalloc(1, sizeof(Tier) + (source->site_count / 64 + 1) * sizeof(uint64_t));
    return source->tier;
}

static Entrance *entrance_locked(Code *source, uint32_t site)
{
    Tier *tier = tier_locked(source);
    Entrance *entrance = tier->entrances;
    while (entrance && entrance->site != site)
        entrance = entrance->next;
    if (!entrance) {
        entrance = xmalloc(sizeof *entrance);
        *entrance = (Entrance){source, site, .wanted = !optimizer_accepts(source), .next = tier->entrances};
        tier->entrances = entrance;
    }
    return entrance;
}

bool optimizer_distrusts(const Code *code, uint32_t site)
{
    pthread_mutex_lock(&lock);
    bool distrusted = code->tier && bit_test(code->tier->distrusted, site);
    pthread_mutex_unlock(&lock);
    return distrusted;
}

static void set_trigger(const Code *source, uint32_t site, uint32_t trigger)
{
    __atomic_store_n((uint32_t *)(source->instructions + source->sites[site].offset + TRIGGER_OFFSET),
                     trigger, __ATOMIC_RELAXED);
}

static Dependent **dependents_of(const Method *method)
{
    return &dependents[method_area_offset(method) / sizeof(Method) % DEPENDENT_BUCKETS];
}

/* A method's flag is set before engine_method_overridden takes the lock, so one of the two sees the other. */
static bool register_assumptions_locked(Code *code)
{
    const Optimized *optimized = code->optimized;
    for (uint32_t i = 0; i < optimized->assumptions.count; i++)
        if (optimized->assumptions.items[i]->overridden)
            return false;
    for (uint32_t i = 0; i < optimized->assumptions.count; i++) {
        const Method *method = optimized->assumptions.items[i];
        Dependent **list = dependents_of(method);
        if (*list && (*list)->method == method && (*list)->code == code)
            continue;
        Dependent *dependent = xmalloc(sizeof *dependent);
        *dependent = (Dependent){method, code, *list};
        *list = dependent;
    }
    return true;
}

/* With null code, calls go back to the first level. */
static void replace_locked(Entrance *entrance, Code *code)
{
    Code *old = entrance->code;
    entrance->code = code;
    if (entrance->site == 0) {
        atomic_store_explicit(&entrance->source->method->entry,
                              method_area_offset((code ? code : entrance->source)->instructions),
                              memory_order_release);
        if (old)
            cell_publish(old->instructions, op_cell(OP_forward));
    }
    set_trigger(entrance->source, entrance->site, 0);
}

static void optimize_entrance(Thread *t, Entrance *entrance, uint32_t attempts)
{
    Code *code = optimize(t, entrance->source, entrance->site, attempts);
    if (!code)
        return;
    /* The code that its calls went to may have been freed while the optimiser polled. */
    unload_clean_calls(code);
    select_handlers(code);
    pthread_mutex_lock(&lock);
    bool valid = register_assumptions_locked(code);
    if (valid) {
        VECTOR_PUSH(&installed, code);
        replace_locked(entrance, code);
    }
    entrance->wanted = false;
    pthread_mutex_unlock(&lock);
    if (valid)
        print_code_if_wanted(code);
    else if (!passes.census)
        optimized_code_free(code);
}

static void await_work(Thread *t)
{
    thread_enter_native(t);
    pthread_mutex_lock(&lock);
    while (!queue_head)
        pthread_cond_wait(&work_queued, &lock);
    pthread_mutex_unlock(&lock);
    thread_leave_native(t);
}

/* The queue holds its classes weakly, so an entrance leaves it only in running state. */
static void optimize_next(Thread *t)
{
    pthread_mutex_lock(&lock);
    Entrance *entrance = queue_head;
    if (!entrance) {
        pthread_mutex_unlock(&lock);
        return;
    }
    queue_head = entrance->next_queued;
    if (!queue_head)
        queue_tail = &queue_head;
    uint32_t attempts = entrance->attempts++;
    pthread_mutex_unlock(&lock);
    HANDLE_SCOPE(t);
    if (*handle_new(t, mirror_if_alive(t, entrance->source->method->holder)))
        optimize_entrance(t, entrance, attempts);
}

static void run_optimizer(Thread *t)
{
    for (;;) {
        await_work(t);
        optimize_next(t);
    }
}

/* Releases the lock. May collect. */
static void request_and_unlock(Thread *t, Entrance *entrance)
{
    /* The optimiser recurses, so it does not run on a stack that may be nearly full. */
    bool here = passes.hot &&
                (uintptr_t)__builtin_frame_address(0) > (t->native_stack.limit + t->native_stack.high) / 2;
    bool is_new = !entrance->wanted, start = is_new && !here && !optimizer_started;
    entrance->wanted = true;
    optimizer_started |= start;
    uint32_t attempts = is_new && here ? entrance->attempts++ : 0;
    if (is_new && !here) {
        entrance->next_queued = NULL;
        *queue_tail = entrance;
        queue_tail = &entrance->next_queued;
    }
    pthread_mutex_unlock(&lock);
    if (is_new && here)
        optimize_entrance(t, entrance, attempts);
    else if (is_new)
        pthread_cond_signal(&work_queued);
    /* Without the thread, everything simply stays at the first level until a later request can start it. */
    if (start && !thread_start_service(t, "Weft optimizer", false, run_optimizer)) {
        exception_take(t);
        pthread_mutex_lock(&lock);
        optimizer_started = false;
        pthread_mutex_unlock(&lock);
    }
}

static void postpone(const Code *source, uint32_t site)
{
    uint64_t trigger = (uint64_t)site_run_count(source, site) + hot_count(source->sites[site].op);
    set_trigger(source, site, trigger < UINT32_MAX ? (uint32_t)trigger : UINT32_MAX);
}

/* Gives warm code fused handlers. Returns whether the counter has yet to grow hot. */
static bool warm_up(Code *source, uint32_t site)
{
    uint32_t hot = hot_count(source->sites[site].op);
    if (instruction_read(source, &source->sites[site]).immediates[1] !=
        tier_first_trigger(source->sites[site].op))
        return false;
    set_trigger(source, site, hot);
    pthread_mutex_lock(&patch_lock);
    /* A large method has many loops, and each warms up by itself. */
    if (!source->selected || source->site_count <= MAX_SITES_TO_SELECT_AGAIN)
        select_handlers(source);
    source->selected = true;
    pthread_mutex_unlock(&patch_lock);
    return true;
}

/* Also points the calling instruction at the new entry, if it names the old one. */
void tier_forward(Thread *t)
{
    uint32_t old = method_area_offset(t->pc), entry = method_entry(code_at(t->pc)->method);
    uint32_t *target = (uint32_t *)frame_return_pc(t->java_stack.fp) - 2;
    if (__atomic_load_n(target, __ATOMIC_RELAXED) == old)
        __atomic_store_n(target, entry, __ATOMIC_RELEASE);
    t->pc = method_area_at(entry);
}

bool tier_up_entry(Thread *t)
{
    Code *source = code_at(t->pc);
    if (method_entry(source->method) != method_area_offset(t->pc)) {
        tier_forward(t);
        return true;
    }
    if (warm_up(source, 0))
        return false;
    pthread_mutex_lock(&lock);
    Entrance *entrance = entrance_locked(source, 0);
    if (entrance->code) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    postpone(source, 0);
    request_and_unlock(t, entrance);
    return false;
}

bool tier_up_loop(Thread *t)
{
    Code *source = code_at(t->pc);
    uint32_t site = (uint32_t)(code_site_at(source, t->pc) - source->sites);
    if (warm_up(source, site))
        return false;
    pthread_mutex_lock(&lock);
    Entrance *loop = entrance_locked(source, site);
    if (loop->code) {
        t->pc = loop->code->instructions;
        pthread_mutex_unlock(&lock);
        return true;
    }
    postpone(source, site);
    /* In a method that is called again and again, code for its calls makes code for the loop needless. */
    Entrance *entry = site_run_count(source, 0) > 2 ? entrance_locked(source, 0) : NULL;
    if (entry && !entry->code)
        request_and_unlock(t, entry);
    else if (passes.on[PASS_OSR])
        request_and_unlock(t, loop);
    else
        pthread_mutex_unlock(&lock);
    return false;
}

/* A loop around an optimised one is hot after fewer rounds than others. */
static void hasten(const Code *source, uint32_t site)
{
    uint32_t trigger = (uint32_t)instruction_read(source, &source->sites[site]).immediates[1];
    set_trigger(source, site, trigger > ROUNDS_FOR_AN_EXIT ? trigger - ROUNDS_FOR_AN_EXIT : 0);
}

/* The exit that tips the balance is most likely the one that is taken most. */
static void count_exit(Thread *t, Code *code, const FrameState *state, bool declined)
{
    Optimized *optimized = code->optimized;
    while (!state->code)
        state = state->caller;
    if (!state->caller && state->site < optimized->entry_site &&
        state->code->sites[state->site].op == OP_count_loop) {
        hasten(state->code, state->site);
        return;
    }
    uint32_t exits = atomic_fetch_add_explicit(&optimized->exits, 1, memory_order_relaxed) + 1;
    uint32_t batch = passes.hot ? EAGER_EXITS : EXITS_BEFORE_REPLACING;
    if (exits % batch)
        return;
    pthread_mutex_lock(&lock);
    Entrance *entrance = entrance_locked(optimized->source, optimized->entry_site);
    uint32_t backoff = entrance->attempts < MAX_BACKOFF ? entrance->attempts : MAX_BACKOFF;
    if (entrance->code != code || exits / batch < 1U << backoff >> 1) {
        pthread_mutex_unlock(&lock);
        return;
    }
    if (declined || entrance->attempts > ATTEMPTS_BEFORE_DISTRUST)
        bit_set(tier_locked((Code *)state->code)->distrusted, state->site);
    request_and_unlock(t, entrance);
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
    const FrameState *state = frame_state_of(code, site);
    frame_state_restore(t, state);
    if (t->exception) {
        unwind(t);
        return;
    }
    /* The counter at a loop's start would lead straight back to the guard that failed. */
    if (site->op == OP_guard_class || site->op == OP_guard_non_null)
        t->pc += code_site_at(code_at(t->pc), t->pc)->op == OP_count_loop ? op_infos[OP_count_loop].size : 0;
    count_exit(t, code, state, op_has(site->op, OP_DECLINES));
}

/* With the world stopped, no thread is inside a fused handler or relies on an accumulator. */
static void drop_locked(Code *code)
{
    if (code->optimized->dropped)
        return;
    code->optimized->dropped = true;
    for (const Site *site = code->sites + code->site_count; site-- > code->sites;)
        if (site->op == OP_assume || !op_has(site->op, OP_EMPTY))
            cell_publish(code->instructions + site->offset,
                         op_cell(site->op == OP_assume ? OP_exit : site->op));
    Entrance *entrance = entrance_locked(code->optimized->source, code->optimized->entry_site);
    if (entrance->code == code)
        replace_locked(entrance, NULL);
    else if (entrance->site == 0)
        cell_publish(code->instructions, op_cell(OP_forward));
}

void tier_drop(Thread *t, Code *code)
{
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&lock);
    drop_locked(code);
    pthread_mutex_unlock(&lock);
    gc_world_resume(&t->mutator);
}

static bool has_dependents(const Method *method)
{
    pthread_mutex_lock(&lock);
    const Dependent *dependent = *dependents_of(method);
    while (dependent && dependent->method != method)
        dependent = dependent->next;
    pthread_mutex_unlock(&lock);
    return dependent;
}

void engine_method_overridden(Thread *t, Method *method)
{
    if (!has_dependents(method))
        return;
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&lock);
    for (Dependent **link = dependents_of(method); *link;) {
        Dependent *dependent = *link;
        if (dependent->method == method) {
            drop_locked(dependent->code);
            *link = dependent->next;
            free(dependent);
        } else {
            link = &dependent->next;
        }
    }
    pthread_mutex_unlock(&lock);
    gc_world_resume(&t->mutator);
}

/* Unloading */

void engine_visit_constants(GcRootVisitor visit, void *context)
{
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < installed.count; i++)
        if (installed.items[i]->constants)
            visit(&installed.items[i]->constants, context);
    pthread_mutex_unlock(&lock);
}

static bool is_stale(const Code *code)
{
    /* A census reads all code when the program ends. */
    int32_t count = code->constants && !passes.census ? array_length(code->constants) : 0;
    for (int32_t i = 0; i < count; i++)
        if (gc_fate(array_get_ref(code->constants, i)) != GC_FATE_LIVE)
            return true;
    return false;
}

bool engine_has_stale_code(void)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < installed.count && !found; i++)
        found = is_stale(installed.items[i]);
    pthread_mutex_unlock(&lock);
    return found;
}

static bool is_of_dead_class(const Code *code)
{
    return code->owner && gc_fate(code->owner) == GC_FATE_DEAD;
}

static void note_in_use(const Code *code)
{
    if (code->optimized)
        code->optimized->in_use = true;
}

static void note_code_in_use(Mutator *m)
{
    const Thread *thread = (const Thread *)m;
    Value *fp = thread->java_stack.fp;
    for (const uint8_t *pc = thread->pc; pc;) {
        const Code *code = code_at(pc);
        note_in_use(code);
        frame_pop(code, &pc, &fp);
    }
}

static void withdraw_stale_locked(Code *code)
{
    Entrance *entrance = entrance_locked(code->optimized->source, code->optimized->entry_site);
    if (entrance->code == code) {
        /* Its speculation did not fail, so it does not count as an attempt. */
        entrance->attempts--;
        replace_locked(entrance, NULL);
    }
}

static void retire_locked(void)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < installed.count; i++) {
        Code *code = installed.items[i];
        Optimized *optimized = code->optimized;
        optimized->retired = is_of_dead_class(code);
        if (!optimized->retired && is_stale(code)) {
            withdraw_stale_locked(code);
            optimized->retired = !optimized->in_use;
        }
        optimized->in_use = false;
        if (optimized->retired)
            VECTOR_PUSH(&retired, code);
        else
            installed.items[kept++] = code;
    }
    installed.count = kept;
}

static void forget_retired_dependents_locked(Dependent **link)
{
    while (*link) {
        Dependent *dependent = *link;
        if (dependent->code->optimized->retired) {
            *link = dependent->next;
            free(dependent);
        } else {
            link = &dependent->next;
        }
    }
}

static void forget_dead_requests_locked(void)
{
    for (queue_tail = &queue_head; *queue_tail;) {
        if (is_of_dead_class((*queue_tail)->source))
            *queue_tail = (*queue_tail)->next_queued;
        else
            queue_tail = &(*queue_tail)->next_queued;
    }
}

void engine_retire_code(void)
{
    gc_visit_mutators(note_code_in_use);
    frame_shapes_forget(note_in_use);
    pthread_mutex_lock(&lock);
    retire_locked();
    forget_dead_requests_locked();
    for (size_t i = 0; i < DEPENDENT_BUCKETS && retired.count; i++)
        forget_retired_dependents_locked(&dependents[i]);
    for (uint32_t i = 0; i < installed.count && retired.count; i++)
        unload_clean_calls(installed.items[i]);
    pthread_mutex_unlock(&lock);
}

void engine_free_retired_code(void)
{
    while (retired.count)
        optimized_code_free(retired.items[--retired.count]);
}

void tier_free(Code *source)
{
    for (Entrance *entrance = source->tier ? source->tier->entrances : NULL, *next; entrance;
         entrance = next) {
        next = entrance->next;
        free(entrance);
    }
    free(source->tier);
}
