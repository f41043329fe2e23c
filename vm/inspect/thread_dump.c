/* The wording is the one that tools for reading thread dumps parse. Nothing collects while the text is made,
 * so an object has the same address throughout. It needs no room in the heap. */
#include "vm/inspect/thread_dump.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "gc/gc.h"
#include "loader/registry/module_graph.h"
#include "runtime/base/embedder.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "vm/inspect/histogram.h"
#include "vm/inspect/thread_snapshot.h"
#include "vm/process/clock.h"

#define THREAD "java/lang/Thread"
#define ADDRESS "0x%016" PRIxPTR

static const struct {
    const char *summary, *state, *relation;
} wording[] = {
    [ACTIVITY_RUNNING] = {"runnable", "RUNNABLE", "waiting to lock"},
    [ACTIVITY_SLEEPING] = {"waiting on condition", "WAITING (sleeping)", "waiting on"},
    [ACTIVITY_WAITING] = {"in Object.wait()", "WAITING (on object monitor)", "waiting on"},
    [ACTIVITY_PARKED] = {"waiting on condition", "WAITING (parking)", "parking to wait for "},
    [ACTIVITY_BLOCKED] = {"waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
};

static uintptr_t address_of(Ref object)
{
    return (uintptr_t)gc_address(object);
}

static void describe_name(Buffer *text, const ThreadSample *sample)
{
    AUTO_FREE char *name = string_to_utf8(object_get_ref(*sample->object, KNOWN_OFFSET(THREAD, "name")));
    /* Most virtual threads have no name. */
    if (sample->is_virtual)
        buffer_printf(text, "\"VirtualThread[#%" PRId64 "%s%s]\"", sample->id, *name ? "," : "", name);
    else
        buffer_printf(text, "\"%s\"", name);
}

static void describe_lock(Buffer *text, const char *relation, Ref object)
{
    const Class *class = object_class(object);
    buffer_printf(text, "\t- %s <" ADDRESS "> (a %s", relation, address_of(object),
                  class_external_name(class));
    if (class == KNOWN_LOADED_CLASS("java/lang/Class"))
        buffer_printf(text, " for %s", class_external_name(mirror_class(object)));
    buffer_printf(text, ")\n");
}

static void describe_frame(Buffer *text, BacktraceFrame frame)
{
    const Class *class = frame.method->holder;
    const char *module = module_name_of(class);
    const char *version = module_version_of(class);
    const Symbol *file = class_source_file(method_version(frame.method));
    int32_t line = method_line_number(frame.method, frame.bci);
    buffer_printf(text, "\tat %s.%s(", class_external_name(class), frame.method->name->text);
    if (module)
        buffer_printf(text, "%s%s%s/", module, version ? "@" : "", version ? version : "");
    if (frame.method->access & ACC_NATIVE)
        buffer_printf(text, "Native Method)\n");
    else if (file && line >= 0)
        buffer_printf(text, "%s:%d)\n", file->text, line);
    else
        buffer_printf(text, "%s)\n", file ? file->text : "Unknown Source");
}

static void describe_stack(Buffer *text, const ThreadSample *sample)
{
    const HeldLock *locks = sample->monitors.items;
    uint32_t remaining = sample->monitors.count;
    for (uint32_t depth = 0; depth < sample->frames.count; depth++) {
        describe_frame(text, sample->frames.items[depth]);
        if (depth == 0 && *sample->awaited)
            describe_lock(text, wording[sample->view.activity].relation, *sample->awaited);
        while (remaining > 0 && locks[remaining - 1].depth == (int32_t)depth)
            describe_lock(text, "locked", *locks[--remaining].object);
        for (uint32_t i = 0; i < sample->released.count; i++)
            if (sample->released.items[i].depth == (int32_t)depth)
                describe_lock(text, "locked", *sample->released.items[i].object);
    }
    while (remaining > 0)
        describe_lock(text, "locked", *locks[--remaining].object);
}

static void describe_time(Buffer *text, const char *name, int64_t nanos, int64_t unit_nanos, const char *unit)
{
    int64_t hundredths = nanos / (unit_nanos / 100);
    if (nanos >= 0)
        buffer_printf(text, " %s=%" PRId64 ".%02" PRId64 "%s", name, hundredths / 100, hundredths % 100,
                      unit);
}

/* The releases that have virtual threads give the kernel's id twice, and in decimal. */
static void describe_heading(Buffer *text, const ThreadSample *sample)
{
    const ThreadView *view = &sample->view;
    bool decimal = release_has(FEATURE_VIRTUAL_THREADS);
    describe_name(text, sample);
    buffer_printf(text, " #%" PRId64, sample->id);
    if (decimal)
        buffer_printf(text, " [%d]", view->kernel_id);
    buffer_printf(text, "%s prio=%d os_prio=%d", THREAD_FIELD(bool, *sample->object, DAEMON) ? " daemon" : "",
                  THREAD_FIELD(int32_t, *sample->object, PRIORITY),
                  getpriority(PRIO_PROCESS, (id_t)view->kernel_id));
    describe_time(text, "cpu", thread_cpu_time(view->kernel_id, true), NANOS_PER_MILLI, "ms");
    describe_time(text, "elapsed", view->age_nanos, NANOS_PER_SECOND, "s");
    buffer_printf(text, " tid=" ADDRESS, (uintptr_t)sample->address);
    buffer_printf(text, decimal ? " nid=%u" : " nid=0x%x", (unsigned)view->kernel_id);
    buffer_printf(text, " %s  [" ADDRESS "]\n", wording[view->activity].summary, view->top_frame);
}

static void describe_thread(Buffer *text, const ThreadSample *sample)
{
    describe_heading(text, sample);
    buffer_printf(text, "   java.lang.Thread.State: %s%s\n", sample->view.timed ? "TIMED_" : "",
                  wording[sample->view.activity].state);
    if (sample->carried)
        buffer_printf(text, "   Carrying virtual thread #%" PRId64 "\n", sample->carried->id);
    describe_stack(text, sample);
    if (sample->carried) {
        buffer_printf(text, "   Mounted virtual thread #%" PRId64 "\n", sample->carried->id);
        describe_stack(text, sample->carried);
    }
    buffer_printf(text, "\n");
}

static void describe_synchronizers(Buffer *text, const ThreadSample *sample)
{
    buffer_printf(text, "   Locked ownable synchronizers:\n%s",
                  sample->synchronizers.count ? "" : "\t- None\n");
    for (uint32_t i = 0; i < sample->synchronizers.count; i++) {
        Ref lock = *sample->synchronizers.items[i];
        buffer_printf(text, "\t- <" ADDRESS "> (a %s)\n", address_of(lock),
                      class_external_name(object_class(lock)));
    }
    buffer_printf(text, "\n");
}

static void describe_wait(Buffer *text, const ThreadSample *sample)
{
    uintptr_t address = address_of(*sample->awaited);
    describe_name(text, sample);
    if (sample->view.activity == ACTIVITY_PARKED)
        buffer_printf(text, ":\n  waiting for ownable synchronizer " ADDRESS ", (", address);
    else
        buffer_printf(text, ":\n  waiting to lock monitor " ADDRESS " (object " ADDRESS ", ", address,
                      address);
    buffer_printf(text, "a %s),\n  which is held by ", class_external_name(object_class(*sample->awaited)));
    describe_name(text, sample->owner);
    buffer_printf(text, "\n\n");
}

static void describe_deadlock(Buffer *text, const ThreadSample *first)
{
    buffer_printf(text, "Found one Java-level deadlock:\n=============================\n");
    const ThreadSample *sample = first;
    do
        describe_wait(text, sample);
    while ((sample = sample->owner) != first);
    buffer_printf(text, "Java stack information for the threads listed above:\n"
                        "===================================================\n");
    do {
        describe_name(text, sample);
        buffer_printf(text, ":\n");
        describe_stack(text, sample);
    } while ((sample = sample->owner) != first);
    buffer_printf(text, "\n");
}

void thread_dump_describe(Thread *t, Buffer *text, bool synchronizers)
{
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &now));
    buffer_printf(text, "%s\nFull thread dump Weft (%s):\n\n", date, WEFT_VERSION);
    HANDLE_SCOPE(t);
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot =
        thread_snapshot_take(t, (SnapshotRequest){.max_depth = ALL_FRAMES,
                                                  .lock_depths = true,
                                                  .synchronizers = synchronizers,
                                                  .virtual_waiters = true});
    for (uint32_t i = 0; i < snapshot.count; i++) {
        if (snapshot.items[i].is_virtual)
            continue;
        describe_thread(text, &snapshot.items[i]);
        if (synchronizers)
            describe_synchronizers(text, &snapshot.items[i]);
    }
    SampleList deadlocks = thread_snapshot_deadlocks(&snapshot, false);
    for (uint32_t i = 0; i < deadlocks.count; i++)
        describe_deadlock(text, deadlocks.items[i]);
    if (deadlocks.count > 0)
        buffer_printf(text, "Found %u deadlock%s.\n\n", deadlocks.count, deadlocks.count > 1 ? "s" : "");
    free(deadlocks.items);
}

void thread_dump_print(Thread *t)
{
    Buffer text = {0};
    thread_dump_describe(t, &text, tool_options.locks_on_quit);
    if (tool_options.histogram_on_quit) {
        gc_collect_for(&t->mutator, GC_CAUSE_TOOL);
        histogram_describe(t, &text);
    }
    thread_enter_native(t);
    embedder_print(options_report_file(), "%s", text.bytes);
    thread_leave_native(t);
    free(text.bytes);
}
