#include "gc/collect/gang.h"

#include "gc/memory/heap.h"

#define PROCESSORS_PER_THREAD 4
/* In a smaller heap, waking the others costs more than they save. */
#define BYTES_PER_HELPER (16 * MB)

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    void (*job)(void);
    size_t started; /* Helper threads. */
    size_t seats;   /* How many more may take up the job. */
    size_t working;
} gang = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .posted = PTHREAD_COND_INITIALIZER,
          .finished = PTHREAD_COND_INITIALIZER};

static void *help(void *unused)
{
    pthread_mutex_lock(&gang.lock);
    for (;;) {
        while (!gang.seats)
            pthread_cond_wait(&gang.posted, &gang.lock);
        gang.seats--;
        gang.working++;
        void (*job)(void) = gang.job;
        pthread_mutex_unlock(&gang.lock);
        job();
        pthread_mutex_lock(&gang.lock);
        if (--gang.working == 0)
            pthread_cond_signal(&gang.finished);
    }
    return unused;
}

void gang_run(void (*job)(void))
{
    heap_lock();
    size_t helpers = gc_min(gc_excess(gc_heap.config.processors / PROCESSORS_PER_THREAD, 1),
                            gc_heap.used_bytes / BYTES_PER_HELPER);
    heap_unlock();

    pthread_mutex_lock(&gang.lock);
    while (gang.started < helpers && gc_start_thread(help, "weft-gc-helper") == 0)
        gang.started++;
    gang.job = job;
    gang.seats = helpers;
    pthread_cond_broadcast(&gang.posted);
    pthread_mutex_unlock(&gang.lock);

    job();

    pthread_mutex_lock(&gang.lock);
    gang.seats = 0;
    while (gang.working)
        pthread_cond_wait(&gang.finished, &gang.lock);
    pthread_mutex_unlock(&gang.lock);
}
