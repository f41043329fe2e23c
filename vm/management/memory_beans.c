/* The beans of the memory pools and their managers. The collector manages the heap, and the method area its
 * two parts. */
#include "vm/management/memory_beans.h"

#include <assert.h>

#include "gc/gc.h"
#include "loader/load/by_name.h"
#include "runtime/objects/jstring.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/management/management.h"
#include "vm/native/env.h"

#define HELPER "sun/management/ManagementFactoryHelper"
#define COLLECTOR_FACTORY \
    "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"

#define UNSUPPORTED_THRESHOLD (-1)

typedef enum {
    POOL_HEAP,
    POOL_CLASSES,
    POOL_CODE,
    MANAGER_CYCLES,
    MANAGER_PAUSES,
    MANAGER_METHOD_AREA,
    BEAN_COUNT,
} Bean;

static const char *const names[BEAN_COUNT] = {HEAP_POOL_NAME, "Metaspace", "Weft Threaded Code",
                                              CYCLES_NAME,    PAUSES_NAME, "Weft Method Area"};
static RefSlot *_Atomic beans[BEAN_COUNT]; /* Null until asked for. */

/* The collector's richer bean is in the module jdk.management, which a program may run without. */
static Method *factory_of(Thread *t, Bean bean)
{
    if (bean < MANAGER_CYCLES)
        return KNOWN_METHOD(t, HELPER, "createMemoryPool",
                            "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;");
    if (bean == MANAGER_METHOD_AREA)
        return KNOWN_METHOD(t, HELPER, "createMemoryManager",
                            "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;");
    Class *extended;
    if (!loader_try_boot(t, EXTENDED_COLLECTOR, &extended))
        return NULL;
    return extended ? KNOWN_METHOD(t, EXTENDED_COLLECTOR, "createGarbageCollector", COLLECTOR_FACTORY)
                    : KNOWN_METHOD(t, HELPER, "createGarbageCollector", COLLECTOR_FACTORY);
}

/* Each factory takes the name first. A pool's then takes whether it is in the heap and its two
 * thresholds, and the collector's a null. */
static Ref new_bean(Thread *t, Bean bean)
{
    Method *create = factory_of(t, bean);
    Ref name = create ? string_from_utf8(t, names[bean]) : REF_NULL;
    Value arguments[] = {{.ref = name},
                         {.bits = bean == POOL_HEAP},
                         {.j = 0},
                         {.j = bean == POOL_HEAP ? 0 : UNSUPPORTED_THRESHOLD}};
    Value made;
    return name && engine_invoke(t, create, arguments, &made) ? made.ref : REF_NULL;
}

/* If threads race to make the bean, all get the first. */
static Ref bean_object(Thread *t, Bean bean)
{
    if (!atomic_load(&beans[bean])) {
        Ref made = new_bean(t, bean);
        if (!made)
            return REF_NULL;
        RefSlot *root = gc_root_new(&t->mutator, made);
        RefSlot *absent = NULL;
        if (!atomic_compare_exchange_strong(&beans[bean], &absent, root))
            gc_root_free(&t->mutator, root);
    }
    return gc_load(atomic_load(&beans[bean]));
}

Ref management_collector(Thread *t, CollectorBean which)
{
    return bean_object(t, which == COLLECTOR_PAUSES ? MANAGER_PAUSES : MANAGER_CYCLES);
}

CollectorBean management_collector_of(Ref bean)
{
    RefSlot *pauses = atomic_load(&beans[MANAGER_PAUSES]);
    return pauses && gc_load(pauses) == bean ? COLLECTOR_PAUSES : COLLECTOR_CYCLES;
}

/* BEAN_COUNT for null. */
static Bean bean_of(Thread *t, jobject object)
{
    Bean bean = 0;
    for (; bean < BEAN_COUNT; bean++) {
        RefSlot *root = atomic_load(&beans[bean]);
        if (root && gc_load(root) == jni_ref(t, object))
            break;
    }
    return bean;
}

static Ref bean_array(Thread *t, Class *array_class, Bean first, Bean last)
{
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, reflect_new_array(t, array_class, last - first + 1));
    for (Bean bean = first; *array && bean <= last; bean++)
        if (!reflect_store_element(t, array, (int32_t)(bean - first), bean_object(t, bean)))
            return REF_NULL;
    return *array;
}

jobjectArray management_memory_pools(JNIEnv *env, jobject manager)
{
    JNI_ENTER(env);
    Bean of = bean_of(t, manager);
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/management/MemoryPoolMXBean;");
    return jni_local(t, bean_array(t, array_class, of == MANAGER_METHOD_AREA ? POOL_CLASSES : POOL_HEAP,
                                   of == MANAGER_CYCLES || of == MANAGER_PAUSES ? POOL_HEAP : POOL_CODE));
}

jobjectArray management_memory_managers(JNIEnv *env, jobject pool)
{
    JNI_ENTER(env);
    Bean of = bean_of(t, pool);
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/management/MemoryManagerMXBean;");
    return jni_local(t, bean_array(t, array_class,
                                   pool && of != POOL_HEAP ? MANAGER_METHOD_AREA : MANAGER_CYCLES,
                                   of == POOL_HEAP ? MANAGER_PAUSES : MANAGER_METHOD_AREA));
}

static_assert(POOL_COUNT == MANAGER_CYCLES, "the pools come first");

unsigned management_pool_number(Thread *t, jobject pool)
{
    return bean_of(t, pool);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* MemoryUsage insists that no more is used than is committed, and at a peak that much was. */
PoolUsage management_heap_usage(size_t used_bytes, size_t committed_bytes)
{
    size_t max_bytes = gc_stats().max_bytes;
    size_t committed =
        smaller(larger(larger(committed_bytes, used_bytes), options.min_heap_bytes), max_bytes);
    return (PoolUsage){options.min_heap_bytes, smaller(used_bytes, committed), committed, max_bytes};
}

PoolUsage management_usage_of(unsigned pool, bool peak)
{
    if (pool != POOL_HEAP) {
        MethodAreaUsage area = method_area_usage(pool == POOL_CODE);
        size_t used = peak ? area.peak_used_bytes : area.used_bytes;
        size_t max = pool == POOL_CODE ? area.max_bytes : options.max_metaspace_bytes ?: area.max_bytes;
        /* The JDK's own classes may pass the limit, and MemoryUsage takes no figure above `max`. */
        return (PoolUsage){0, smaller(used, max), smaller(larger(area.committed_bytes, used), max), max};
    }
    GcStats heap = gc_stats();
    size_t used = peak ? larger(heap.highest_used_bytes, heap.used_bytes) : heap.used_bytes;
    return management_heap_usage(used, heap.committed_bytes);
}

Ref management_new_usage(Thread *t, PoolUsage usage)
{
    Method *constructor = KNOWN_METHOD(t, "java/lang/management/MemoryUsage", "<init>", "(JJJJ)V");
    if (!constructor)
        return REF_NULL;
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_new(t, constructor->holder));
    Value arguments[] = {{.ref = *object},
                         {.bits = usage.initial_bytes},
                         {.bits = usage.used_bytes},
                         {.bits = usage.committed_bytes},
                         {.bits = usage.max_bytes}};
    return *object && engine_invoke(t, constructor, arguments, NULL) ? *object : REF_NULL;
}

static Ref new_heap_usage(Thread *t, size_t used_bytes, size_t committed_bytes)
{
    return management_new_usage(t, management_heap_usage(used_bytes, committed_bytes));
}

jobject management_pool_collection_usage(JNIEnv *env, jobject pool)
{
    JNI_ENTER(env);
    if (bean_of(t, pool) != POOL_HEAP)
        return NULL;
    GcCycle last = gc_await_cycle(&t->mutator, gc_stats().cycles);
    return jni_local(t, new_heap_usage(t, last.used_after_bytes, last.committed_after_bytes));
}

jobject management_pool_usage(JNIEnv *env, jobject pool)
{
    JNI_ENTER(env);
    return jni_local(t, management_new_usage(t, management_usage_of(bean_of(t, pool), false)));
}

jobject management_pool_peak_usage(JNIEnv *env, jobject pool)
{
    JNI_ENTER(env);
    return jni_local(t, management_new_usage(t, management_usage_of(bean_of(t, pool), true)));
}

void management_reset_pool_peak(JNIEnv *env, jobject pool)
{
    JNI_ENTER(env);
    Bean bean = bean_of(t, pool);
    if (bean == POOL_HEAP)
        gc_reset_highest_use();
    else
        method_area_reset_peak(bean == POOL_CODE);
}

jobject management_memory_usage(JNIEnv *env, jboolean heap)
{
    JNI_ENTER(env);
    PoolUsage usage = management_usage_of(heap ? POOL_HEAP : POOL_CLASSES, false);
    if (!heap) {
        PoolUsage code = management_usage_of(POOL_CODE, false);
        usage.used_bytes += code.used_bytes;
        usage.committed_bytes += code.committed_bytes;
        usage.max_bytes += code.max_bytes;
    }
    return jni_local(t, management_new_usage(t, usage));
}
