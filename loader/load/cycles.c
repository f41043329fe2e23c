#include "loader/load/cycles.h"

#include <assert.h>
#include <pthread.h>

/* Never held across a poll. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Of all threads, newest first. They form no cycle, since a wait that would close one is refused. */
static SupertypeWait *waits;

/* Threads may race to derive one name, so a name may have several waits. */
static bool leads_to_locked(const Loader *loader, const Symbol *from, const Symbol *to)
{
    if (from == to)
        return true;
    for (const SupertypeWait *wait = waits; wait; wait = wait->next)
        if (wait->class_name == from && wait->loader == loader &&
            leads_to_locked(loader, wait->supertype_name, to))
            return true;
    return false;
}

bool cycles_begin_wait(SupertypeWait *wait)
{
    pthread_mutex_lock(&lock);
    bool circular = leads_to_locked(wait->loader, wait->supertype_name, wait->class_name);
    if (!circular) {
        wait->next = waits;
        waits = wait;
    }
    pthread_mutex_unlock(&lock);
    return !circular;
}

void cycles_end_wait(SupertypeWait *wait)
{
    pthread_mutex_lock(&lock);
    SupertypeWait **link = &waits;
    for (; *link != wait; link = &(*link)->next)
        assert(*link);
    *link = wait->next;
    pthread_mutex_unlock(&lock);
}
