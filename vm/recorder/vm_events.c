#include "vm/recorder/vm_events.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cpu_names.h"
#include "gc/monitoring.h"
#include "loader/load/define.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "runtime/threads/thread_list.h"
#include "vm/inspect/collections.h"
#include "vm/process/clock.h"
#include "vm/recorder/chunk.h"

#define LONGEST_REST_NANOS ((int64_t)100 * NANOS_PER_MILLI)
#define SHORTEST_REST_NANOS ((int64_t)5 * NANOS_PER_MILLI)
/* The collector remembers several times as many. */
#define CYCLES_IN_A_REST 16
#define NANOS_PER_MICRO 1000

/* The columns of /proc/stat. */
enum {
    COLUMN_IDLE = 3,
    COLUMN_WAITING = 4,
    COLUMN_COUNT = 8,
};

typedef struct {
    int64_t at_nanos, user_nanos, system_nanos;
    uint64_t busy_ticks, all_ticks; /* Of the machine. */
} CpuTimes;

static struct {
    int64_t at_nanos;
    uint64_t cycles;
    CpuTimes cpu;
    int64_t written_nanos[JFR_TYPE_END]; /* When each periodic event last was. */
} seen;

static int64_t ticks_at(uint64_t monotonic_nanos)
{
    return (int64_t)monotonic_nanos - clock_start_nanos();
}

/* The arguments may add constants. */
#define ADD(settings, type, ...)                                            \
    do {                                                                    \
        if ((settings)->events[type].enabled && chunk_lock_to_describe()) { \
            chunk_add_event(type, JFR_VALUES(__VA_ARGS__));                 \
            chunk_unlock();                                                 \
        }                                                                   \
    } while (0)

static void add_heap_summary(const Settings *settings, const GcCycle *cycle, bool after)
{
    int64_t used = (int64_t)(after ? cycle->used_after_bytes : cycle->used_before_bytes);
    int64_t committed = (int64_t)(after ? cycle->committed_after_bytes : cycle->committed_before_bytes);
    int64_t start = (int64_t)(uintptr_t)gc_heap_base, reserved = (int64_t)options.max_heap_bytes;
    ADD(settings, JFR_HEAP_SUMMARY, {ticks_at(after ? cycle->end_nanos : cycle->start_nanos)},
        {(int64_t)cycle->number - 1}, {chunk_text(JFR_GC_WHEN, after ? "After GC" : "Before GC")}, {start},
        {start + committed}, {committed}, {start + reserved}, {reserved}, {used});
}

/* Its id is that of the log. The names are those of ZGC, as in the beans. */
static void add_cycle(const Settings *settings, const GcCycle *cycle)
{
    JfrValue id = {(int64_t)cycle->number - 1}, no_thread = {0};
    JfrValue start = {ticks_at(cycle->start_nanos)},
             duration = {(int64_t)(cycle->end_nanos - cycle->start_nanos)};
    int64_t sum_nanos = 0, longest_nanos = 0;
    for (uint64_t i = 0; i < cycle->pauses; i++) {
        GcPause pause = gc_pause_numbered(cycle->first_pause + i);
        int64_t nanos = (int64_t)(pause.end_nanos - pause.start_nanos);
        sum_nanos += nanos;
        longest_nanos = nanos > longest_nanos ? nanos : longest_nanos;
        if (pause.number)
            ADD(settings, JFR_PAUSE, {ticks_at(pause.start_nanos)}, {nanos}, no_thread, id,
                {.text = pause.name});
    }
    ADD(settings, JFR_COLLECTION, start, duration, no_thread, id,
        {chunk_text(JFR_GC_NAME, cycle->major ? "ZGC Major" : "ZGC Minor")},
        {chunk_text(JFR_GC_CAUSE, collection_cause_name(cycle->cause))}, {sum_nanos}, {longest_nanos});
    if (cycle->major)
        ADD(settings, JFR_OLD_COLLECTION, start, duration, id);
    else
        ADD(settings, JFR_YOUNG_COLLECTION, start, duration, id, {0});
    add_heap_summary(settings, cycle, false);
    add_heap_summary(settings, cycle, true);
}

static int64_t nanos_of(struct timeval time)
{
    return time.tv_sec * NANOS_PER_SECOND + time.tv_usec * NANOS_PER_MICRO;
}

static CpuTimes read_cpu_times(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    CpuTimes times = {monotonic_nanos(), nanos_of(usage.ru_utime), nanos_of(usage.ru_stime)};
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return times;
    char line[256], *next = line + sizeof "cpu";
    if (fgets(line, sizeof line, file) && text_after(line, "cpu ")) {
        for (int column = 0; column < COLUMN_COUNT; column++) {
            uint64_t ticks = strtoull(next, &next, 10);
            times.all_ticks += ticks;
            times.busy_ticks += column == COLUMN_IDLE || column == COLUMN_WAITING ? 0 : ticks;
        }
    }
    fclose(file);
    return times;
}

static float share(double part, double whole)
{
    return whole <= 0 ? 0 : part >= whole ? 1 : (float)(part / whole);
}

/* As shares of all the machine's processors. */
static void add_cpu_load(const Settings *settings)
{
    CpuTimes now = read_cpu_times(), before = seen.cpu;
    seen.cpu = now;
    double nanos = (double)(now.at_nanos - before.at_nanos) * (double)sysconf(_SC_NPROCESSORS_ONLN);
    float user = share((double)(now.user_nanos - before.user_nanos), nanos);
    float system = share((double)(now.system_nanos - before.system_nanos), nanos);
    float machine =
        share((double)(now.busy_ticks - before.busy_ticks), (double)(now.all_ticks - before.all_ticks));
    /* The machine's is counted in coarser steps. */
    ADD(settings, JFR_CPU_LOAD, {clock_uptime_nanos()}, {.real = user}, {.real = system},
        {.real = machine > user + system ? machine : share(user + system, 1)});
}

static void add_thread_statistics(const Settings *settings)
{
    ThreadCounts counts = thread_counts();
    ADD(settings, JFR_THREAD_STATISTICS, {clock_uptime_nanos()}, {(int64_t)counts.live},
        {(int64_t)counts.daemons}, {(int64_t)counts.started}, {(int64_t)counts.peak});
}

static void add_class_statistics(const Settings *settings)
{
    ClassCounts counts = loader_class_counts();
    ADD(settings, JFR_CLASS_STATISTICS, {clock_uptime_nanos()}, {(int64_t)counts.loaded},
        {(int64_t)counts.unloaded});
}

/* Readers look for the JDK's version after "JRE (". */
static void add_vm_information(const Settings *settings)
{
    const char *name = options_property("java.vm.name"), *number = options_property("java.vm.version");
    AUTO_FREE char *version = xasprintf("%s (%s) for linux-" CPU_JAVA_NAME " JRE (%s)", name, number, number);
    AUTO_FREE char *arguments = tool_options_join_arguments();
    ADD(settings, JFR_VM_INFORMATION, {clock_uptime_nanos()}, {.text = name}, {.text = version},
        {.text = arguments}, {.text = NULL}, {.text = options_property("sun.java.command")},
        {clock_start_millis()}, {getpid()});
}

static void add_os_information(const Settings *settings)
{
    struct utsname system;
    uname(&system);
    AUTO_FREE char *version =
        xasprintf("%s %s %s %s", system.sysname, system.release, system.version, system.machine);
    ADD(settings, JFR_OS_INFORMATION, {clock_uptime_nanos()}, {.text = version});
}

static void add_heap_configuration(const Settings *settings)
{
    JfrValue least = {(int64_t)options.min_heap_bytes};
    bool narrow = sizeof(Ref) == sizeof(uint32_t);
    ADD(settings, JFR_HEAP_CONFIGURATION, {clock_uptime_nanos()}, least, {(int64_t)options.max_heap_bytes},
        least, {narrow}, {.text = narrow ? "Non-zero based" : NULL}, {sizeof(uint64_t)}, {8 * sizeof(Ref)});
}

static const struct {
    JfrType type;
    void (*add)(const Settings *settings);
} periodic[] = {
    {JFR_CPU_LOAD, add_cpu_load},
    {JFR_THREAD_STATISTICS, add_thread_statistics},
    {JFR_CLASS_STATISTICS, add_class_statistics},
    {JFR_VM_INFORMATION, add_vm_information},
    {JFR_OS_INFORMATION, add_os_information},
    {JFR_HEAP_CONFIGURATION, add_heap_configuration},
};

void vm_events_begin(void)
{
    seen.at_nanos = monotonic_nanos();
    seen.cycles = gc_stats().cycles;
    seen.cpu = read_cpu_times();
    for (size_t i = 0; i < COUNT_OF(periodic); i++)
        seen.written_nanos[periodic[i].type] = seen.at_nanos;
}

static int64_t shorter(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

int64_t vm_events_gather(const Settings *settings)
{
    int64_t now_nanos = monotonic_nanos(), rest_nanos = LONGEST_REST_NANOS;
    uint64_t cycles = gc_stats().cycles;
    if (cycles > seen.cycles)
        rest_nanos = shorter(rest_nanos, (now_nanos - seen.at_nanos) * CYCLES_IN_A_REST /
                                             (int64_t)(cycles - seen.cycles));
    seen.at_nanos = now_nanos;
    while (seen.cycles < cycles) {
        GcCycle cycle = gc_cycle_numbered(++seen.cycles);
        if (cycle.number)
            add_cycle(settings, &cycle);
    }
    for (size_t i = 0; i < COUNT_OF(periodic); i++) {
        const EventSettings *event = &settings->events[periodic[i].type];
        int64_t *written_nanos = &seen.written_nanos[periodic[i].type];
        if (!event->enabled || !event->period_nanos)
            continue;
        if (now_nanos - *written_nanos >= event->period_nanos) {
            *written_nanos = now_nanos;
            periodic[i].add(settings);
        }
        rest_nanos = shorter(rest_nanos, event->period_nanos - (now_nanos - *written_nanos));
    }
    return rest_nanos > SHORTEST_REST_NANOS ? rest_nanos : SHORTEST_REST_NANOS;
}

static void add_setting(const Settings *settings, JfrType type, const char *name, const char *value)
{
    ADD(settings, JFR_ACTIVE_SETTING, {clock_uptime_nanos()}, {0}, {0}, {type}, {.text = name},
        {.text = value});
}

static void add_time_setting(const Settings *settings, JfrType type, const char *name, int64_t nanos)
{
    AUTO_FREE char *value = xasprintf("%" PRId64 " ns", nanos);
    if (nanos)
        add_setting(settings, type, name, value);
}

void vm_events_describe(const Settings *settings)
{
    for (size_t i = 0; i < COUNT_OF(periodic); i++)
        if (!settings->events[periodic[i].type].period_nanos)
            periodic[i].add(settings);
    for (JfrType type = JFR_FIRST_EVENT; type < JFR_TYPE_END; type++) {
        const EventSettings *event = &settings->events[type];
        add_setting(settings, type, "enabled", event->enabled ? "true" : "false");
        add_time_setting(settings, type, "threshold", event->threshold_nanos);
        add_time_setting(settings, type, "period", event->period_nanos);
    }
}
