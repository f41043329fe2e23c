#include "runtime/threads/thread_list.h"

#include <pthread.h>

#include "gc/barrier.h"
#include "gc/gc.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/thread_index.h"

/* Nobody polls or leaves native state while holding the lock, so it may be taken with the world stopped. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed; /* `starting` reached 0, or a thread that is not a daemon ended. */
    Thread *first;          /* Those that have a java.lang.Thread. */
    unsigned starting;      /* Of those, the ones whose pthread has not begun to run. */
    ThreadCounts counts;
} threads = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

void thread_list_add(Thread *thread, bool daemon, bool starting)
{
    ThreadLife *life = thread->life;
    thread_index_add(thread, !starting);
    pthread_mutex_lock(&threads.lock);
    life->counted = true;
    life->daemon = daemon;
    life->all = (ThreadLinks){.next = threads.first};
    if (threads.first)
        threads.first->life->all.previous = thread;
    threads.first = thread;
    threads.starting += starting;
    threads.counts.started++;
    threads.counts.daemons += daemon;
    if (++threads.counts.live > threads.counts.peak)
        threads.counts.peak = threads.counts.live;
    pthread_mutex_unlock(&threads.lock);
}

void thread_list_note_started(void)
{
    pthread_mutex_lock(&threads.lock);
    if (--threads.starting == 0)
        pthread_cond_broadcast(&threads.changed);
    pthread_mutex_unlock(&threads.lock);
}

void thread_list_remove(Thread *thread)
{
    ThreadLife *life = thread->life;
    if (!life->counted)
        return;
    thread_index_remove(thread);
    pthread_mutex_lock(&threads.lock);
    life->counted = false;
    *(life->all.previous ? &life->all.previous->life->all.next : &threads.first) = life->all.next;
    if (life->all.next)
        life->all.next->life->all.previous = life->all.previous;
    threads.counts.live--;
    threads.counts.daemons -= life->daemon;
    if (!life->daemon)
        pthread_cond_broadcast(&threads.changed);
    pthread_mutex_unlock(&threads.lock);
}

ThreadCounts thread_counts(void)
{
    pthread_mutex_lock(&threads.lock);
    ThreadCounts counts = threads.counts;
    pthread_mutex_unlock(&threads.lock);
    return counts;
}

void thread_reset_peak(void)
{
    pthread_mutex_lock(&threads.lock);
    threads.counts.peak = threads.counts.live;
    pthread_mutex_unlock(&threads.lock);
}

void thread_await_non_daemons(Thread *t)
{
    uint64_t own = t->life->counted && !t->life->daemon;
    thread_enter_native(t);
    pthread_mutex_lock(&threads.lock);
    while (threads.counts.live - threads.counts.daemons > own)
        pthread_cond_wait(&threads.changed, &threads.lock);
    pthread_mutex_unlock(&threads.lock);
    thread_leave_native(t);
}

void threads_stop(Thread *t)
{
    /* A thread is alive as soon as start() returns, but has no roots to read until it runs. */
    thread_enter_native(t);
    pthread_mutex_lock(&threads.lock);
    while (threads.starting)
        pthread_cond_wait(&threads.changed, &threads.lock);
    pthread_mutex_unlock(&threads.lock);
    thread_leave_native(t);

    gc_world_stop(&t->mutator);
}

void threads_visit_stopped(void (*visit)(Thread *other, void *context), void *context)
{
    /* Only running threads change the list, so it stands still. */
    Thread *oldest = threads.first;
    while (oldest && oldest->life->all.next)
        oldest = oldest->life->all.next;
    for (Thread *other = oldest; other; other = other->life->all.previous)
        if (other->object)
            visit(other, context);
}

void threads_visit_running_or_not(void (*visit)(Thread *other, void *context), void *context)
{
    pthread_mutex_lock(&threads.lock);
    for (Thread *other = threads.first; other; other = other->life->all.next)
        visit(other, context);
    pthread_mutex_unlock(&threads.lock);
}

void thread_visit_all(Thread *t, void (*visit)(Thread *other, void *context), void *context)
{
    threads_stop(t);
    threads_visit_stopped(visit, context);
    gc_world_resume(&t->mutator);
}

Handle *thread_list_objects(Thread *t, int32_t *count)
{
    pthread_mutex_lock(&threads.lock);
    *count = (int32_t)threads.counts.live;
    Handle *objects = xmalloc(threads.counts.live * sizeof(Handle)), *newest = objects + *count;
    for (const Thread *other = threads.first; other; other = other->life->all.next)
        *--newest = handle_new(t, gc_load(other->life->object_root));
    pthread_mutex_unlock(&threads.lock);
    return objects;
}
