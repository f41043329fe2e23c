#include "runtime/objects/trace_log.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/embedder.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"

#define MAX_INDENTED_DEPTH 40
#define MAX_STRING_BYTES 32
#define STRING "java/lang/String"

/* Objects move, so one is recognised by its class and its identity hash. */
typedef struct {
    uint64_t key, number;
} Named;

_Thread_local TracePlace trace_place;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *named_objects; /* A search tree. */
static uint64_t named_count;
static int32_t last_speaker; /* The identity hash of the Thread that wrote the last line. */

bool trace_selects(const Method *method)
{
    AUTO_FREE char *name = xasprintf("%s.%s", class_external_name(method->holder), method->name->text);
    return fnmatch(options.trace, name, FNM_NOESCAPE) == 0;
}

/* In quotes, as plain ASCII on one line, and cut short if it is long. */
static void append_string(Buffer *out, Ref string)
{
    int32_t length = string_length(string), shown = 0;
    buffer_printf(out, "\"");
    for (size_t end = out->length + MAX_STRING_BYTES; shown < length && out->length < end; shown++) {
        uint16_t c;
        string_get_chars(string, shown, 1, &c);
        if (c == '"' || c == '\\' || c == '\n')
            buffer_printf(out, "\\%c", c == '\n' ? 'n' : c);
        else
            buffer_printf(out, c >= ' ' && c <= '~' ? "%c" : "\\u%04x", c);
    }
    buffer_printf(out, shown < length ? "\"..." : "\"");
}

static void announce_thread_locked(Buffer *out)
{
    Thread *t = thread_current();
    Ref name =
        t && t->object ? object_get_ref(t->object, KNOWN_OFFSET("java/lang/Thread", "name")) : REF_NULL;
    if (!name || last_speaker == object_identity_hash(t, t->object))
        return;
    last_speaker = object_identity_hash(t, t->object);
    buffer_printf(out, "thread ");
    append_string(out, name);
    buffer_printf(out, "\n");
}

void trace_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = xvasprintf(format, arguments);
    va_end(arguments);
    int depth = trace_place.depth < MAX_INDENTED_DEPTH ? (int)trace_place.depth : MAX_INDENTED_DEPTH;
    Buffer out = {0};
    pthread_mutex_lock(&lock);
    announce_thread_locked(&out);
    buffer_printf(&out, "%*s%s\n", 2 * depth, "", text);
    embedder_print(stderr, "%s", out.bytes);
    pthread_mutex_unlock(&lock);
    free(out.bytes);
}

static int compare_named(const void *a, const void *b)
{
    uint64_t first = ((const Named *)a)->key, second = ((const Named *)b)->key;
    return (first > second) - (first < second);
}

/* Objects are numbered as they first appear. */
static uint64_t number_of(Thread *t, Ref object, bool *is_new)
{
    Named *named = xmalloc(sizeof *named);
    named->key = (uint64_t)object_header(object)->class_id << 32 | (uint32_t)object_identity_hash(t, object);
    pthread_mutex_lock(&lock);
    Named **found = tsearch(named, &named_objects, compare_named);
    if (!found)
        fatal("out of memory for the names of traced objects");
    *is_new = *found == named;
    if (*is_new)
        named->number = ++named_count;
    uint64_t number = (*found)->number;
    pthread_mutex_unlock(&lock);
    if (!*is_new)
        free(named);
    return number;
}

static const char *simple_name(const Class *class)
{
    const char *name = class_external_name(class), *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* As in Square#2 and int[3][]#7. A long name gives way to the number. */
static void append_object(Buffer *out, Ref object, uint64_t number)
{
    const Class *class = object_class(object);
    buffer_printf(out, "%.48s", simple_name(class_element(class)));
    if (class_is_array(class))
        buffer_printf(out, "[%d]", array_length(object));
    for (unsigned i = 1; i < class->dimensions; i++)
        buffer_printf(out, "[]");
    buffer_printf(out, "#%" PRIu64, number);
}

static void append_reference(Thread *t, Buffer *out, Ref object)
{
    if (!object) {
        buffer_printf(out, "null");
        return;
    }
    if (object_class(object) == KNOWN_LOADED_CLASS("java/lang/Class")) {
        buffer_printf(out, "%s.class", simple_name(mirror_class(object)));
        return;
    }
    bool is_new;
    append_object(out, object, number_of(t, object, &is_new));
    /* Its constructor may not have run. */
    if (object_class(object) == KNOWN_LOADED_CLASS(STRING) &&
        object_get_ref(object, KNOWN_OFFSET(STRING, "value")))
        append_string(out, object);
}

/* With the fewest digits that give the same value back. */
static void append_floating(Buffer *out, double value, bool is_float)
{
    char text[32];
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    buffer_printf(out, "%s%c", text, is_float ? 'F' : 'D');
}

TraceValue trace_value(Thread *t, BasicType type, Value value)
{
    Buffer out = {0};
    if (type == TYPE_REF)
        append_reference(t, &out, value.ref);
    else if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
        append_floating(&out, type == TYPE_FLOAT ? value.f : value.d, type == TYPE_FLOAT);
    else if (type == TYPE_LONG)
        buffer_printf(&out, "%" PRId64 "L", value.j);
    else
        buffer_printf(&out, "%d", value.i);
    TraceValue shown = {.number = value.i};
    snprintf(shown.text, sizeof shown.text, "%s", out.bytes);
    free(out.bytes);
    return shown;
}

void trace_class(const char *verb, const Class *class, const char *detail)
{
    bool shown = trace_place.state != TRACE_OUTSIDE;
    for (unsigned i = 0; !shown && i < class->method_count; i++)
        shown = trace_selects(&class->methods[i]);
    if (shown)
        trace_line("%s %s%s", verb, class_external_name(class), detail);
}

void trace_allocation(Thread *t, Ref object)
{
    if (trace_place.state != TRACE_BYTECODE && trace_place.state != TRACE_NATIVE)
        return;
    bool is_new;
    uint64_t number = number_of(t, object, &is_new);
    if (!is_new)
        return;
    const Class *class = object_class(object);
    size_t size_bytes = class_is_array(class) ? ARRAY_DATA_OFFSET + ((size_t)array_length(object)
                                                                     << class->layout.element_shift)
                                              : class->layout.size_bytes;
    Buffer name = {0};
    append_object(&name, object, number);
    trace_line("allocate %s, %zu bytes", name.bytes, ALIGN_UP(size_bytes, 8));
    free(name.bytes);
}
