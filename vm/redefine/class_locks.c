#include "vm/redefine/class_locks.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static ClassLocks *held; /* Under `lock`. */

static bool overlap(const ClassLocks *a, const ClassLocks *b)
{
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t k = 0; k < b->count; k++)
            if (a->classes[i] == b->classes[k])
                return true;
    return false;
}

static bool must_wait_locked(const ClassLocks *wanted)
{
    for (const ClassLocks *other = held; other; other = other->next)
        if (other->owner != wanted->owner && overlap(other, wanted))
            return true;
    return false;
}

void class_locks_take(Thread *t, ClassLocks *locks, Class *const *classes, uint32_t count)
{
    *locks = (ClassLocks){t, classes, count};
    thread_enter_native(t);
    pthread_mutex_lock(&lock);
    while (must_wait_locked(locks))
        pthread_cond_wait(&released, &lock);
    locks->next = held;
    held = locks;
    pthread_mutex_unlock(&lock);
    thread_leave_native(t);
}

void class_locks_release(ClassLocks *locks)
{
    pthread_mutex_lock(&lock);
    ClassLocks **link = &held;
    while (*link != locks)
        link = &(*link)->next;
    *link = locks->next;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&released);
}
