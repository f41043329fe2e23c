/* What GarbageCollectorMXBean tells of single collections: the last one, and a notification after each. They
 * cover the heap's pool alone. */
#include "gc/gc.h"
#include "runtime/exception.h"
#include "runtime/jstring.h"
#include "runtime/threads.h"
#include "vm/jni/env.h"
#include "vm/reflect/support.h"
#include "vm/services/builtins.h"
#include "vm/services/clock.h"
#include "vm/services/management.h"
#include "vm/services/management_memory.h"

#define BUILDER "com/sun/management/internal/GcInfoBuilder"
#define INFO "com/sun/management/GcInfo"
#define USAGES "[Ljava/lang/management/MemoryUsage;"

/* The first cycle to tell of, or 0 while nobody listens. */
static _Atomic uint64_t first_notified;
/* The cycle that the notifier began with, or 0 until it is started. */
static _Atomic uint64_t first_watched;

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

static Ref new_builder(Thread *t)
{
    Method *constructor = KNOWN_METHOD(t, BUILDER, "<init>",
                                       "(Ljava/lang/management/GarbageCollectorMXBean;[Ljava/lang/String;)V");
    HANDLE_SCOPE(t);
    Handle collector = handle_new(t, constructor ? management_collector(t) : REF_NULL);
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

static Ref new_info(Thread *t, const GcCycle *cycle)
{
    Method *constructor =
        KNOWN_METHOD(t, INFO, "<init>", "(L" BUILDER ";JJJ" USAGES USAGES "[Ljava/lang/Object;)V");
    HANDLE_SCOPE(t);
    Handle builder = handle_new(t, constructor ? new_builder(t) : REF_NULL);
    if (!*builder)
        return REF_NULL;
    Handle before = handle_new(
        t, array_of(t, USAGES,
                    management_new_heap_usage(t, cycle->used_before_bytes, cycle->committed_before_bytes)));
    if (!*before)
        return REF_NULL;
    Handle after = handle_new(
        t, array_of(t, USAGES,
                    management_new_heap_usage(t, cycle->used_after_bytes, cycle->committed_after_bytes)));
    if (!*after)
        return REF_NULL;
    Handle attributes = handle_new(
        t, array_of(t, "[Ljava/lang/Object;", box_new(t, TYPE_BOOLEAN, (Value){.i = cycle->major})));
    Handle info = handle_new(t, *attributes ? object_new(t, constructor->holder) : REF_NULL);
    Value arguments[] = {{.ref = *info},
                         {.ref = *builder},
                         {.bits = cycle->number},
                         {.j = uptime_millis_at(cycle->start_nanos)},
                         {.j = uptime_millis_at(cycle->end_nanos)},
                         {.ref = *before},
                         {.ref = *after},
                         {.ref = *attributes}};
    return *info && engine_invoke(t, constructor, arguments, NULL) ? *info : REF_NULL;
}

/* Null before the first collection. */
BUILTIN(last_info)
{
    GcCycle cycle = gc_await_cycle(&t->mutator, gc_stats().cycles);
    return reflect_return(t, result, cycle.number ? new_info(t, &cycle) : REF_NULL);
}

static bool notify(Thread *t, const GcCycle *cycle)
{
    Method *send = KNOWN_METHOD(t, EXTENDED_COLLECTOR, "createGCNotification",
                                "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;L" INFO ";)V");
    const char *words[] = {COLLECTOR_NAME, cycle->major ? "end of major GC" : "end of minor GC",
                           cycle->requested ? "Requested" : "Paced"};
    HANDLE_SCOPE(t);
    Handle info = handle_new(t, send ? new_info(t, cycle) : REF_NULL);
    Handle collector = handle_new(t, *info ? management_collector(t) : REF_NULL);
    Ref texts = *collector ? string_array_new(t, words, COUNT_OF(words)) : REF_NULL;
    return texts && engine_invoke(t, send,
                                  (Value[]){{.ref = *collector},
                                            {.j = clock_start_millis() + uptime_millis_at(cycle->end_nanos)},
                                            {.ref = array_get_ref(texts, 0)},
                                            {.ref = array_get_ref(texts, 1)},
                                            {.ref = array_get_ref(texts, 2)},
                                            {.ref = *info}},
                                  NULL);
}

/* A notification that fails, as in a full heap, is lost. The JDK has printed what a listener threw. */
static void run_notifier(Thread *t)
{
    for (uint64_t next = atomic_load(&first_watched);;) {
        GcCycle cycle = gc_await_cycle(&t->mutator, next);
        uint64_t first = atomic_load(&first_notified);
        if (first && cycle.number >= first && !notify(t, &cycle))
            exception_take(t);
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

/* (GarbageCollectorMXBean collector, boolean enabled). Java holds the lock of the one collector bean. */
BUILTIN(set_notification_enabled)
{
    atomic_store(&first_notified, args[2].i ? gc_stats().cycles + 1 : 0);
    return management_start_notifier(t);
}

const BuiltinEntry collection_builtins[] = {
    {BUILDER, "getLastGcInfo0", NULL, last_info},
    {EXTENDED_COLLECTOR, "setNotificationEnabled", NULL, set_notification_enabled},
    {0},
};
