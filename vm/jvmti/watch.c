#include "vm/jvmti/watch.h"

#include <search.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/objects/known.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_index.h"
#include "runtime/threads/thread_list.h"
#include "runtime/threads/virtual_monitor.h"
#include "vm/code/passes.h"
#include "vm/native/upcalls.h"

/* Nobody polls while holding the lock. */
static struct {
    pthread_mutex_t lock;
    void *_Atomic tree; /* Of Watches, for tsearch. */
} watches = {PTHREAD_MUTEX_INITIALIZER};

static bool virtual_threads_are_suspended; /* Changed with the world stopped. */

static int compare_watches(const void *first, const void *second)
{
    int64_t a = ((const Watch *)first)->id, b = ((const Watch *)second)->id;
    return (a > b) - (a < b);
}

bool thread_object_is_virtual(Ref object)
{
    return object_class(object) == KNOWN_LOADED_CLASS(VIRTUAL_THREAD_CLASS);
}

static Watch *find_locked(Ref object)
{
    Watch *const *node = tfind(&(Watch){thread_id_of(object)}, (void **)&watches.tree, compare_watches);
    return node ? *node : NULL;
}

Watch *watch_find(Ref object)
{
    if (!watches.tree)
        return NULL;
    pthread_mutex_lock(&watches.lock);
    Watch *watch = find_locked(object);
    pthread_mutex_unlock(&watches.lock);
    return watch;
}

/* The thread is not held, so only the lock keeps it from freeing its record. */
bool agents_own_thread(Ref object)
{
    if (!watches.tree)
        return false;
    pthread_mutex_lock(&watches.lock);
    const Watch *watch = find_locked(object);
    bool is_owned = watch && watch->agent_function;
    pthread_mutex_unlock(&watches.lock);
    return is_owned;
}

Watch *watch_of(Ref object)
{
    Watch *fresh = xmalloc(sizeof *fresh);
    *fresh = (Watch){thread_id_of(object), thread_object_is_virtual(object)};
    pthread_mutex_lock(&watches.lock);
    Watch *const *node = tsearch(fresh, (void **)&watches.tree, compare_watches);
    if (!node)
        fatal("out of memory for the threads that agents watch");
    Watch *watch = *node;
    pthread_mutex_unlock(&watches.lock);
    if (watch != fresh)
        free(fresh);
    return watch;
}

void watch_end(Thread *t)
{
    Watch *watch = t->watch;
    if (likely(!watch))
        return;
    pthread_mutex_lock(&watches.lock);
    tdelete(watch, (void **)&watches.tree, compare_watches);
    pthread_mutex_unlock(&watches.lock);
    t->watch = NULL;
    if (watch->thrown)
        gc_weak_root_free(&t->mutator, watch->thrown);
    free(watch->choices.items);
    free(watch);
}

uint64_t watch_enabled(const Watch *watch, const Environment *environment)
{
    for (uint32_t i = 0; watch && i < watch->choices.count; i++)
        if (watch->choices.items[i].environment == environment)
            return watch->choices.items[i].events;
    return 0;
}

void watch_set_enabled(Watch *watch, const Environment *environment, uint64_t events, bool enabled)
{
    uint32_t i = 0;
    while (i < watch->choices.count && watch->choices.items[i].environment != environment)
        i++;
    if (i == watch->choices.count)
        VECTOR_PUSH(&watch->choices, (EventChoice){environment});
    EventChoice *own = &watch->choices.items[i];
    own->events = enabled ? own->events | events : own->events & ~events;
    watch->events = 0;
    VECTOR_EACH (choice, &watch->choices)
        watch->events |= choice->events;
}

static bool is_suspended(const Watch *watch, Ref object)
{
    return watch && watch->suspension != SUSPENSION_USUAL
               ? watch->suspension == SUSPENSION_ON
               : virtual_threads_are_suspended && thread_object_is_virtual(object);
}

bool watch_is_suspended(Ref object)
{
    return is_suspended(watch_find(object), object);
}

static void forget_suspension(const void *node, VISIT visit, JNI_UNUSED int depth)
{
    Watch *watch = *(Watch *const *)node;
    if ((visit == postorder || visit == leaf) && watch->is_virtual)
        watch->suspension = SUSPENSION_USUAL;
}

void watches_suspend_virtual(bool suspended)
{
    virtual_threads_are_suspended = suspended;
    pthread_mutex_lock(&watches.lock);
    twalk(watches.tree, forget_suspension);
    pthread_mutex_unlock(&watches.lock);
}

bool watch_follows(const Thread *thread)
{
    return events_enabled(thread) & FOLLOWED_EVENTS && jvmti_phase == JVMTI_PHASE_LIVE &&
           !thread_is_switching(thread);
}

/* A suspended carrier pauses only once it has put its virtual thread down. Without a debugger nothing tells
 * of that, so there it pauses at once. */
static Ref watched_object(const Thread *thread)
{
    if (!passes.debuggable)
        return thread->object;
    return thread->virtual_thread ?: thread_virtual_mount(thread) ? REF_NULL : thread->object;
}

void watch_refresh(Thread *thread)
{
    Ref object = watched_object(thread);
    thread->watch = object ? watch_find(object) : NULL;
    thread_set_detained(thread, object && is_suspended(thread->watch, object));
    if (watch_follows(thread))
        thread_alert(thread);
}

static void refresh(Thread *thread, JNI_UNUSED void *context)
{
    watch_refresh(thread);
}

void watches_refresh_all(void)
{
    threads_visit_stopped(refresh, NULL);
}
