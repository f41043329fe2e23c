#include "vm/recorder/program_events.h"

#include "gc/gc.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/allocation_samples.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread_events.h"
#include "vm/inspect/sampler.h"
#include "vm/process/clock.h"
#include "vm/recorder/chunk.h"
#include "vm/recorder/constants.h"

#define SHORTEST_PERIOD_NANOS NANOS_PER_MILLI
/* The pace that is assumed until one has been seen. */
#define FIRST_BYTES_PER_SECOND 1e8
#define LEAST_INTERVAL_BYTES ((size_t)32 << 10)
#define MOST_INTERVAL_BYTES ((size_t)1 << 30)
#define BURST_FACTOR 4
/* The pace of allocation is averaged over about this long. */
#define PACE_NANOS NANOS_PER_SECOND

/* Under the chunk's lock. */
static Settings settings;
static int64_t unsampled_nanos; /* CPU time that has not made a whole period yet. */

/* By type. Most waits are short, and must not take the lock. */
static _Atomic int64_t thresholds_nanos[JFR_TYPE_END];

/* The mean distance between allocation samples, and how many more may come before that is too short. */
static _Atomic size_t interval_bytes;
static _Atomic int64_t samples_allowed;

static struct {
    _Atomic int64_t per_second; /* 0 while there are no samples. */
    int64_t at_nanos;
    uint64_t allocated_bytes;
    double bytes_per_second;
} pace;

static int64_t stack_for(JfrType type, const Thread *thread)
{
    return settings.events[type].with_stack ? constant_of_stack(thread) : 0;
}

static int64_t sample_period_nanos(const Settings *wanted)
{
    int64_t nanos = wanted->events[JFR_EXECUTION_SAMPLE].period_nanos;
    return nanos > SHORTEST_PERIOD_NANOS ? nanos : SHORTEST_PERIOD_NANOS;
}

/* Readers count samples, so there is one for each period of CPU time, however that is reported: a long native
 * call comes in one piece, and a thread's first sample early. */
static void take_cpu_sample(const Thread *thread, int64_t nanos)
{
    StackWalk walk = stack_walk_begin(thread);
    if (!thread->object || !stack_walk_next(&walk) || !chunk_lock())
        return;
    JfrType type = walk.method->access & ACC_NATIVE ? JFR_NATIVE_SAMPLE : JFR_EXECUTION_SAMPLE;
    int64_t period_nanos = sample_period_nanos(&settings), count = (unsampled_nanos + nanos) / period_nanos;
    unsampled_nanos = (unsampled_nanos + nanos) % period_nanos;
    if (count && settings.events[type].enabled) {
        int64_t now = clock_uptime_nanos(), sampled = constant_of_thread(thread),
                stack = constant_of_stack(thread);
        int64_t state = chunk_text(JFR_THREAD_STATE, "STATE_RUNNABLE");
        for (int64_t spacing_nanos = nanos / count; count-- > 0;) {
            int64_t ticks = now - count * spacing_nanos;
            chunk_add_event(type, JFR_VALUES({ticks > 0 ? ticks : 0}, {sampled}, {stack}, {state}));
        }
    }
    chunk_unlock();
}

/* Several times what is wanted between two adjustments. */
static int64_t burst_samples(void)
{
    return 1 + pace.per_second / 4;
}

static void take_allocation_sample(Thread *t, Handle object, __attribute__((unused)) size_t size_bytes,
                                   size_t weight_bytes)
{
    /* A burst of allocation does not wait for the next adjustment. */
    if (--samples_allowed == 0 && interval_bytes < MOST_INTERVAL_BYTES) {
        samples_allowed = burst_samples();
        interval_bytes *= BURST_FACTOR;
        allocation_samples_space(ALLOCATION_FOR_RECORDINGS, interval_bytes);
    }
    if (!t->object || !chunk_lock())
        return;
    chunk_add_event(JFR_ALLOCATION_SAMPLE,
                    JFR_VALUES({clock_uptime_nanos()}, {constant_of_thread(t)},
                               {stack_for(JFR_ALLOCATION_SAMPLE, t)},
                               {constant_of_class(object_class(*object))}, {(int64_t)weight_bytes}));
    chunk_unlock();
}

static void add_wait(Thread *t, JfrType type, const ThreadEvent *event, int64_t nanos)
{
    Ref object = type == JFR_PARK ? object_get_ref(t->object, KNOWN_OFFSET("java/lang/Thread", "parkBlocker"))
                                  : event->monitor;
    /* Objects move, so the hash stands for the address by which readers tell locks apart. */
    JfrValue identity = {object ? object_identity_hash(t, object) : 0};
    JfrValue class = {constant_of_class(object ? object_class(object) : NULL)};
    JfrValue start = {event->start_nanos - clock_start_nanos()}, duration = {nanos};
    JfrValue thread = {constant_of_thread(t)}, stack = {stack_for(type, t)}, unknown_thread = {0};
    if (type == JFR_MONITOR_ENTER)
        chunk_add_event(type, JFR_VALUES(start, duration, thread, stack, class, unknown_thread, identity));
    else if (type == JFR_MONITOR_WAIT)
        chunk_add_event(type,
                        JFR_VALUES(start, duration, thread, stack, class, unknown_thread,
                                   {event->limit_nanos / NANOS_PER_MILLI}, {event->timed_out}, identity));
    else if (type == JFR_PARK)
        chunk_add_event(type, JFR_VALUES(start, duration, thread, stack, class,
                                         {event->limit_nanos ?: JFR_NO_VALUE},
                                         {event->until_millis ?: JFR_NO_VALUE}, identity));
    else
        chunk_add_event(type, JFR_VALUES(start, duration, thread, stack, {event->limit_nanos}));
}

static void hear_thread(Thread *t, const ThreadEvent *event)
{
    static const JfrType types[] = {
        [THREAD_STARTED] = JFR_THREAD_START,  [THREAD_ENDING] = JFR_THREAD_END,
        [THREAD_ENTERED] = JFR_MONITOR_ENTER, [THREAD_WAITED] = JFR_MONITOR_WAIT,
        [THREAD_PARKED] = JFR_PARK,           [THREAD_SLEPT] = JFR_SLEEP,
    };
    JfrType type = types[event->kind];
    int64_t nanos = monotonic_nanos() - event->start_nanos;
    if (nanos < thresholds_nanos[type] || !t->object || !chunk_lock())
        return;
    if (type == JFR_THREAD_START || type == JFR_THREAD_END) {
        JfrValue now = {clock_uptime_nanos()}, thread = {constant_of_thread(t)};
        if (type == JFR_THREAD_START)
            chunk_add_event(type, JFR_VALUES(now, thread, {0}, thread, {0}));
        else
            chunk_add_event(type, JFR_VALUES(now, thread, thread));
    } else {
        add_wait(t, type, event, nanos);
    }
    chunk_unlock();
}

static void space_allocation_samples(void)
{
    size_t size_bytes = pace.per_second ? (size_t)(pace.bytes_per_second / (double)pace.per_second) : 0;
    interval_bytes = size_bytes > LEAST_INTERVAL_BYTES ? size_bytes : LEAST_INTERVAL_BYTES;
    samples_allowed = burst_samples();
    allocation_samples_listen(ALLOCATION_FOR_RECORDINGS, pace.per_second ? take_allocation_sample : NULL,
                              interval_bytes);
}

void program_events_adjust(void)
{
    int64_t now_nanos = monotonic_nanos(), nanos = now_nanos - pace.at_nanos;
    uint64_t allocated_bytes = gc_stats().allocated_bytes;
    if (nanos < NANOS_PER_MILLI)
        return;
    /* A rise is followed at once, since too many samples cost time. */
    double latest = (double)(allocated_bytes - pace.allocated_bytes) * NANOS_PER_SECOND / (double)nanos;
    double share = latest > 2 * pace.bytes_per_second ? 1 : (double)nanos / (double)(nanos + PACE_NANOS);
    pace.bytes_per_second += share * (latest - pace.bytes_per_second);
    pace.at_nanos = now_nanos;
    pace.allocated_bytes = allocated_bytes;
    space_allocation_samples();
}

static void configure_allocation(const EventSettings *wanted)
{
    int64_t per_second = wanted->enabled ? wanted->per_second : 0;
    if (!pace.per_second) {
        pace.at_nanos = monotonic_nanos();
        pace.allocated_bytes = gc_stats().allocated_bytes;
        pace.bytes_per_second = FIRST_BYTES_PER_SECOND;
    }
    pace.per_second = per_second;
    space_allocation_samples();
}

void program_events_configure(const Settings *wanted, Buffer *report)
{
    if (chunk_lock_to_describe()) {
        settings = *wanted;
        unsampled_nanos %= sample_period_nanos(wanted);
        chunk_unlock();
    }
    bool hears_threads = false;
    for (JfrType type = JFR_FIRST_EVENT; type < JFR_TYPE_END; type++) {
        thresholds_nanos[type] =
            wanted->events[type].enabled ? wanted->events[type].threshold_nanos : FOREVER;
        hears_threads |= wanted->events[type].enabled;
    }
    thread_listener = hears_threads ? hear_thread : NULL;
    configure_allocation(&wanted->events[JFR_ALLOCATION_SAMPLE]);
    if (!wanted->events[JFR_EXECUTION_SAMPLE].enabled && !wanted->events[JFR_NATIVE_SAMPLE].enabled)
        sampler_stop(SAMPLER_FOR_RECORDINGS);
    else if (sampler_has_rival())
        buffer_printf(report,
                      "There will be no execution samples, since the program handles SIGPROF itself\n");
    else
        sampler_start(SAMPLER_FOR_RECORDINGS, take_cpu_sample, sample_period_nanos(wanted));
}
