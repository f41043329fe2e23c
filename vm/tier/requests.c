#include "vm/tier/requests.h"

#include <assert.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/life_cycle.h"
#include "vm/code/passes.h"
#include "vm/code/print.h"
#include "vm/optimize/optimizer.h"
#include "vm/pack/accounts.h"
#include "vm/tier/attempt.h"
#include "vm/tier/dependents.h"
#include "vm/tier/installed.h"

/* An attempt that lacks memory has waited for collections, so each doubles the requests that are ignored
 * before the next, up to this many times. */
#define MAX_SHORTAGE_BACKOFF 8

#define FIRST_RETRY_NANOS 4000000
#define LAST_RETRY_NANOS 2000000000
#define NANOS_PER_SECOND 1000000000

/* Under tier_lock. */
static Entrance *waiting; /* For plans that could not be followed. */
static int64_t next_retry_nanos = INT64_MAX;
static pthread_cond_t work_queued = PTHREAD_COND_INITIALIZER;
static Entrance *queue_head, **queue_tail = &queue_head;
static bool optimizer_started;

static void note_failure_locked(Entrance *entrance, bool lacked_memory)
{
    entrance->state = lacked_memory ? ENTRANCE_IDLE : ENTRANCE_REFUSED;
    entrance->ignored_requests = 1U << entrance->shortages;
    entrance->shortages += entrance->shortages < MAX_SHORTAGE_BACKOFF;
}

/* What a plan lacks may come with no event here, as when another method initialises a class. */
static void await_plans_locked(Entrance *entrance)
{
    int64_t delay_nanos = entrance->is_hot ? 0 : 2 * entrance->retry_delay_nanos;
    entrance->retry_delay_nanos = delay_nanos < FIRST_RETRY_NANOS  ? FIRST_RETRY_NANOS
                                  : delay_nanos > LAST_RETRY_NANOS ? LAST_RETRY_NANOS
                                                                   : delay_nanos;
    entrance->retry_nanos = monotonic_nanos() + entrance->retry_delay_nanos;
    if (entrance->retry_nanos < next_retry_nanos)
        next_retry_nanos = entrance->retry_nanos;
    entrance->wants_plan = true;
    if (!entrance->is_waiting) {
        entrance->is_waiting = true;
        entrance->next_waiting = waiting;
        waiting = entrance;
    }
}

/* The entrance is requested, so its plans and counts are this thread's. */
static void optimize_entrance(Thread *t, Entrance *entrance)
{
    Job job = {entrance->source, entrance->site, entrance->attempts};
    uint32_t change_count = tier_change_count();
    Attempt attempt = attempt_code(t, &job, entrance->plans, entrance->is_hot);
    Code *code = attempt.code;
    pthread_mutex_lock(&tier_lock);
    Code *old = entrance->code;
    bool outdated = change_count != tier_change_count() || entrance->source->barred;
    bool valid = code && !outdated && dependents_register_locked(code);
    entrance->state = ENTRANCE_IDLE;
    entrance->wants_plan = false;
    entrance->attempts += code && !outdated;
    if (valid) {
        install_locked(entrance, code);
        entrance->shortages = 0;
        entrance->plans = attempt.later_plans;
    } else if (!code && entrance->is_hot) {
        note_failure_locked(entrance, job.lacked_memory);
    }
    if (entrance->plans.count && !(valid && code->optimized->pack_function))
        await_plans_locked(entrance);
    /* A loop that is running in the old code would stay there. */
    bool displaces_loop =
        valid && old && entrance->site && code->optimized->pack_function && !old->optimized->pack_function;
    pthread_mutex_unlock(&tier_lock);
    if (valid) {
        print_code_if_wanted(code);
    } else if (code && !passes.census) {
        account_close(code);
        optimized_code_free(code);
    }
    if (displaces_loop)
        tier_drop_superseded(t, entrance->source, entrance->site);
}

static void enqueue_locked(Entrance *entrance)
{
    entrance->next_queued = NULL;
    *queue_tail = entrance;
    queue_tail = &entrance->next_queued;
}

static void retry_plans_locked(void)
{
    int64_t now_nanos = monotonic_nanos();
    if (now_nanos < next_retry_nanos)
        return;
    next_retry_nanos = INT64_MAX;
    for (Entrance **link = &waiting, *entrance; (entrance = *link);) {
        if (entrance->retry_nanos > now_nanos) {
            next_retry_nanos =
                entrance->retry_nanos < next_retry_nanos ? entrance->retry_nanos : next_retry_nanos;
            link = &entrance->next_waiting;
            continue;
        }
        *link = entrance->next_waiting;
        entrance->is_waiting = false;
        if (entrance->state == ENTRANCE_IDLE && entrance->wants_plan) {
            entrance->state = ENTRANCE_REQUESTED;
            entrance->is_hot = false;
            enqueue_locked(entrance);
        }
    }
}

static void await_work(Thread *t)
{
    thread_enter_native(t);
    pthread_mutex_lock(&tier_lock);
    for (retry_plans_locked(); !queue_head; retry_plans_locked()) {
        struct timespec until = {next_retry_nanos / NANOS_PER_SECOND, next_retry_nanos % NANOS_PER_SECOND};
        pthread_cond_clockwait(&work_queued, &tier_lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&tier_lock);
    thread_leave_native(t);
}

/* The queue holds its classes weakly, so an entrance leaves it only in running state. */
static void optimize_next(Thread *t)
{
    pthread_mutex_lock(&tier_lock);
    Entrance *entrance = queue_head;
    if (!entrance) {
        pthread_mutex_unlock(&tier_lock);
        return;
    }
    queue_head = entrance->next_queued;
    if (!queue_head)
        queue_tail = &queue_head;
    pthread_mutex_unlock(&tier_lock);
    HANDLE_SCOPE(t);
    Ref owner = entrance->source->owner;
    if (!owner || *handle_new(t, pinned_if_alive(t, owner)))
        optimize_entrance(t, entrance);
}

static void run_optimizer(Thread *t)
{
    for (;;) {
        await_work(t);
        optimize_next(t);
    }
}

bool request_is_due_locked(Entrance *entrance)
{
    if (entrance->state != ENTRANCE_IDLE || entrance->source->barred)
        return false;
    if (!entrance->ignored_requests)
        return true;
    entrance->ignored_requests--;
    return false;
}

/* The optimiser recurses, so it does not run on a stack that may be nearly full. */
static bool has_room_to_optimize(const Thread *t)
{
    return (uintptr_t)__builtin_frame_address(0) > (t->native_stack.limit + t->native_stack.high) / 2;
}

void request_and_unlock(Thread *t, Entrance *entrance, bool is_hot)
{
    assert(entrance->state == ENTRANCE_IDLE);
    entrance->is_hot = is_hot;
    entrance->state = ENTRANCE_REQUESTED;
    if (passes.hot && has_room_to_optimize(t)) {
        pthread_mutex_unlock(&tier_lock);
        optimize_entrance(t, entrance);
        return;
    }
    bool start = !optimizer_started;
    optimizer_started = true;
    enqueue_locked(entrance);
    pthread_mutex_unlock(&tier_lock);
    pthread_cond_signal(&work_queued);
    /* Without the thread, everything simply stays at the first level until a later request can start it. */
    if (start && !thread_start_service(t, "Weft optimizer", false, run_optimizer)) {
        exception_take(t);
        pthread_mutex_lock(&tier_lock);
        optimizer_started = false;
        pthread_mutex_unlock(&tier_lock);
    }
}

void requests_forget_dead_locked(void)
{
    for (Entrance **link = &waiting; *link;) {
        if (code_is_of_dead_class((*link)->source))
            *link = (*link)->next_waiting;
        else
            link = &(*link)->next_waiting;
    }
    for (queue_tail = &queue_head; *queue_tail;) {
        if (code_is_of_dead_class((*queue_tail)->source))
            *queue_tail = (*queue_tail)->next_queued;
        else
            queue_tail = &(*queue_tail)->next_queued;
    }
}
