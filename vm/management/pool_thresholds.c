/* The thresholds of the memory pools. The notifier compares them with the pools' use after each collection,
 * and tells the pool's sun.management.Sensor. */
#include "gc/gc.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "vm/management/management.h"
#include "vm/management/memory_beans.h"
#include "vm/native/env.h"

#define SENSOR "sun/management/Sensor"

/* libmanagement gives each threshold a high mark and a low one, which are always equal. */
enum {
    USAGE_HIGH = 901,
    COLLECTION_HIGH = 903,
};

typedef struct {
    RefSlot *_Atomic sensor;
    _Atomic uint64_t limit_bytes; /* 0 for none. */
    bool exceeded;                /* The notifier's. */
} Threshold;

static Threshold usage_thresholds[POOL_COUNT], collection_threshold;

static Threshold *threshold_of(Thread *t, jobject pool, jint kind)
{
    return kind == USAGE_HIGH        ? &usage_thresholds[management_pool_number(t, pool)]
           : kind == COLLECTION_HIGH ? &collection_threshold
                                     : NULL;
}

/* Java does this once for a threshold, before it sets it. */
void management_set_pool_sensor(JNIEnv *env, jobject pool, jint kind, jobject sensor)
{
    JNI_ENTER(env);
    Threshold *threshold = threshold_of(t, pool, kind);
    if (threshold && management_start_notifier(t))
        threshold->sensor = gc_root_new(&t->mutator, jni_ref(t, sensor));
}

jlong management_set_pool_threshold(JNIEnv *env, jobject pool, jint kind, jlong limit_bytes)
{
    JNI_ENTER(env);
    Threshold *threshold = threshold_of(t, pool, kind);
    return threshold ? (jlong)atomic_exchange(&threshold->limit_bytes, (uint64_t)limit_bytes) : 0;
}

static bool trigger(Thread *t, const Threshold *threshold, PoolUsage usage)
{
    Method *method = KNOWN_METHOD(t, SENSOR, "trigger", "(ILjava/lang/management/MemoryUsage;)V");
    Ref figures = method ? management_new_usage(t, usage) : REF_NULL;
    return figures &&
           engine_invoke(t, method,
                         (Value[]){{.ref = gc_load(threshold->sensor)}, {.i = 1}, {.ref = figures}}, NULL);
}

static bool clear(Thread *t, const Threshold *threshold)
{
    Method *method = KNOWN_METHOD(t, SENSOR, "clear", "()V");
    return method && engine_invoke(t, method, &(Value){.ref = gc_load(threshold->sensor)}, NULL);
}

/* If the sensor cannot be told, as in a full heap, the next collection tries again. */
static void compare(Thread *t, Threshold *threshold, PoolUsage usage, bool repeats)
{
    uint64_t limit_bytes = threshold->limit_bytes;
    bool exceeded = limit_bytes && usage.used_bytes >= limit_bytes;
    if (!threshold->sensor || (exceeded == threshold->exceeded && !(exceeded && repeats)))
        return;
    if (exceeded ? trigger(t, threshold, usage) : clear(t, threshold))
        threshold->exceeded = exceeded;
    else
        exception_take(t);
}

void management_check_thresholds(Thread *t, PoolUsage collected)
{
    compare(t, &collection_threshold, collected, true);
    for (unsigned pool = 0; pool < POOL_COUNT; pool++)
        compare(t, &usage_thresholds[pool], management_usage_of(pool, false), false);
}
