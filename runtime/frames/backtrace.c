/* A backtrace is an Object[]. Its first element is a byte[] holding a Record; the others are mirrors, one for
 * each run of frames from one loader, which keep that loader and so all of its classes alive. Hidden classes,
 * which die apart from their loaders, are never recorded. A frame of a replaced method has the owner of its
 * version in place of a mirror. */
#include "runtime/frames/backtrace.h"

#include <stdio.h>
#include <stdlib.h>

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

typedef struct {
    uint32_t method; /* Its offset in the method area. */
    uint32_t bci;
} RecordedFrame;

/* The byte[] ends after the last frame in use, unless it was reserved. */
typedef struct {
    int32_t depth;
    uint32_t top_is_hidden : 1, redefinition_count : 31;
    RecordedFrame frames[];
} Record;

static bool builds_throwable(const Method *method, const Symbol *name, const Class *throwable_class)
{
    return method->name == name && class_is_subtype(throwable_class, method->holder);
}

/* Returns the depth. */
static int32_t record_frames(Thread *t, const Class *throwable_class, Record *record, uint32_t capacity)
{
    StackWalk walk = stack_walk_begin(t);
    bool more = stack_walk_next(&walk);
    while (more && builds_throwable(walk.method, SYMBOL("fillInStackTrace"), throwable_class))
        more = stack_walk_next(&walk);
    while (more && builds_throwable(walk.method, SYMBOL("<init>"), throwable_class))
        more = stack_walk_next(&walk);

    record->top_is_hidden = more && walk.method->flags & METHOD_HIDDEN;
    record->redefinition_count = redefinition_count;
    int32_t depth = 0;
    for (; more && (uint32_t)depth < capacity; more = stack_walk_next(&walk))
        if (!(walk.method->flags & METHOD_HIDDEN))
            record->frames[depth++] = (RecordedFrame){method_area_offset(walk.method), walk.bci};
    return record->depth = depth;
}

/* Returns the length that the backtrace needs, and fills in its mirrors unless it is null. */
static int32_t keep_classes(Thread *t, const Record *record, int32_t depth, const Loader *boot, Ref backtrace)
{
    const Loader *kept = boot;
    int32_t length = 1;
    for (int32_t i = 0; i < depth; i++) {
        const Method *method = method_area_at(record->frames[i].method);
        const Class *class = method->holder;
        bool is_replaced = unlikely(method->flags & METHOD_REPLACED);
        if (!is_replaced && (class->loader == boot || class->loader == kept))
            continue;
        kept = class->loader;
        if (backtrace)
            array_set_ref(t, backtrace, length,
                          (is_replaced ? method->version->layout.owner : 0) ?: class->mirror);
        length++;
    }
    return length;
}

static size_t record_bytes(size_t depth)
{
    return offsetof(Record, frames) + depth * sizeof(RecordedFrame);
}

static Ref backtrace_new(Thread *t, const Record *record, int32_t depth)
{
    HANDLE_SCOPE(t);
    Handle bytes = handle_new(t, array_from_bytes(t, record, (int32_t)record_bytes((size_t)depth)));
    Class *class = *bytes ? KNOWN_CLASS(t, "[Ljava/lang/Object;") : NULL;
    Ref backtrace =
        class ? array_new(t, class, keep_classes(t, record, depth, class->loader, REF_NULL)) : REF_NULL;
    if (backtrace) {
        array_set_ref(t, backtrace, 0, *bytes);
        if (array_length(backtrace) > 1)
            keep_classes(t, record, depth, class->loader, backtrace);
    }
    return backtrace;
}

static void attach(Thread *t, Ref throwable, Ref backtrace)
{
    object_set_ref(t, throwable, THROWABLE_OFFSET("backtrace"), backtrace);
    OBJECT_FIELD(int32_t, throwable, THROWABLE_OFFSET("depth")) = backtrace_depth(backtrace);
}

void backtrace_fill(Thread *t, Handle throwable)
{
    _Alignas(Record) uint8_t usual[sizeof(Record) + USUAL_DEPTH * sizeof(RecordedFrame)];
    Record *record = (Record *)usual, *larger = NULL;
    uint32_t limit = options.max_trace_depth, capacity = limit < USUAL_DEPTH ? limit : USUAL_DEPTH;
    int32_t depth = record_frames(t, object_class(*throwable), record, capacity);
    while ((uint32_t)depth == capacity && capacity < limit) {
        capacity = capacity < limit / 8 ? capacity * 8 : limit;
        record = larger = xrealloc(larger, record_bytes(capacity));
        depth = record_frames(t, object_class(*throwable), record, capacity);
    }
    Ref backtrace = backtrace_new(t, record, depth);
    if (larger)
        free(larger);
    if (!backtrace)
        exception_take(t);
    attach(t, *throwable, backtrace);
}

static Record *record_of(Ref backtrace)
{
    return array_data(array_get_ref(backtrace, 0));
}

bool backtrace_reserve(Thread *t, Handle throwable)
{
    HANDLE_SCOPE(t);
    Handle bytes = handle_new(t, array_new_primitive(t, TYPE_BYTE, (int32_t)record_bytes(RESERVED_DEPTH)));
    Class *class = *bytes ? KNOWN_CLASS(t, "[Ljava/lang/Object;") : NULL;
    Ref backtrace = class ? array_new(t, class, 1 + RESERVED_DEPTH) : REF_NULL;
    if (!backtrace)
        return false;
    array_set_ref(t, backtrace, 0, *bytes);
    attach(t, *throwable, backtrace);
    return true;
}

void backtrace_fill_reserved(Thread *t, Ref throwable)
{
    Ref backtrace = object_get_ref(throwable, THROWABLE_OFFSET("backtrace"));
    Record *record = record_of(backtrace);
    uint32_t capacity = options.max_trace_depth < RESERVED_DEPTH ? options.max_trace_depth : RESERVED_DEPTH;
    int32_t depth = record_frames(t, object_class(throwable), record, capacity);
    keep_classes(t, record, depth, object_class(backtrace)->loader, backtrace);
    attach(t, throwable, backtrace);
}

int32_t backtrace_depth(Ref backtrace)
{
    return backtrace ? record_of(backtrace)->depth : 0;
}

BacktraceFrame backtrace_frame(Ref backtrace, int32_t index)
{
    RecordedFrame frame = record_of(backtrace)->frames[index];
    return (BacktraceFrame){method_area_at(frame.method), frame.bci};
}

uint32_t backtrace_redefinition_count(Ref backtrace)
{
    return record_of(backtrace)->redefinition_count;
}

bool backtrace_top_is_hidden(Ref backtrace)
{
    return record_of(backtrace)->top_is_hidden;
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
