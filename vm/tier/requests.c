#include "vm/tier/requests.h"

#include <assert.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/life_cycle.h"
#include "vm/code/passes.h"
#include "vm/code/print.h"
#include "vm/code/select.h"
#include "vm/optimize/optimizer.h"
#include "vm/tier/clean_calls.h"
#include "vm/tier/dependents.h"
#include "vm/tier/installed.h"

/* An attempt that lacks memory has waited for collections, so each doubles the requests that are ignored
 * before the next, up to this many times. */
#define MAX_SHORTAGE_BACKOFF 8

/* Under tier_lock. */
static pthread_cond_t work_queued = PTHREAD_COND_INITIALIZER;
static Entrance *queue_head, **queue_tail = &queue_head;
static bool optimizer_started;

static void note_failure(Entrance *entrance, bool lacked_memory)
{
    pthread_mutex_lock(&tier_lock);
    entrance->state = lacked_memory ? ENTRANCE_IDLE : ENTRANCE_REFUSED;
    entrance->attempts--;
    entrance->ignored_requests = 1U << entrance->shortages;
    entrance->shortages += entrance->shortages < MAX_SHORTAGE_BACKOFF;
    pthread_mutex_unlock(&tier_lock);
}

static void optimize_entrance(Thread *t, Entrance *entrance, uint32_t attempts)
{
    bool lacked_memory;
    Code *code = optimize(t, entrance->source, entrance->site, attempts, &lacked_memory);
    if (!code) {
        note_failure(entrance, lacked_memory);
        return;
    }
    /* The code that its calls went to may have been freed while the optimiser polled. */
    clean_calls(code);
    select_handlers(code);
    pthread_mutex_lock(&tier_lock);
    bool valid = dependents_register_locked(code);
    if (valid)
        install_locked(entrance, code);
    entrance->state = ENTRANCE_IDLE;
    entrance->shortages = 0;
    pthread_mutex_unlock(&tier_lock);
    if (valid)
        print_code_if_wanted(code);
    else if (!passes.census)
        optimized_code_free(code);
}

static void await_work(Thread *t)
{
    thread_enter_native(t);
    pthread_mutex_lock(&tier_lock);
    while (!queue_head)
        pthread_cond_wait(&work_queued, &tier_lock);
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
    uint32_t attempts = entrance->attempts++;
    pthread_mutex_unlock(&tier_lock);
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

bool request_is_due_locked(Entrance *entrance)
{
    if (entrance->state != ENTRANCE_IDLE)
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

void request_and_unlock(Thread *t, Entrance *entrance)
{
    assert(entrance->state == ENTRANCE_IDLE);
    entrance->state = ENTRANCE_REQUESTED;
    if (passes.hot && has_room_to_optimize(t)) {
        uint32_t attempts = entrance->attempts++;
        pthread_mutex_unlock(&tier_lock);
        optimize_entrance(t, entrance, attempts);
        return;
    }
    bool start = !optimizer_started;
    optimizer_started = true;
    entrance->next_queued = NULL;
    *queue_tail = entrance;
    queue_tail = &entrance->next_queued;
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
    for (queue_tail = &queue_head; *queue_tail;) {
        if (code_is_of_dead_class((*queue_tail)->source))
            *queue_tail = (*queue_tail)->next_queued;
        else
            queue_tail = &(*queue_tail)->next_queued;
    }
}
