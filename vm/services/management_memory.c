/* The beans of the heap and its collector. */
#include "gc/gc.h"
#include "loader/loader.h"
#include "runtime/jstring.h"
#include "runtime/known.h"
#include "runtime/options.h"
#include "vm/jni/env.h"
#include "vm/services/management.h"

#define HELPER "sun/management/ManagementFactoryHelper"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define COLLECTOR_FACTORY \
    "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"

#define UNSUPPORTED_THRESHOLD (-1)

static Ref new_pool(Thread *t)
{
    Method *create = KNOWN_METHOD(t, HELPER, "createMemoryPool",
                                  "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;");
    Ref name = create ? string_from_utf8(t, "Weft Heap") : REF_NULL;
    Value arguments[] = {
        {.ref = name}, {.i = true}, {.j = UNSUPPORTED_THRESHOLD}, {.j = UNSUPPORTED_THRESHOLD}};
    Value pool;
    return name && engine_invoke(t, create, arguments, &pool) ? pool.ref : REF_NULL;
}

/* The richer bean is in the module jdk.management, which a program may run without. */
static Ref new_collector(Thread *t)
{
    Class *extended;
    if (!loader_try_boot(t, EXTENDED_COLLECTOR, &extended))
        return REF_NULL;
    Method *create = extended
                         ? KNOWN_METHOD(t, EXTENDED_COLLECTOR, "createGarbageCollector", COLLECTOR_FACTORY)
                         : KNOWN_METHOD(t, HELPER, "createGarbageCollector", COLLECTOR_FACTORY);
    Ref name = create ? string_from_utf8(t, "Weft Collector") : REF_NULL;
    Value collector;
    return name && engine_invoke(t, create, (Value[]){{.ref = name}, {.ref = REF_NULL}}, &collector)
               ? collector.ref
               : REF_NULL;
}

/* A new array that holds the one bean. If threads race to make the bean, all get the first. */
static Ref bean_array(Thread *t, Class *array_class, RefSlot *_Atomic *bean, Ref (*create)(Thread *))
{
    if (!array_class)
        return REF_NULL;
    if (!atomic_load(bean)) {
        Ref made = create(t);
        if (!made)
            return REF_NULL;
        RefSlot *root = gc_root_new(&t->mutator, made);
        RefSlot *absent = NULL;
        if (!atomic_compare_exchange_strong(bean, &absent, root))
            gc_root_free(&t->mutator, root);
    }
    Ref array = array_new(t, array_class, 1);
    if (array)
        array_set_ref(t, array, 0, gc_load(atomic_load(bean)));
    return array;
}

jobjectArray management_memory_pools(JNIEnv *env)
{
    static RefSlot *_Atomic pool;
    JNI_ENTER(env);
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/management/MemoryPoolMXBean;");
    return jni_local(t, bean_array(t, array_class, &pool, new_pool));
}

jobjectArray management_memory_managers(JNIEnv *env)
{
    static RefSlot *_Atomic collector;
    JNI_ENTER(env);
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/management/MemoryManagerMXBean;");
    return jni_local(t, bean_array(t, array_class, &collector, new_collector));
}

static Ref new_heap_usage(Thread *t)
{
    Method *constructor = KNOWN_METHOD(t, "java/lang/management/MemoryUsage", "<init>", "(JJJJ)V");
    if (!constructor)
        return REF_NULL;
    HANDLE_SCOPE(t);
    Handle usage = handle_new(t, object_new(t, constructor->holder));
    /* The figures are read while the heap changes, and the constructor insists on their order. */
    GcStats stats = gc_stats();
    size_t committed = stats.committed_bytes < stats.max_bytes ? stats.committed_bytes : stats.max_bytes;
    size_t used = stats.used_bytes < committed ? stats.used_bytes : committed;
    Value arguments[] = {{.ref = *usage},
                         {.bits = options.min_heap_bytes},
                         {.bits = used},
                         {.bits = committed},
                         {.bits = stats.max_bytes}};
    return *usage && engine_invoke(t, constructor, arguments, NULL) ? *usage : REF_NULL;
}

jobject management_heap_usage(JNIEnv *env)
{
    JNI_ENTER(env);
    return jni_local(t, new_heap_usage(t));
}
