/* The list of live threads and their stacks. Everything is read while the world is stopped, and turned into
 * objects or output after it has resumed. */
#include "vm/services/thread_dump.h"

#include <stdio.h>
#include <stdlib.h>

#include "loader/loader.h"
#include "runtime/backtrace.h"
#include "runtime/jstring.h"
#include "runtime/known.h"
#include "runtime/stack_walk.h"
#include "runtime/threads.h"
#include "vm/reflect/stack_trace.h"
#include "vm/services/builtins.h"

#define THREAD "java/lang/Thread"

static int64_t id_of(Ref thread)
{
    return OBJECT_FIELD(int64_t, thread, KNOWN_OFFSET(THREAD, "tid"));
}

/* A thread that is attaching has no id until its object is constructed. */
static bool is_listed(const Thread *thread)
{
    return id_of(thread->object) != 0 &&
           OBJECT_FIELD(int64_t, thread->object, KNOWN_OFFSET(THREAD, "eetop")) != 0;
}

static void keep_thread_object(Thread *other, void *context)
{
    if (is_listed(other))
        handle_new(context, other->object);
}

BUILTIN(get_threads)
{
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/Thread;");
    if (!array_class)
        return false;
    Handle threads = t->handles.top;
    thread_visit_all(t, keep_thread_object, t);
    int32_t count = (int32_t)(t->handles.top - threads);
    Ref array = array_new(t, array_class, count);
    for (int32_t i = 0; array && i < count; i++)
        array_set_ref(t, array, i, threads[i]);
    result->ref = array;
    return array != REF_NULL;
}

typedef struct {
    int64_t id;
    int32_t index; /* In the caller's array. */
    bool alive;
    uint32_t first_frame, frame_count;
} Sample;

typedef struct {
    Thread *reader;
    Sample *samples; /* Sorted by id. */
    size_t count;
    VECTOR(BacktraceFrame) frames;
} Dump;

static int compare_ids(const void *first, const void *second)
{
    int64_t a = ((const Sample *)first)->id;
    int64_t b = ((const Sample *)second)->id;
    return (a > b) - (a < b);
}

static bool may_be_unloaded(const Class *class)
{
    return class->loader != loader_boot() || (class->flags & CLASS_HIDDEN);
}

static void sample_stack(Thread *other, void *context)
{
    Dump *dump = context;
    Sample *sample = bsearch(&(Sample){.id = id_of(other->object)}, dump->samples, dump->count,
                             sizeof(Sample), compare_ids);
    if (!sample)
        return;
    sample->alive = true;
    sample->first_frame = dump->frames.count;
    const Class *kept = NULL;
    for (StackWalk walk = stack_walk_begin(other); stack_walk_next(&walk); sample->frame_count++) {
        VECTOR_PUSH(&dump->frames, (BacktraceFrame){walk.method, walk.bci});
        /* The frame may be gone by the time its method is named. */
        if (walk.method->holder != kept && may_be_unloaded(walk.method->holder)) {
            kept = walk.method->holder;
            handle_new(dump->reader, kept->mirror);
        }
    }
}

static Ref new_trace(Thread *t, Class *trace_class, const Dump *dump, const Sample *sample)
{
    HANDLE_SCOPE(t);
    Handle trace = handle_new(t, array_new(t, trace_class, (int32_t)sample->frame_count));
    for (uint32_t i = 0; *trace && i < sample->frame_count; i++) {
        BacktraceFrame frame = dump->frames.items[sample->first_frame + i];
        Ref element = stack_trace_element_new(t, frame.method, frame.bci);
        if (!element)
            return REF_NULL;
        array_set_ref(t, *trace, (int32_t)i, element);
    }
    return *trace;
}

/* A thread that has ended gets null. */
static Ref new_traces(Thread *t, const Dump *dump)
{
    Class *traces_class = KNOWN_CLASS(t, "[[Ljava/lang/StackTraceElement;");
    if (!traces_class)
        return REF_NULL;
    HANDLE_SCOPE(t);
    Handle traces = handle_new(t, array_new(t, traces_class, (int32_t)dump->count));
    for (size_t i = 0; *traces && i < dump->count; i++) {
        if (!dump->samples[i].alive)
            continue;
        Ref trace = new_trace(t, traces_class->component, dump, &dump->samples[i]);
        if (!trace)
            return REF_NULL;
        array_set_ref(t, *traces, dump->samples[i].index, trace);
    }
    return *traces;
}

/* The threads are distinct and not null. */
BUILTIN(dump_threads)
{
    int32_t count = array_length(args[0].ref);
    Dump dump = {.reader = t, .samples = xcalloc((size_t)count + 1, sizeof(Sample)), .count = (size_t)count};
    for (int32_t i = 0; i < count; i++)
        dump.samples[i] = (Sample){.id = id_of(array_get_ref(args[0].ref, i)), .index = i};
    qsort(dump.samples, dump.count, sizeof(Sample), compare_ids);
    thread_visit_all(t, sample_stack, &dump);
    result->ref = new_traces(t, &dump);
    free(dump.samples);
    free(dump.frames.items);
    return result->ref != REF_NULL;
}

const BuiltinEntry thread_dump_builtins[] = {
    {THREAD, "getThreads", NULL, get_threads},
    {"sun/management/ThreadImpl", "getThreads", NULL, get_threads},
    {THREAD, "dumpThreads", NULL, dump_threads},
    {0},
};

static void describe_frame(Buffer *text, const Method *method, uint32_t bci)
{
    const Symbol *file = class_source_file(method->holder);
    int32_t line = method_line_number(method, bci);
    buffer_printf(text, "\tat %s.%s", class_external_name(method->holder), method->name->text);
    if (method->access & ACC_NATIVE)
        buffer_printf(text, "(Native Method)\n");
    else if (file && line >= 0)
        buffer_printf(text, "(%s:%d)\n", file->text, line);
    else
        buffer_printf(text, "(%s)\n", file ? file->text : "Unknown Source");
}

static void describe_thread(Thread *other, void *text)
{
    if (!is_listed(other))
        return;
    AUTO_FREE char *name = string_to_utf8(object_get_ref(other->object, KNOWN_OFFSET(THREAD, "name")));
    buffer_printf(text, "\n\"%s\" #%ld\n", name, (long)id_of(other->object));
    for (StackWalk walk = stack_walk_begin(other); stack_walk_next(&walk);)
        describe_frame(text, walk.method, walk.bci);
}

void thread_dump_print(Thread *t)
{
    Buffer text = {0};
    buffer_printf(&text, "Full thread dump Weft (%s):\n", WEFT_VERSION);
    thread_visit_all(t, describe_thread, &text);
    thread_enter_native(t);
    puts(text.bytes);
    fflush(stdout);
    thread_leave_native(t);
    free(text.bytes);
}
