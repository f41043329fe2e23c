/* What the GarbageCollectorMXBeans tell of cycles and of pauses: totals, the last one, and a notification of
 * each. A cycle's pauses are told of when it has ended, just before it. All cover the heap's pool alone. */
#include "gc/gc.h"
#include "gc/monitoring.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/threads/life_cycle.h"
#include "vm/inspect/collections.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/management/management.h"
#include "vm/management/memory_beans.h"
#include "vm/native/builtin.h"
#include "vm/native/env.h"
#include "vm/process/clock.h"

#define BUILDER "com/sun/management/internal/GcInfoBuilder"
#define INFO "com/sun/management/GcInfo"
#define USAGES "[Ljava/lang/management/MemoryUsage;"

/* A cycle, or one of its pauses. */
typedef struct {
    CollectorBean bean;
    uint64_t number, start_nanos, end_nanos;
    PoolUsage before, after;
    const GcCycle *cycle;
} Collection;

/* The first cycle that each bean is to tell of, or 0 while nobody listens to it. */
static _Atomic uint64_t first_notified[COLLECTOR_COUNT];
/* The cycle that the notifier began with, or 0 until it is started. */
static _Atomic uint64_t first_watched;

static Collection of_cycle(const GcCycle *cycle)
{
    return (Collection){COLLECTOR_CYCLES,
                        cycle->number,
                        cycle->start_nanos,
                        cycle->end_nanos,
                        management_heap_usage(cycle->used_before_bytes, cycle->committed_before_bytes),
                        management_heap_usage(cycle->used_after_bytes, cycle->committed_after_bytes),
                        cycle};
}

/* A pause frees nothing. Monitors know from ZGC to skip figures that are all 0, and would take any others for
 * what survived. The number is 0 if the pause has been forgotten. */
static Collection of_pause(const GcCycle *cycle, uint64_t number)
{
    GcPause pause = gc_pause_numbered(number);
    return (Collection){COLLECTOR_PAUSES, pause.number, pause.start_nanos, pause.end_nanos, .cycle = cycle};
}

jlong management_collection_count(JNIEnv *env, jobject bean)
{
    JNI_ENTER(env);
    GcStats stats = gc_stats();
    return (jlong)(management_collector_of(jni_ref(t, bean)) == COLLECTOR_PAUSES ? stats.pauses
                                                                                 : stats.cycles);
}

jlong management_collection_millis(JNIEnv *env, jobject bean)
{
    JNI_ENTER(env);
    GcStats stats = gc_stats();
    bool of_pauses = management_collector_of(jni_ref(t, bean)) == COLLECTOR_PAUSES;
    return (jlong)((of_pauses ? stats.pause_nanos : stats.cycle_nanos) / NANOS_PER_MILLI);
}

jint management_collection_attributes(__attribute__((unused)) JNIEnv *env,
                                      __attribute__((unused)) jobject bean, CollectionAttribute *attributes)
{
    attributes[0] = (CollectionAttribute){"Major", 'Z', "Whether old objects were collected too"};
    return COLLECTION_ATTRIBUTE_COUNT;
}

/* Passes on the failure to make `element`. */
static Ref array_of(Thread *t, const char *class_name, Ref element)
{
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, element);
    Ref array =
        element ? reflect_new_array(t, loader_load_boot_class(t, symbol_from(class_name)), 1) : REF_NULL;
    if (array)
        array_set_ref(t, array, 0, *kept);
    return array;
}

static Ref new_builder(Thread *t, CollectorBean bean)
{
    Method *constructor = KNOWN_METHOD(t, BUILDER, "<init>",
                                       "(Ljava/lang/management/GarbageCollectorMXBean;[Ljava/lang/String;)V");
    HANDLE_SCOPE(t);
    Handle collector = handle_new(t, constructor ? management_collector(t, bean) : REF_NULL);
    Handle pools =
        handle_new(t, *collector ? string_array_new(t, &(const char *){HEAP_POOL_NAME}, 1) : REF_NULL);
    Handle builder = handle_new(t, *pools ? object_new(t, constructor->holder) : REF_NULL);
    Value arguments[] = {{.ref = *builder}, {.ref = *collector}, {.ref = *pools}};
    return *builder && engine_invoke(t, constructor, arguments, NULL) ? *builder : REF_NULL;
}

static int64_t uptime_millis_at(uint64_t nanos)
{
    return ((int64_t)nanos - clock_start_nanos()) / NANOS_PER_MILLI;
}

static Ref new_info(Thread *t, const Collection *collection)
{
    Method *constructor =
        KNOWN_METHOD(t, INFO, "<init>", "(L" BUILDER ";JJJ" USAGES USAGES "[Ljava/lang/Object;)V");
    HANDLE_SCOPE(t);
    Handle builder = handle_new(t, constructor ? new_builder(t, collection->bean) : REF_NULL);
    if (!*builder)
        return REF_NULL;
    Handle before = handle_new(t, array_of(t, USAGES, management_new_usage(t, collection->before)));
    if (!*before)
        return REF_NULL;
    Handle after = handle_new(t, array_of(t, USAGES, management_new_usage(t, collection->after)));
    if (!*after)
        return REF_NULL;
    Handle attributes =
        handle_new(t, array_of(t, "[Ljava/lang/Object;",
                               box_new(t, TYPE_BOOLEAN, (Value){.i = collection->cycle->major})));
    Handle info = handle_new(t, *attributes ? object_new(t, constructor->holder) : REF_NULL);
    Value arguments[] = {{.ref = *info},
                         {.ref = *builder},
                         {.bits = collection->number},
                         {.j = uptime_millis_at(collection->start_nanos)},
                         {.j = uptime_millis_at(collection->end_nanos)},
                         {.ref = *before},
                         {.ref = *after},
                         {.ref = *attributes}};
    return *info && engine_invoke(t, constructor, arguments, NULL) ? *info : REF_NULL;
}

/* (GcInfoBuilder this, GarbageCollectorMXBean collector, ...). Null before the first collection. */
BUILTIN(last_info)
{
    CollectorBean bean = management_collector_of(args[1].ref);
    GcCycle cycle = gc_await_cycle(&t->mutator, gc_stats().cycles);
    Collection last =
        bean == COLLECTOR_PAUSES ? of_pause(&cycle, cycle.first_pause + cycle.pauses - 1) : of_cycle(&cycle);
    return reflect_return(t, result, last.number ? new_info(t, &last) : REF_NULL);
}

static bool notify(Thread *t, const Collection *collection)
{
    Method *send = KNOWN_METHOD(t, EXTENDED_COLLECTOR, "createGCNotification",
                                "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;L" INFO ";)V");
    bool is_pause = collection->bean == COLLECTOR_PAUSES;
    const char *words[] = {is_pause ? PAUSES_NAME : CYCLES_NAME,
                           is_pause ? "end of GC pause" : "end of GC cycle",
                           collection_cause_name(collection->cycle->cause)};
    HANDLE_SCOPE(t);
    Handle info = handle_new(t, send ? new_info(t, collection) : REF_NULL);
    Handle collector = handle_new(t, *info ? management_collector(t, collection->bean) : REF_NULL);
    Ref texts = *collector ? string_array_new(t, words, COUNT_OF(words)) : REF_NULL;
    return texts &&
           engine_invoke(t, send,
                         (Value[]){{.ref = *collector},
                                   {.j = clock_start_millis() + uptime_millis_at(collection->end_nanos)},
                                   {.ref = array_get_ref(texts, 0)},
                                   {.ref = array_get_ref(texts, 1)},
                                   {.ref = array_get_ref(texts, 2)},
                                   {.ref = *info}},
                         NULL);
}

/* A notification that fails, as in a full heap, is lost. The JDK has printed what a listener threw. */
static void notify_if_wanted(Thread *t, Collection collection)
{
    uint64_t first = atomic_load(&first_notified[collection.bean]);
    if (first && collection.cycle->number >= first && collection.number && !notify(t, &collection))
        exception_take(t);
}

static void run_notifier(Thread *t)
{
    for (uint64_t next = atomic_load(&first_watched);;) {
        GcCycle cycle = gc_await_cycle(&t->mutator, next);
        for (uint64_t i = 0; i < cycle.pauses; i++)
            notify_if_wanted(t, of_pause(&cycle, cycle.first_pause + i));
        notify_if_wanted(t, of_cycle(&cycle));
        management_check_thresholds(
            t, management_heap_usage(cycle.used_after_bytes, cycle.committed_after_bytes));
        next = cycle.number + 1;
    }
}

bool management_start_notifier(Thread *t)
{
    if (!atomic_compare_exchange_strong(&first_watched, &(uint64_t){0}, gc_stats().cycles + 1) ||
        thread_start_service(t, "Notification Thread", true, run_notifier))
        return true;
    atomic_store(&first_watched, 0);
    return false;
}

/* (this, GarbageCollectorMXBean collector, boolean enabled). Java holds that bean's lock. */
BUILTIN(set_notification_enabled)
{
    atomic_store(&first_notified[management_collector_of(args[1].ref)],
                 args[2].i ? gc_stats().cycles + 1 : 0);
    return management_start_notifier(t);
}

const BuiltinEntry collector_bean_builtins[] = {
    {BUILDER, "getLastGcInfo0", NULL, last_info},
    {EXTENDED_COLLECTOR, "setNotificationEnabled", NULL, set_notification_enabled},
    {0},
};
