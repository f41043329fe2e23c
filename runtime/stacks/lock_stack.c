#include "runtime/stacks/lock_stack.h"

#include <pthread.h>

#include "runtime/base/util.h"

/* Held to move a lock stack, and to read that of a thread that may be running. */
static pthread_mutex_t growth_lock = PTHREAD_MUTEX_INITIALIZER;

static void grow(LockStack *locks)
{
    pthread_mutex_lock(&growth_lock);
    size_t count = (size_t)(locks->top - locks->base);
    Ref *floor = xrealloc(locks->base - LOCK_STACK_FLOOR, (LOCK_STACK_FLOOR + 2 * count) * sizeof(Ref));
    locks->base = floor + LOCK_STACK_FLOOR;
    locks->top = locks->base + count;
    locks->end = locks->top + count;
    pthread_mutex_unlock(&growth_lock);
}

void lock_stack_push(Thread *t, Ref object)
{
    if (t->locks.top == t->locks.end)
        grow(&t->locks);
    *t->locks.top++ = object;
}

bool lock_stack_seems_to_hold(Thread *other, Ref object)
{
    if (other->locks.top == other->locks.base)
        return false;
    pthread_mutex_lock(&growth_lock);
    bool listed = lock_stack_find(other, object);
    pthread_mutex_unlock(&growth_lock);
    return listed;
}
