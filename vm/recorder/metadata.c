/* The description is a tree of elements, as in XML: each has a name, attributes and children. All its texts
 * are numbers in a table that comes first. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "vm/recorder/encoding.h"

#define MAX_ATTRIBUTES 5

/* Annotations are types too, with the ids that follow. */
typedef enum {
    LABEL = JFR_TYPE_END,
    CATEGORY,
    CONTENT_TYPE,
    TIMESTAMP,
    TIMESPAN,
    DATA_AMOUNT,
    PERCENTAGE,
    MEMORY_ADDRESS,
    ANNOTATION_END,
} Annotation;

static const struct {
    const char *name;
    bool has_value;
} annotations[ANNOTATION_END] = {
    [LABEL] = {"jdk.jfr.Label", true},        [CATEGORY] = {"jdk.jfr.Category", true},
    [CONTENT_TYPE] = {"jdk.jfr.ContentType"}, [TIMESTAMP] = {"jdk.jfr.Timestamp", true},
    [TIMESPAN] = {"jdk.jfr.Timespan", true},  [DATA_AMOUNT] = {"jdk.jfr.DataAmount", true},
    [PERCENTAGE] = {"jdk.jfr.Percentage"},    [MEMORY_ADDRESS] = {"jdk.jfr.MemoryAddress"},
};

static const struct {
    Annotation annotation;
    const char *value;
} units[] = {
    [UNIT_AT_TICKS] = {TIMESTAMP, "TICKS"},
    [UNIT_AT_EPOCH_MILLIS] = {TIMESTAMP, "MILLISECONDS_SINCE_EPOCH"},
    [UNIT_TICKS] = {TIMESPAN, "TICKS"},
    [UNIT_NANOS] = {TIMESPAN, "NANOSECONDS"},
    [UNIT_MILLIS] = {TIMESPAN, "MILLISECONDS"},
    [UNIT_BYTES] = {DATA_AMOUNT, "BYTES"},
    [UNIT_SHARE] = {PERCENTAGE},
    [UNIT_ADDRESS] = {MEMORY_ADDRESS},
};

typedef struct {
    VECTOR(char *) texts;
    Buffer tree;
} Description;

/* One with a null value is left out. */
typedef struct {
    const char *name, *value;
} Attribute;

static void put_text(Description *description, const char *text)
{
    uint32_t number = 0;
    while (number < description->texts.count && strcmp(description->texts.items[number], text) != 0)
        number++;
    if (number == description->texts.count)
        VECTOR_PUSH(&description->texts, xstrdup(text));
    jfr_put_number(&description->tree, number);
}

/* Its children are to follow. */
static void put_element(Description *description, const char *name, unsigned children,
                        const Attribute attributes[MAX_ATTRIBUTES])
{
    unsigned count = 0;
    for (unsigned i = 0; i < MAX_ATTRIBUTES; i++)
        count += attributes[i].value != NULL;
    put_text(description, name);
    jfr_put_number(&description->tree, count);
    for (unsigned i = 0; i < MAX_ATTRIBUTES; i++) {
        if (attributes[i].value) {
            put_text(description, attributes[i].name);
            put_text(description, attributes[i].value);
        }
    }
    jfr_put_number(&description->tree, children);
}

#define ELEMENT(description, name, children, ...) \
    put_element(description, name, children, (Attribute[MAX_ATTRIBUTES]){__VA_ARGS__})

static void put_annotation(Description *description, Annotation annotation, const char *value)
{
    AUTO_FREE char *id = xasprintf("%d", annotation);
    ELEMENT(description, "annotation", 0, {"class", id}, {"value", value});
}

static void put_category(Description *description, const char *path)
{
    AUTO_FREE char *id = xasprintf("%d", CATEGORY), *copy = xstrdup(path);
    char *rest = copy;
    const char *first = strsep(&rest, "/"), *second = strsep(&rest, "/");
    ELEMENT(description, "annotation", 0, {"class", id}, {"value-0", first}, {"value-1", second},
            {"value-2", rest});
}

static void put_field(Description *description, const JfrField *field)
{
    AUTO_FREE char *type = xasprintf("%d", field->type);
    ELEMENT(description, "field", (field->label != NULL) + (field->unit != UNIT_NONE), {"name", field->name},
            {"class", type}, {"constantPool", field->type >= JFR_FIRST_CONSTANT ? "true" : NULL},
            {"dimension", field->is_array ? "1" : NULL});
    if (field->label)
        put_annotation(description, LABEL, field->label);
    if (field->unit != UNIT_NONE)
        put_annotation(description, units[field->unit].annotation, units[field->unit].value);
}

static void put_type(Description *description, JfrType type)
{
    const JfrTypeInfo *info = &jfr_types[type];
    AUTO_FREE char *id = xasprintf("%d", type);
    unsigned count = 0;
    while (info->fields && info->fields[count].name)
        count++;
    bool is_event = type >= JFR_FIRST_EVENT;
    /* A reader takes a value of a simple type for that of its one field. */
    ELEMENT(description, "class", count + (info->label != NULL) + is_event, {"name", info->name}, {"id", id},
            {"superType", is_event ? "jdk.jfr.Event" : NULL}, {"simpleType", count == 1 ? "true" : NULL});
    for (unsigned i = 0; i < count; i++)
        put_field(description, &info->fields[i]);
    if (info->label)
        put_annotation(description, LABEL, info->label);
    if (is_event)
        put_category(description, info->category);
}

static void put_annotation_type(Description *description, Annotation annotation)
{
    AUTO_FREE char *id = xasprintf("%d", annotation);
    bool has_value = annotations[annotation].has_value, gives_unit = annotation > CONTENT_TYPE;
    ELEMENT(description, "class", has_value + gives_unit, {"name", annotations[annotation].name}, {"id", id},
            {"superType", "java.lang.annotation.Annotation"});
    if (has_value)
        put_field(description, &(JfrField){"value", JFR_STRING, .is_array = annotation == CATEGORY});
    if (gives_unit)
        put_annotation(description, CONTENT_TYPE, NULL);
}

static Buffer describe(void)
{
    Description description = {0};
    ELEMENT(&description, "root", 2, {NULL});
    ELEMENT(&description, "metadata", ANNOTATION_END - JFR_FIRST_TYPE, {NULL});
    for (JfrType type = JFR_FIRST_TYPE; type < JFR_TYPE_END; type++)
        put_type(&description, type);
    for (Annotation annotation = LABEL; annotation < ANNOTATION_END; annotation++)
        put_annotation_type(&description, annotation);
    struct tm local;
    AUTO_FREE char *offset = xasprintf("%ld", localtime_r(&(time_t){time(NULL)}, &local)->tm_gmtoff * 1000);
    ELEMENT(&description, "region", 0, {"locale", "en"}, {"gmtOffset", offset});

    Buffer bytes = {0};
    jfr_put_number(&bytes, description.texts.count);
    VECTOR_EACH (text, &description.texts) {
        jfr_put_text(&bytes, *text);
        free(*text);
    }
    buffer_append(&bytes, description.tree.bytes, description.tree.length);
    free((void *)description.texts.items);
    free(description.tree.bytes);
    return bytes;
}

void jfr_put_metadata(Buffer *out, int64_t ticks)
{
    static Buffer description;
    if (!description.bytes)
        description = describe();
    size_t start = jfr_begin_record(out, JFR_METADATA_ID);
    jfr_put_number(out, (uint64_t)ticks);
    jfr_put_number(out, 0); /* Its duration. */
    /* A reader skips a description that has the same number as the one before. */
    jfr_put_number(out, hash_bytes(description.bytes, description.length));
    buffer_append(out, description.bytes, description.length);
    jfr_end_record(out, start);
}
