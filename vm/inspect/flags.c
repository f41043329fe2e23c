#include "vm/inspect/flags.h"

#include <assert.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "gc/ref.h"
#include "runtime/base/embedder.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"

#define FLAG_COUNT 64
#define SMALLEST_BOX_CACHE 128

/* The flags that flag_set has changed, by index. */
static _Atomic bool managed[FLAG_COUNT];

static int64_t number_in_property(const char *key, int64_t otherwise)
{
    const char *text = options_property(key);
    int64_t number = text ? strtoll(text, NULL, 10) : 0;
    return number > 0 ? number : otherwise;
}

static bool is_given(const char *name, const char *synonym)
{
    for (uint32_t i = 0; i < options.arguments.count; i++) {
        const char *option = options.arguments.items[i], *flag = text_after(option, "-XX:");
        const char *rest = flag ? text_after(flag + (*flag == '+' || *flag == '-'), name) : NULL;
        if ((rest && (!*rest || *rest == '=')) || (synonym && text_after(option, synonym)))
            return true;
    }
    return false;
}

#define BOOLEAN(name, value, ...)                            \
    {                                                        \
        name, FLAG_BOOLEAN, {.number = (value)}, __VA_ARGS__ \
    }
#define INTEGER(name, value, ...)                                     \
    {                                                                 \
        name, FLAG_INTEGER, {.number = (int64_t)(value)}, __VA_ARGS__ \
    }
#define SIZE(name, value, ...)                                     \
    {                                                              \
        name, FLAG_SIZE, {.number = (int64_t)(value)}, __VA_ARGS__ \
    }
#define REAL(name, value, ...)                          \
    {                                                   \
        name, FLAG_REAL, {.real = (value)}, __VA_ARGS__ \
    }
#define TEXT(name, value, ...)                                \
    {                                                         \
        name, FLAG_TEXT, {.text = (value) ?: ""}, __VA_ARGS__ \
    }
#define FIXED .is_fixed = true

/* Besides those that Weft obeys, these are the flags that others look for. Estimators of objects' sizes read
 * the layout. Launchers read which collector runs, and Elasticsearch's wants G1's settings even when that is
 * off: they have the values that HotSpot shows then. */
static Flag read_flag(unsigned index)
{
    const Flag flags[] = {
        INTEGER("ActiveProcessorCount", options.processors_given ? (int64_t)options.processors : -1),
        BOOLEAN("AlwaysPreTouch", false, FIXED),
        INTEGER("AutoBoxCacheMax",
                number_in_property("java.lang.Integer.IntegerCache.high", SMALLEST_BOX_CACHE)),
        BOOLEAN("BytecodeVerificationLocal", options.verify == VERIFY_ALL, .synonym = "-Xverify"),
        BOOLEAN("BytecodeVerificationRemote", options.verify != VERIFY_NONE, .synonym = "-Xverify"),
        BOOLEAN("CheckJNICalls", options.check_jni, .synonym = "-Xcheck:jni"),
        BOOLEAN("ClassUnloading", options.unload_classes, .synonym = "-Xnoclassgc"),
        BOOLEAN("CompactStrings", true, FIXED),
        BOOLEAN("CrashOnOutOfMemoryError", options.crash_on_out_of_memory),
        BOOLEAN("CreateCoredumpOnCrash", options.dump_core),
        BOOLEAN("DisableAttachMechanism", tool_options.attach_disabled),
        BOOLEAN("DisableExplicitGC", options.disable_explicit_gc),
        BOOLEAN("EnableDynamicAgentLoading", tool_options.dynamic_agents),
        TEXT("ErrorFile", options.error_file),
        BOOLEAN("ExitOnOutOfMemoryError", options.exit_on_out_of_memory),
        BOOLEAN("ExplicitGCInvokesConcurrent", true, FIXED),
        BOOLEAN("FlightRecorder", tool_options.recordings.count > 0, FIXED),
        SIZE("G1HeapRegionSize", 0, FIXED),
        INTEGER("G1ReservePercent", 10, FIXED),
        INTEGER("HeapDumpGzipLevel", tool_options.dump_gzip_level, .setting = &tool_options.dump_gzip_level),
        BOOLEAN("HeapDumpOnOutOfMemoryError", tool_options.dump_on_out_of_memory,
                .setting = &tool_options.dump_on_out_of_memory),
        TEXT("HeapDumpPath", tool_options.dump_path, .setting = (void *)&tool_options.dump_path),
        SIZE("InitialHeapSize", options.min_heap_bytes, .origin = FLAG_ERGONOMIC, .synonym = "-Xms"),
        REAL("InitialRAMPercentage", options.min_heap_percent),
        INTEGER("InitiatingHeapOccupancyPercent", 45, FIXED),
        SIZE("MaxDirectMemorySize", number_in_property("sun.nio.MaxDirectMemorySize", 0)),
        BOOLEAN("MaxFDLimit", options.raise_file_limit),
        SIZE("MaxHeapSize", options.max_heap_bytes, .origin = FLAG_ERGONOMIC, .synonym = "-Xmx"),
        INTEGER("MaxJavaStackTraceDepth", options.max_trace_depth),
        SIZE("MaxMetaspaceSize", options.max_metaspace_bytes ?: SIZE_MAX),
        REAL("MaxRAMPercentage", options.max_heap_percent),
        SIZE("MinHeapSize", options.min_heap_bytes, .origin = FLAG_ERGONOMIC, .synonym = "-Xms"),
        REAL("MinRAMPercentage", options.small_heap_percent),
        TEXT("NativeMemoryTracking", tool_options.memory_summary ? "summary" : (const char *){"off"}),
        INTEGER("ObjectAlignmentInBytes", 8, FIXED),
        BOOLEAN("OmitStackTraceInFastThrow", false, FIXED),
        TEXT("OnError", options.on_error.given),
        TEXT("OnOutOfMemoryError", options.on_out_of_memory.given),
        BOOLEAN("PerfDisableSharedMem", tool_options.perf_data_private),
        BOOLEAN("PrintClassHistogram", tool_options.histogram_on_quit,
                .setting = &tool_options.histogram_on_quit),
        BOOLEAN("PrintConcurrentLocks", tool_options.locks_on_quit, .setting = &tool_options.locks_on_quit),
        BOOLEAN("ReduceSignalUsage", options.reduce_signals, .synonym = "-Xrs"),
        BOOLEAN("ShowCodeDetailsInExceptionMessages", options.helpful_npe_messages,
                .setting = &options.helpful_npe_messages),
        BOOLEAN("StackTraceInThrowable", true, FIXED),
        BOOLEAN("StartAttachListener", tool_options.attach_at_start),
        INTEGER("ThreadStackSize", options.stack_bytes >> 10, .synonym = "-Xss"),
        BOOLEAN("TieredCompilation", false, FIXED),
        INTEGER("TieredStopAtLevel", 0, FIXED),
        BOOLEAN("UseBiasedLocking", false, FIXED),
        BOOLEAN("UseCompactObjectHeaders", sizeof(ObjectHeader) == 8, FIXED),
        BOOLEAN("UseCompiler", false, FIXED),
        BOOLEAN("UseCompressedClassPointers", true, FIXED),
        BOOLEAN("UseCompressedOops", sizeof(Ref) == 4, FIXED),
        BOOLEAN("UseContainerSupport", options.in_container),
        BOOLEAN("UseG1GC", false, FIXED),
        BOOLEAN("UseJVMCICompiler", false, FIXED),
        BOOLEAN("UseLargePages", false, FIXED),
        BOOLEAN("UseNUMA", false, FIXED),
        BOOLEAN("UseParallelGC", false, FIXED),
        BOOLEAN("UsePerfData", tool_options.perf_data),
        BOOLEAN("UseSerialGC", false, FIXED),
        BOOLEAN("UseShenandoahGC", false, FIXED),
        BOOLEAN("UseStringDeduplication", false, FIXED),
        BOOLEAN("UseZGC", false, FIXED),
    };
    static_assert(COUNT_OF(flags) == FLAG_COUNT, "FLAG_COUNT counts the rows");
    return flags[index];
}

unsigned flag_count(void)
{
    return FLAG_COUNT;
}

Flag flag_at(unsigned index)
{
    Flag flag = read_flag(index);
    if (managed[index])
        flag.origin = FLAG_MANAGED;
    else if (!flag.is_fixed && is_given(flag.name, flag.synonym))
        flag.origin = FLAG_GIVEN;
    return flag;
}

/* FLAG_COUNT if there is none. */
static unsigned index_of(const char *name)
{
    unsigned index = 0;
    while (index < FLAG_COUNT && strcmp(read_flag(index).name, name) != 0)
        index++;
    return index;
}

bool flag_named(const char *name, Flag *flag)
{
    unsigned index = index_of(name);
    if (index < FLAG_COUNT)
        *flag = flag_at(index);
    return index < FLAG_COUNT;
}

const char *flag_set(const Flag *flag, FlagValue value)
{
    assert(flag->setting);
    if (flag->type == FLAG_BOOLEAN) {
        __atomic_store_n((bool *)flag->setting, value.number != 0, __ATOMIC_RELAXED);
    } else if (flag->type == FLAG_TEXT) {
        /* The old text stays, since another thread may be reading it. */
        if (strcmp(flag->value.text, value.text) != 0)
            __atomic_store_n((char **)flag->setting, xstrdup(value.text), __ATOMIC_RELEASE);
    } else {
        assert(flag->setting == &tool_options.dump_gzip_level);
        if (value.number < 0 || value.number > MAX_GZIP_LEVEL)
            return "expected a compression level from 0 to 9";
        __atomic_store_n((unsigned *)flag->setting, (unsigned)value.number, __ATOMIC_RELAXED);
    }
    managed[index_of(flag->name)] = true;
    return NULL;
}

const char *flag_set_from_text(const Flag *flag, const char *text)
{
    if (flag->type == FLAG_TEXT)
        return flag_set(flag, (FlagValue){.text = text});
    if (flag->type == FLAG_BOOLEAN) {
        bool on = strcmp(text, "1") == 0 || strcasecmp(text, "true") == 0;
        return on || strcmp(text, "0") == 0 || strcasecmp(text, "false") == 0
                   ? flag_set(flag, (FlagValue){.number = on})
                   : "expected true, false, 1 or 0";
    }
    char *end;
    FlagValue value = {.number = strtoll(text, &end, 10)};
    return end != text && !*end ? flag_set(flag, value) : "expected a whole number";
}

static char *value_text(const Flag *flag)
{
    switch (flag->type) {
    case FLAG_BOOLEAN:
        return xstrdup(flag->value.number ? "true" : "false");
    case FLAG_REAL: {
        /* Not with %f, which follows the locale that the class library has chosen. */
        int64_t millionths = (int64_t)__builtin_round(flag->value.real * 1e6);
        return xasprintf("%" PRId64 ".%06" PRId64, millionths / 1000000, millionths % 1000000);
    }
    case FLAG_TEXT:
        return xstrdup(flag->value.text);
    default:
        return xasprintf(flag->type == FLAG_SIZE ? "%" PRIu64 : "%" PRId64, flag->value.number);
    }
}

void flag_describe(const Flag *flag, Buffer *text)
{
    AUTO_FREE char *value = value_text(flag);
    if (flag->type == FLAG_BOOLEAN)
        buffer_printf(text, "-XX:%c%s", flag->value.number ? '+' : '-', flag->name);
    else
        buffer_printf(text, "-XX:%s=%s", flag->name, value);
}

void flags_describe_changed(Buffer *text)
{
    for (unsigned i = 0; i < FLAG_COUNT; i++) {
        Flag flag = flag_at(i);
        if (flag.origin != FLAG_DEFAULT) {
            flag_describe(&flag, text);
            buffer_printf(text, " ");
        }
    }
    buffer_printf(text, "\n");
}

void flags_describe_all(Buffer *text)
{
    static const char *const types[] = {[FLAG_BOOLEAN] = "bool",
                                        [FLAG_INTEGER] = "intx",
                                        [FLAG_SIZE] = "size_t",
                                        [FLAG_REAL] = "double",
                                        [FLAG_TEXT] = "ccstr"};
    static const char *const origins[] = {[FLAG_DEFAULT] = "default",
                                          [FLAG_ERGONOMIC] = "ergonomic",
                                          [FLAG_GIVEN] = "command line",
                                          [FLAG_MANAGED] = "management"};
    buffer_printf(text, "[Global flags]\n");
    for (unsigned i = 0; i < FLAG_COUNT; i++) {
        Flag flag = flag_at(i);
        AUTO_FREE char *value = value_text(&flag);
        buffer_printf(text, "%9s %-40s = %-30s %20s {%s}\n", types[flag.type], flag.name, value,
                      flag.setting ? "{manageable}" : "{product}", origins[flag.origin]);
    }
}

void flags_print(void)
{
    Buffer table = {0};
    flags_describe_all(&table);
    embedder_print(options_report_file(), "%s", table.bytes);
    free(table.bytes);
}
