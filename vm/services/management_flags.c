/* The options that HotSpotDiagnosticMXBean reports, under the names that libraries ask for. None can be
 * changed while the VM runs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/embedder.h"
#include "runtime/exception.h"
#include "runtime/jstring.h"
#include "runtime/options.h"
#include "runtime/tool_options.h"
#include "vm/jni/env.h"
#include "vm/services/management.h"

enum {
    FLAG_BOOLEAN = 1,
    FLAG_NUMBER = 3,
};

enum {
    ORIGIN_DEFAULT = 1,
    ORIGIN_OTHER = 99, /* The command line or the VM's own choice: the options do not record which. */
};

#define ATTRIBUTE_EXTERNAL 2U

/* 0 if it was left to the class library. */
static int64_t max_direct_bytes(void)
{
    const char *text = options_property("sun.nio.MaxDirectMemorySize");
    int64_t size_bytes = text ? strtoll(text, NULL, 10) : 0;
    return size_bytes > 0 ? size_bytes : 0;
}

/* X(name, type, origin, value) */
#define FLAGS(X)                                                                                      \
    X("DisableAttachMechanism", FLAG_BOOLEAN, ORIGIN_OTHER, tool_options.attach_disabled)             \
    X("DisableExplicitGC", FLAG_BOOLEAN, ORIGIN_OTHER, options.disable_explicit_gc)                   \
    X("HeapDumpOnOutOfMemoryError", FLAG_BOOLEAN, ORIGIN_OTHER, tool_options.dump_on_out_of_memory)   \
    X("ExitOnOutOfMemoryError", FLAG_BOOLEAN, ORIGIN_OTHER, options.exit_on_out_of_memory)            \
    X("InitialHeapSize", FLAG_NUMBER, ORIGIN_OTHER, options.min_heap_bytes)                           \
    X("MaxDirectMemorySize", FLAG_NUMBER, ORIGIN_OTHER, max_direct_bytes())                           \
    X("MaxHeapSize", FLAG_NUMBER, ORIGIN_OTHER, options.max_heap_bytes)                               \
    X("MaxJavaStackTraceDepth", FLAG_NUMBER, ORIGIN_OTHER, options.max_trace_depth)                   \
    X("MaxMetaspaceSize", FLAG_NUMBER, ORIGIN_OTHER, options.max_metaspace_bytes ?: SIZE_MAX)         \
    X("MinHeapSize", FLAG_NUMBER, ORIGIN_OTHER, options.min_heap_bytes)                               \
    X("ObjectAlignmentInBytes", FLAG_NUMBER, ORIGIN_DEFAULT, 8)                                       \
    X("ReduceSignalUsage", FLAG_BOOLEAN, ORIGIN_OTHER, options.reduce_signals)                        \
    X("ShowCodeDetailsInExceptionMessages", FLAG_BOOLEAN, ORIGIN_OTHER, options.helpful_npe_messages) \
    X("ThreadStackSize", FLAG_NUMBER, ORIGIN_OTHER, options.stack_bytes >> 10)                        \
    X("UseCompressedClassPointers", FLAG_BOOLEAN, ORIGIN_DEFAULT, true)                               \
    X("UseCompressedOops", FLAG_BOOLEAN, ORIGIN_DEFAULT, true)                                        \
    X("UseContainerSupport", FLAG_BOOLEAN, ORIGIN_OTHER, options.in_container)                        \
    X("UsePerfData", FLAG_BOOLEAN, ORIGIN_OTHER, tool_options.perf_data)

#define NAME(name, type, origin, value) name,
static const char *const names[] = {FLAGS(NAME)};

#define FLAG_COUNT ((jint)COUNT_OF(names))

static void print_flag(const char *name, int type, uint64_t value)
{
    AUTO_FREE char *text =
        type == FLAG_BOOLEAN ? xstrdup(value ? "true" : "false") : xasprintf("%" PRIu64, value);
    embedder_print(embedder_report_file(), "%9s %-40s = %-40s {product}\n",
                   type == FLAG_BOOLEAN ? "bool" : "size_t", name, text);
}

void management_print_flags(void)
{
    embedder_print(embedder_report_file(), "[Global flags]\n");
#define PRINT(name, type, origin, value) print_flag(name, type, (uint64_t)(value));
    FLAGS(PRINT)
}

jint management_flag_count(void)
{
    return FLAG_COUNT;
}

jobjectArray management_flag_names(JNIEnv *env)
{
    JNI_ENTER(env);
    return jni_local(t, string_array_new(t, names, FLAG_COUNT));
}

jint management_flag_find(const char *name)
{
    for (jint i = 0; i < FLAG_COUNT; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

static jint index_named(Ref name)
{
    AUTO_FREE char *text = name ? string_to_utf8(name) : NULL;
    return text ? management_flag_find(text) : -1;
}

/* Without its name. A boolean is the low byte of the number. */
static ManagedFlag flag_at(jint index)
{
#define DESCRIPTION(name, type, origin, value) \
    {NULL, {.j = (jlong)(value)}, type, origin, ATTRIBUTE_EXTERNAL},
    const ManagedFlag descriptions[] = {FLAGS(DESCRIPTION)};
    return descriptions[index];
}

char *management_flag_text(jint index)
{
    ManagedFlag flag = flag_at(index);
    return flag.type == FLAG_BOOLEAN ? xasprintf("-XX:%c%s", flag.value.j ? '+' : '-', names[index])
                                     : xasprintf("-XX:%s=%lld", names[index], (long long)flag.value.j);
}

static bool describe(Thread *t, jint index, ManagedFlag *flag)
{
    *flag = flag_at(index);
    flag->name = jni_local(t, string_from_utf8(t, names[index]));
    return flag->name != NULL;
}

jint management_flags(JNIEnv *env, jobjectArray wanted, ManagedFlag *flags, jint capacity)
{
    JNI_ENTER(env);
    jint count = wanted ? array_length(jni_ref(t, wanted)) : FLAG_COUNT;
    jint found = 0;
    for (jint i = 0; i < count && i < capacity; i++) {
        jint index = wanted ? index_named(array_get_ref(jni_ref(t, wanted), i)) : i;
        flags[i].name = NULL;
        if (index < 0)
            continue;
        if (!describe(t, index, &flags[i]))
            return 0;
        found++;
    }
    return found;
}
