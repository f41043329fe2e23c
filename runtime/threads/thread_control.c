#include "runtime/threads/thread_control.h"

#include <stdlib.h>
#include <time.h>

#include "gc/attention.h"
#include "gc/gc.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/thread_index.h"
#include "runtime/threads/thread_view.h"

#define THREAD_CLASS "java/lang/Thread"
/* A thread that takes longer than this to pause is waiting inside the VM, as for a class's initialiser. */
#define PAUSE_PATIENCE_SECONDS 1

typedef struct Request {
    Thread *thread;
    RefSlot *exception; /* Null unless a stop is pending. */
    bool suspended, detained, paused, alerted;
    struct Request *next;
} Request;

/* Nobody polls or leaves native state while holding the lock, so it may be taken with the world stopped. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Request *requests;
/* Lets every other program pass the lock by. It rises while the receiver is stopped, which orders it. */
static _Atomic uint32_t request_count;
static _Atomic bool any_stillborn; /* Releases without Thread.stop have no such field. */

static bool any_requests(void)
{
    return atomic_load_explicit(&request_count, memory_order_relaxed) > 0;
}

static Request **link_to_locked(const Thread *thread)
{
    Request **link = &requests;
    while (*link && (*link)->thread != thread)
        link = &(*link)->next;
    return link;
}

static Request *request_locked(Thread *thread)
{
    Request **link = link_to_locked(thread);
    if (!*link) {
        *link = xmalloc(sizeof(Request));
        **link = (Request){thread};
        atomic_fetch_add_explicit(&request_count, 1, memory_order_relaxed);
        gc_mutator_want_attention(&thread->mutator, true);
    }
    return *link;
}

static Ref take_exception_locked(Thread *t, Request *request)
{
    if (!request->exception)
        return REF_NULL;
    Ref exception = gc_load(request->exception);
    gc_root_free(&t->mutator, request->exception);
    request->exception = NULL;
    return exception;
}

/* Only a request's own thread frees it. */
static void remove_locked(Thread *t, Request **link)
{
    Request *request = *link;
    take_exception_locked(t, request);
    *link = request->next;
    free(request);
    atomic_fetch_sub_explicit(&request_count, 1, memory_order_relaxed);
    gc_mutator_want_attention(&t->mutator, false);
    pthread_cond_broadcast(&changed);
}

static bool must_pause(const Request *request)
{
    return request && (request->suspended || request->detained);
}

static void remove_if_done_locked(Thread *t, Request **link)
{
    if (*link && !must_pause(*link) && !(*link)->exception && !(*link)->alerted)
        remove_locked(t, link);
}

/* All false if there is none. */
static Request read_request(const Thread *thread)
{
    if (!any_requests())
        return (Request){0};
    pthread_mutex_lock(&lock);
    const Request *request = *link_to_locked(thread);
    Request copy = request ? *request : (Request){0};
    pthread_mutex_unlock(&lock);
    return copy;
}

static bool is_in_java(const Thread *thread)
{
    StackWalk walk = stack_walk_begin(thread);
    return stack_walk_next(&walk) && !(walk.method->access & ACC_NATIVE) &&
           thread_view(thread).activity == ACTIVITY_RUNNING;
}

void thread_request_stop(Thread *t, Thread *thread, Ref exception)
{
    pthread_mutex_lock(&lock);
    Request *request = request_locked(thread);
    if (!request->exception)
        request->exception = gc_root_new(&t->mutator, exception);
    pthread_mutex_unlock(&lock);
}

void thread_stop(Thread *t, Handle object, Handle exception)
{
    Thread *receiver = thread_hold(t, thread_id_of(*object));
    if (receiver) {
        thread_request_stop(t, receiver, *exception);
        OBJECT_FIELD(uint8_t, *object, KNOWN_OFFSET(THREAD_CLASS, "interrupted")) = true;
        thread_interrupt(t, *object);
    } else if (!release_has(FEATURE_VIRTUAL_THREADS)) {
        OBJECT_FIELD(bool, *object, KNOWN_OFFSET(THREAD_CLASS, "stillborn")) = true;
        any_stillborn = true;
    }
    gc_world_resume(&t->mutator);
}

static bool has_yet_to_pause_locked(const Thread *thread)
{
    const Request *request = *link_to_locked(thread);
    return request && request->suspended && !request->paused;
}

void thread_suspend(Thread *t, Handle object)
{
    Thread *receiver = thread_hold(t, thread_id_of(*object));
    /* There it can run on for a few instructions. */
    bool in_java = receiver && is_in_java(receiver);
    if (receiver) {
        pthread_mutex_lock(&lock);
        request_locked(receiver)->suspended = true;
        pthread_mutex_unlock(&lock);
    }
    gc_world_resume(&t->mutator);
    if (!in_java)
        return;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PAUSE_PATIENCE_SECONDS;
    thread_enter_native(t);
    pthread_mutex_lock(&lock);
    for (int error = 0; !error && has_yet_to_pause_locked(receiver);)
        error = pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline);
    pthread_mutex_unlock(&lock);
    thread_leave_native(t);
}

void thread_resume(Thread *t, Handle object)
{
    if (!any_requests())
        return;
    const Thread *receiver = thread_hold(t, thread_id_of(*object));
    pthread_mutex_lock(&lock);
    Request *request = *link_to_locked(receiver);
    if (request)
        request->suspended = request->paused = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    gc_world_resume(&t->mutator);
}

bool thread_is_stillborn(const Thread *t)
{
    return any_stillborn && OBJECT_FIELD(bool, t->object, KNOWN_OFFSET(THREAD_CLASS, "stillborn"));
}

bool thread_is_suspended(const Thread *thread)
{
    Request request = read_request(thread);
    return must_pause(&request);
}

void thread_set_detained(Thread *thread, bool detained)
{
    if (!detained && !any_requests())
        return;
    pthread_mutex_lock(&lock);
    Request *request = detained ? request_locked(thread) : *link_to_locked(thread);
    if (request)
        request->detained = detained;
    if (request && !must_pause(request)) {
        request->paused = false;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
}

void thread_alert(Thread *thread)
{
    pthread_mutex_lock(&lock);
    request_locked(thread)->alerted = true;
    pthread_mutex_unlock(&lock);
}

bool thread_has_request(const Thread *t)
{
    return read_request(t).thread;
}

bool thread_is_alerted(const Thread *t)
{
    return read_request(t).alerted;
}

void thread_take_alert(Thread *t)
{
    if (!any_requests())
        return;
    pthread_mutex_lock(&lock);
    Request **link = link_to_locked(t);
    if (*link)
        (*link)->alerted = false;
    remove_if_done_locked(t, link);
    pthread_mutex_unlock(&lock);
}

static void await_resumption(Thread *t, Request *request)
{
    thread_enter_native(t);
    pthread_mutex_lock(&lock);
    while (must_pause(request)) {
        if (!request->paused)
            pthread_cond_broadcast(&changed);
        request->paused = true;
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
    thread_leave_native(t);
}

bool thread_pause(Thread *t)
{
    while (any_requests()) {
        pthread_mutex_lock(&lock);
        Request **link = link_to_locked(t), *request = *link;
        bool suspended = must_pause(request), stopping = request && request->exception;
        remove_if_done_locked(t, link);
        pthread_mutex_unlock(&lock);
        if (!suspended)
            return stopping;
        await_resumption(t, request);
    }
    return false;
}

/* A thread that is leaving its group has nothing left to stop, and must finish that. */
static bool is_exiting(const Thread *t)
{
    const Method *outermost = NULL;
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);)
        outermost = walk.method;
    return outermost && outermost->holder == KNOWN_LOADED_CLASS(THREAD_CLASS) &&
           outermost->name == SYMBOL("exit");
}

bool thread_obey(Thread *t)
{
    if (!thread_pause(t))
        return true;
    /* It has not polled since, so nobody has suspended it again. */
    pthread_mutex_lock(&lock);
    Request **link = link_to_locked(t);
    Ref exception = take_exception_locked(t, *link);
    remove_if_done_locked(t, link);
    pthread_mutex_unlock(&lock);
    if (is_exiting(t))
        return true;
    t->exception = exception;
    return false;
}

void thread_forget_requests(Thread *t)
{
    if (!any_requests())
        return;
    pthread_mutex_lock(&lock);
    Request **link = link_to_locked(t);
    if (*link)
        remove_locked(t, link);
    pthread_mutex_unlock(&lock);
}
