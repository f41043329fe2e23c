#include "vm/jvmti/heap_events.h"

#include <stdlib.h>

#include "gc/gc.h"
#include "gc/monitoring.h"
#include "runtime/objects/allocation_samples.h"
#include "runtime/objects/exception.h"
#include "runtime/threads/life_cycle.h"
#include "vm/jvmti/events.h"
#include "vm/jvmti/tags.h"

#define DEFAULT_SAMPLING_BYTES (512 << 10)

/* Pauses */

static void post_pause(bool starting)
{
    jvmtiEvent event =
        starting ? JVMTI_EVENT_GARBAGE_COLLECTION_START : JVMTI_EVENT_GARBAGE_COLLECTION_FINISH;
    FOR_EACH_ENVIRONMENT (environment) {
        jvmtiEventGarbageCollectionStart callback = event_callback(environment, NULL, event);
        if (callback && jvmti_phase == JVMTI_PHASE_LIVE)
            callback(&environment->functions);
    }
}

/* Dead objects */

void heap_events_flush(Thread *t)
{
    FOR_EACH_ENVIRONMENT (environment) {
        TagList dead = tags_take_dead(t, environment);
        VECTOR_EACH (tag, &dead) {
            jvmtiEventObjectFree callback = event_callback(environment, NULL, JVMTI_EVENT_OBJECT_FREE);
            if (callback && jvmti_phase == JVMTI_PHASE_LIVE) {
                CALLING_AGENT(t);
                callback(&environment->functions, *tag);
            }
        }
        free(dead.items);
    }
}

static void report_deaths(Thread *t)
{
    for (;;) {
        uint64_t cycles = gc_stats().cycles;
        heap_events_flush(t);
        gc_await_cycle(&t->mutator, cycles + 1);
    }
}

/* If the thread cannot start, the next tag tries again. */
void heap_events_expect_tags(Thread *t, const Environment *environment)
{
    static _Atomic bool started;
    if (!environment->capabilities.can_generate_object_free_events || started ||
        atomic_exchange(&started, true))
        return;
    HANDLE_SCOPE(t);
    Handle pending = handle_new(t, exception_take(t));
    started = thread_start_service(t, "Weft object-free events", false, report_deaths);
    t->exception = *pending;
}

/* Samples */

static pthread_mutex_t sampling_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t sampling_bytes = DEFAULT_SAMPLING_BYTES;
static bool samples_some_thread; /* The event has been enabled for one. */

/* What the callback itself allocates is not reported. */
static void post_sample(Thread *t, Handle object, size_t size_bytes, size_t weight_bytes)
{
    (void)weight_bytes;
    static _Thread_local bool posting;
    if (posting || !event_is_wanted(t, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC))
        return;
    HANDLE_SCOPE(t);
    jobject lent = event_lend(t, *object), class = event_lend(t, object_class(*object)->mirror);
    posting = true;
    POST_EVENT(t, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, SampledObjectAlloc, lent, class, (jlong)size_bytes);
    posting = false;
}

static void update_sampling_locked(void)
{
    bool wanted = samples_some_thread;
    FOR_EACH_ENVIRONMENT (environment)
        wanted |= (environment->enabled_events & EVENT_BIT(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC)) != 0;
    allocation_samples_listen(ALLOCATION_FOR_AGENTS, wanted ? post_sample : NULL, sampling_bytes);
}

JVMTI_FUNCTION(SetHeapSamplingInterval, jint interval_bytes)
{
    JVMTI_NEEDS(can_generate_sampled_object_alloc_events);
    JVMTI_REQUIRE(interval_bytes >= 0, ILLEGAL_ARGUMENT);
    pthread_mutex_lock(&sampling_lock);
    sampling_bytes = (size_t)interval_bytes;
    update_sampling_locked();
    pthread_mutex_unlock(&sampling_lock);
    return JVMTI_ERROR_NONE;
}

void heap_events_note_change(jvmtiEvent event, bool for_one_thread)
{
    if (event == JVMTI_EVENT_GARBAGE_COLLECTION_START || event == JVMTI_EVENT_GARBAGE_COLLECTION_FINISH)
        gc_watch_pauses(post_pause);
    if (event != JVMTI_EVENT_SAMPLED_OBJECT_ALLOC)
        return;
    pthread_mutex_lock(&sampling_lock);
    samples_some_thread |= for_one_thread;
    update_sampling_locked();
    pthread_mutex_unlock(&sampling_lock);
}
