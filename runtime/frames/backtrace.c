/* A backtrace is an Object[] of four arrays, which is the shape that debuggers find on HotSpot. Its owners
 * are mirrors, one for each run of frames from one loader, which keep that loader and so all of its classes
 * alive. Hidden classes, which die apart from their loaders, are never recorded. A frame of a replaced method
 * has the owner of its version in place of a mirror. */
#include "runtime/frames/backtrace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/frames/stack_walk.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/options/options.h"

/* Traces up to this depth are gathered on the C stack. */
#define USUAL_DEPTH 1024
#define RESERVED_DEPTH 64
#define MAX_PRINTED_CAUSES 16 /* A chain of causes may be a cycle. */

enum {
    PART_SUMMARY,
    PART_METHODS, /* Offsets in the method area. */
    PART_BCIS,
    PART_OWNERS, /* Null if none is needed. */
    PART_COUNT
};

typedef struct {
    int32_t depth; /* The length of the other parts, unless they were reserved. */
    uint32_t top_is_hidden : 1, redefinition_count : 31;
} Summary;

/* Where frames are recorded: on the C stack, or in the parts themselves until the next collection. */
typedef struct {
    Summary *summary;
    uint32_t *methods;
    uint16_t *bcis;
} Record;

static bool builds_throwable(const Method *method, const Symbol *name, const Class *throwable_class)
{
    return method->name == name && class_is_subtype(throwable_class, method->holder);
}

/* Returns the depth. */
static int32_t record_frames(Thread *t, const Class *throwable_class, Record record, uint32_t capacity)
{
    StackWalk walk = stack_walk_begin(t);
    bool more = stack_walk_next(&walk);
    while (more && builds_throwable(walk.method, SYMBOL("fillInStackTrace"), throwable_class))
        more = stack_walk_next(&walk);
    while (more && builds_throwable(walk.method, SYMBOL("<init>"), throwable_class))
        more = stack_walk_next(&walk);

    bool top_is_hidden = more && walk.method->flags & METHOD_HIDDEN;
    *record.summary = (Summary){0, top_is_hidden, redefinition_count};
    int32_t depth = 0;
    for (; more && (uint32_t)depth < capacity; more = stack_walk_next(&walk)) {
        if (!(walk.method->flags & METHOD_HIDDEN)) {
            record.methods[depth] = method_area_offset(walk.method);
            record.bcis[depth++] = (uint16_t)walk.bci;
        }
    }
    return record.summary->depth = depth;
}

/* Returns how many owners the record needs, and fills in `owners` unless that is null. */
static int32_t keep_classes(Thread *t, Record record, const Loader *boot, Ref owners)
{
    const Loader *kept = boot;
    int32_t length = 0;
    for (int32_t i = 0; i < record.summary->depth; i++) {
        const Method *method = method_area_at(record.methods[i]);
        const Class *class = method->holder;
        bool is_replaced = unlikely(method->flags & METHOD_REPLACED);
        if (!is_replaced && (class->loader == boot || class->loader == kept))
            continue;
        kept = class->loader;
        if (owners)
            array_set_ref(t, owners, length,
                          (is_replaced ? method->version->layout.owner : 0) ?: class->mirror);
        length++;
    }
    return length;
}

static Record record_of(Ref backtrace)
{
    return (Record){array_data(array_get_ref(backtrace, PART_SUMMARY)),
                    array_data(array_get_ref(backtrace, PART_METHODS)),
                    array_data(array_get_ref(backtrace, PART_BCIS))};
}

static bool add_part(Thread *t, Handle backtrace, int32_t part, Ref array)
{
    if (array)
        array_set_ref(t, *backtrace, part, array);
    return array != REF_NULL;
}

/* With room for that many frames and owners, and a depth of 0. */
static Ref backtrace_new(Thread *t, Class *objects, int32_t frames, int32_t owners)
{
    HANDLE_SCOPE(t);
    Handle backtrace = handle_new(t, array_new(t, objects, PART_COUNT));
    bool made = *backtrace &&
                add_part(t, backtrace, PART_SUMMARY, array_new_primitive(t, TYPE_BYTE, sizeof(Summary))) &&
                add_part(t, backtrace, PART_METHODS, array_new_primitive(t, TYPE_INT, frames)) &&
                add_part(t, backtrace, PART_BCIS, array_new_primitive(t, TYPE_CHAR, frames)) &&
                (!owners || add_part(t, backtrace, PART_OWNERS, array_new(t, objects, owners)));
    return made ? *backtrace : REF_NULL;
}

static Ref backtrace_from(Thread *t, Record record)
{
    Class *objects = KNOWN_CLASS(t, "[Ljava/lang/Object;");
    if (!objects)
        return REF_NULL;
    int32_t depth = record.summary->depth, owners = keep_classes(t, record, objects->loader, REF_NULL);
    Ref backtrace = backtrace_new(t, objects, depth, owners);
    if (!backtrace)
        return REF_NULL;
    Record copy = record_of(backtrace);
    *copy.summary = *record.summary;
    memcpy(copy.methods, record.methods, (size_t)depth * sizeof *copy.methods);
    memcpy(copy.bcis, record.bcis, (size_t)depth * sizeof *copy.bcis);
    if (owners)
        keep_classes(t, record, objects->loader, array_get_ref(backtrace, PART_OWNERS));
    return backtrace;
}

static void attach(Thread *t, Ref throwable, Ref backtrace)
{
    object_set_ref(t, throwable, THROWABLE_OFFSET("backtrace"), backtrace);
    OBJECT_FIELD(int32_t, throwable, THROWABLE_OFFSET("depth")) = backtrace_depth(backtrace);
}

void backtrace_fill(Thread *t, Handle throwable)
{
    uint32_t methods[USUAL_DEPTH], *more_methods = NULL;
    uint16_t bcis[USUAL_DEPTH], *more_bcis = NULL;
    Record record = {&(Summary){0}, methods, bcis};
    uint32_t limit = options.max_trace_depth, capacity = limit < USUAL_DEPTH ? limit : USUAL_DEPTH;
    while ((uint32_t)record_frames(t, object_class(*throwable), record, capacity) == capacity &&
           capacity < limit) {
        capacity = capacity < limit / 8 ? capacity * 8 : limit;
        record.methods = more_methods = xrealloc(more_methods, capacity * sizeof *methods);
        record.bcis = more_bcis = xrealloc(more_bcis, capacity * sizeof *bcis);
    }
    Ref backtrace = backtrace_from(t, record);
    if (more_methods) {
        free(more_methods);
        free(more_bcis);
    }
    if (!backtrace)
        exception_take(t);
    attach(t, *throwable, backtrace);
}

bool backtrace_reserve(Thread *t, Handle throwable)
{
    Class *objects = KNOWN_CLASS(t, "[Ljava/lang/Object;");
    Ref backtrace = objects ? backtrace_new(t, objects, RESERVED_DEPTH, RESERVED_DEPTH) : REF_NULL;
    if (!backtrace)
        return false;
    attach(t, *throwable, backtrace);
    return true;
}

void backtrace_fill_reserved(Thread *t, Ref throwable)
{
    Ref backtrace = object_get_ref(throwable, THROWABLE_OFFSET("backtrace"));
    Record record = record_of(backtrace);
    uint32_t capacity = options.max_trace_depth < RESERVED_DEPTH ? options.max_trace_depth : RESERVED_DEPTH;
    record_frames(t, object_class(throwable), record, capacity);
    keep_classes(t, record, object_class(backtrace)->loader, array_get_ref(backtrace, PART_OWNERS));
    attach(t, throwable, backtrace);
}

static const Summary *summary_of(Ref backtrace)
{
    return array_data(array_get_ref(backtrace, PART_SUMMARY));
}

int32_t backtrace_depth(Ref backtrace)
{
    return backtrace ? summary_of(backtrace)->depth : 0;
}

BacktraceFrame backtrace_frame(Ref backtrace, int32_t index)
{
    Record record = record_of(backtrace);
    return (BacktraceFrame){method_area_at(record.methods[index]), record.bcis[index]};
}

uint32_t backtrace_redefinition_count(Ref backtrace)
{
    return summary_of(backtrace)->redefinition_count;
}

bool backtrace_top_is_hidden(Ref backtrace)
{
    return summary_of(backtrace)->top_is_hidden;
}

static void print_frame(BacktraceFrame frame)
{
    const Class *class = frame.method->holder;
    const Symbol *file = class_source_file(method_version(frame.method));
    int32_t line = method_line_number(frame.method, frame.bci);
    fprintf(stderr, "\tat %s.%s(", class_external_name(class), frame.method->name->text);
    if (frame.method->access & ACC_NATIVE)
        fputs("Native Method", stderr);
    else
        fputs(file ? file->text : "Unknown Source", stderr);
    if (file && line >= 0)
        fprintf(stderr, ":%d", line);
    fputs(")\n", stderr);
}

static void print_one(Ref exception)
{
    Ref message = object_get_ref(exception, THROWABLE_OFFSET("detailMessage"));
    AUTO_FREE char *text = message ? string_to_utf8(message) : NULL;
    fprintf(stderr, "%s%s%s\n", class_external_name(object_class(exception)), text ? ": " : "",
            text ? text : "");
    Ref backtrace = object_get_ref(exception, THROWABLE_OFFSET("backtrace"));
    for (int32_t i = 0; i < backtrace_depth(backtrace); i++)
        print_frame(backtrace_frame(backtrace, i));
}

void exception_print(Ref exception)
{
    print_one(exception);
    for (int i = 0; i < MAX_PRINTED_CAUSES; i++) {
        Ref cause = object_get_ref(exception, THROWABLE_OFFSET("cause"));
        if (!cause || cause == exception)
            return;
        fputs("Caused by: ", stderr);
        print_one(cause);
        exception = cause;
    }
}
