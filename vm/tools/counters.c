/* The names are HotSpot's. The VM's busy threads never write to the file, since a store into it can wait for
 * the disk: one idle thread copies the figures there. */
#include "vm/tools/counters.h"

#include "gc/monitoring.h"
#include "loader/load/define.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "runtime/threads/thread_list.h"
#include "vm/inspect/collections.h"
#include "vm/process/clock.h"
#include "vm/process/perf_file.h"

#define YOUNG "sun.gc.generation.0."
#define OLD "sun.gc.generation.1."

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void write_size(PerfWriter *writer, const char *name, size_t size_bytes)
{
    perf_write_number(writer, name, PERF_BYTES, PERF_VARYING, size_bytes);
}

/* Young and old objects share all of the heap, but tools add up the generations' sizes. So the young one is
 * given what it may fill before the next minor, as far as that is committed, and the old one the rest. */
static void write_heap(PerfWriter *writer, const GcDetails *heap)
{
    size_t committed = larger(heap->stats.committed_bytes, heap->stats.used_bytes);
    size_t old_used = heap->stats.used_bytes - heap->young_bytes;
    size_t young = larger(heap->young_bytes, smaller(heap->young_limit_bytes, committed - old_used));
    write_size(writer, YOUNG "space.0.used", heap->young_bytes);
    write_size(writer, OLD "space.0.used", old_used);
    write_size(writer, YOUNG "capacity", young);
    write_size(writer, OLD "capacity", committed - young);
    write_size(writer, YOUNG "maxCapacity", young);
    write_size(writer, OLD "maxCapacity", heap->stats.max_bytes - young);
    write_size(writer, YOUNG "space.0.capacity", young);
    write_size(writer, OLD "space.0.capacity", committed - young);
    write_size(writer, YOUNG "space.0.maxCapacity", young);
    write_size(writer, OLD "space.0.maxCapacity", heap->stats.max_bytes - young);
}

static void write_collections(PerfWriter *writer, const GcDetails *heap)
{
    static const char *const names[GC_GROUP_COUNT][2] = {
        [GC_GROUP_MINOR] = {"sun.gc.collector.0.invocations", "sun.gc.collector.0.time"},
        [GC_GROUP_AWAITED] = {"sun.gc.collector.1.invocations", "sun.gc.collector.1.time"},
        [GC_GROUP_MAJOR] = {"sun.gc.collector.2.invocations", "sun.gc.collector.2.time"},
    };
    for (GcGroup group = 0; group < GC_GROUP_COUNT; group++) {
        perf_write_number(writer, names[group][0], PERF_EVENTS, PERF_GROWING, heap->groups[group].cycles);
        perf_write_number(writer, names[group][1], PERF_TICKS, PERF_GROWING, heap->groups[group].pause_nanos);
    }
    perf_write_text(writer, "sun.gc.lastCause", PERF_VARYING,
                    heap->stats.cycles ? collection_cause_name(heap->last_cause) : "No GC");
    perf_write_text(writer, "sun.gc.cause", PERF_VARYING,
                    heap->collecting ? collection_cause_name(heap->cause) : "No GC");
}

static void write_times(PerfWriter *writer, const GcStats *stats)
{
    uint64_t uptime_nanos = (uint64_t)clock_uptime_nanos();
    perf_write_number(writer, "sun.os.hrt.ticks", PERF_TICKS, PERF_GROWING, uptime_nanos);
    perf_write_number(writer, "sun.rt.applicationTime", PERF_TICKS, PERF_GROWING,
                      uptime_nanos - stats->pause_nanos);
    perf_write_number(writer, "sun.rt.safepoints", PERF_EVENTS, PERF_GROWING, stats->pauses);
    perf_write_number(writer, "sun.rt.safepointTime", PERF_TICKS, PERF_GROWING, stats->pause_nanos);
}

static void write_classes(PerfWriter *writer)
{
    ClassCounts classes = loader_class_counts();
    perf_write_number(writer, "java.cls.loadedClasses", PERF_EVENTS, PERF_GROWING, classes.loaded);
    perf_write_number(writer, "java.cls.unloadedClasses", PERF_EVENTS, PERF_GROWING, classes.unloaded);
    perf_write_number(writer, "sun.cls.loadedBytes", PERF_BYTES, PERF_GROWING, classes.loaded_bytes);
    perf_write_number(writer, "sun.cls.unloadedBytes", PERF_BYTES, PERF_GROWING, classes.unloaded_bytes);
    MethodAreaUsage area = method_area_usage(false);
    write_size(writer, "sun.gc.metaspace.used", area.used_bytes);
    write_size(writer, "sun.gc.metaspace.capacity", larger(area.committed_bytes, area.used_bytes));
    write_size(writer, "sun.gc.metaspace.maxCapacity", options.max_metaspace_bytes ?: area.max_bytes);
}

static void write_threads(PerfWriter *writer)
{
    ThreadCounts threads = thread_counts();
    perf_write_number(writer, "java.threads.started", PERF_EVENTS, PERF_GROWING, threads.started);
    perf_write_number(writer, "java.threads.live", PERF_PLAIN, PERF_VARYING, threads.live);
    perf_write_number(writer, "java.threads.livePeak", PERF_PLAIN, PERF_VARYING, threads.peak);
    perf_write_number(writer, "java.threads.daemon", PERF_PLAIN, PERF_VARYING, threads.daemons);
}

static void write_changing(PerfWriter *writer)
{
    GcDetails heap = gc_details();
    write_times(writer, &heap.stats);
    write_heap(writer, &heap);
    write_collections(writer, &heap);
    write_classes(writer);
    write_threads(writer);
}

/* There is no class archive, no space for survivors, and none apart for compressed classes. */
static void write_zeros(PerfWriter *writer)
{
    static const char *const sizes[] = {
        YOUNG "minCapacity",
        YOUNG "space.1.used",
        YOUNG "space.1.capacity",
        YOUNG "space.1.maxCapacity",
        YOUNG "space.2.used",
        YOUNG "space.2.capacity",
        YOUNG "space.2.maxCapacity",
        "sun.gc.policy.desiredSurvivorSize",
        "sun.gc.metaspace.minCapacity",
        "sun.gc.compressedclassspace.used",
        "sun.gc.compressedclassspace.capacity",
        "sun.gc.compressedclassspace.minCapacity",
        "sun.gc.compressedclassspace.maxCapacity",
        "sun.cls.sharedLoadedBytes",
        "sun.cls.sharedUnloadedBytes",
    };
    static const char *const counts[] = {"java.cls.sharedLoadedClasses", "java.cls.sharedUnloadedClasses",
                                         "sun.gc.policy.tenuringThreshold",
                                         "sun.gc.policy.maxTenuringThreshold"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        perf_write_number(writer, sizes[i], PERF_BYTES, PERF_CONSTANT, 0);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        perf_write_number(writer, counts[i], PERF_PLAIN, PERF_CONSTANT, 0);
}

static void write_properties(PerfWriter *writer)
{
    static const char *const names[] = {
        "java.property.java.home",      "java.property.java.vm.info",
        "java.property.java.vm.name",   "java.property.java.vm.specification.version",
        "java.property.java.vm.vendor", "java.property.java.vm.version",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        perf_write_text(writer, names[i], PERF_CONSTANT,
                        options_property(text_after(names[i], "java.property.")) ?: "");
}

static void write_constant(PerfWriter *writer)
{
    AUTO_FREE char *arguments = tool_options_join_arguments();
    perf_write_text(writer, "sun.rt.javaCommand", PERF_CONSTANT, options_property("sun.java.command") ?: "");
    perf_write_text(writer, "java.rt.vmArgs", PERF_CONSTANT, arguments);
    perf_write_text(writer, "java.rt.vmFlags", PERF_CONSTANT, "");
    /* The first digit says whether a tool can attach. */
    perf_write_text(writer, "sun.rt.jvmCapabilities", PERF_CONSTANT,
                    tool_options.attach_disabled ? "00" : "10");
    perf_write_number(writer, "sun.rt.createVmBeginTime", PERF_PLAIN, PERF_CONSTANT,
                      (uint64_t)clock_start_millis());
    perf_write_number(writer, "sun.os.hrt.frequency", PERF_HERTZ, PERF_CONSTANT, NANOS_PER_SECOND);
    perf_write_number(writer, OLD "minCapacity", PERF_BYTES, PERF_CONSTANT, options.min_heap_bytes);
    write_zeros(writer);
    write_properties(writer);
}

bool counters_are_wanted(void)
{
    return tool_options.perf_data && !tool_options.perf_data_private;
}

void counters_publish(void)
{
    if (counters_are_wanted())
        perf_file_publish(write_changing, write_constant);
}

void counters_update(void)
{
    perf_file_update(write_changing);
}
