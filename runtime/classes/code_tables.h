/* The tables in a method's Code attribute that say where its lines and local variables are. A table may be
 * spread over several attributes. Nothing here collects.
 *
 *     for (TableWalk walk = table_walk_begin(method, name, entry_bytes); table_walk_next(&walk);)
 */
#pragma once

#include "runtime/classes/pool.h"

#define LOCAL_TABLE "LocalVariableTable"
#define LOCAL_ENTRY_BYTES 10

typedef struct {
    const uint8_t *entry;

    const Class *version;
    const char *name;
    size_t entry_bytes;
    AttributeWalk attributes;
    const uint8_t *next, *end;
} TableWalk;

static inline TableWalk table_walk_begin(const Method *method, const char *name, size_t entry_bytes)
{
    return (TableWalk){
        .version = method_version(method),
        .name = name,
        .entry_bytes = entry_bytes,
        .attributes = attribute_walk_begin(method->code_attribute ? method_body(method).attributes : NULL)};
}

static inline bool table_walk_next(TableWalk *walk)
{
    while ((size_t)(walk->end - walk->next) < walk->entry_bytes) {
        if (!attribute_walk_next(&walk->attributes))
            return false;
        Span body = walk->attributes.body, name = pool_text(walk->version, walk->attributes.name_index);
        if (span_equals(name, walk->name, strlen(walk->name)) && body.length >= 2 &&
            attribute_exists_in(walk->name, walk->version->major_version)) {
            walk->next = body.bytes + 2;
            walk->end = body.bytes + body.length;
        }
    }
    walk->entry = walk->next;
    walk->next += walk->entry_bytes;
    return true;
}

typedef struct {
    uint16_t start, length, index;
    const Symbol *name, *descriptor;
} LocalVariable;

static inline LocalVariable local_variable_at(const Method *method, const uint8_t *entry)
{
    const Class *version = method_version(method);
    return (LocalVariable){read_u16(entry), read_u16(entry + 2), read_u16(entry + 8),
                           pool_symbol(version, read_u16(entry + 4)),
                           pool_symbol(version, read_u16(entry + 6))};
}

static inline bool method_has_local_table(const Method *method)
{
    return method->code_attribute &&
           class_find_attribute(method_version(method), method_body(method).attributes, LOCAL_TABLE).bytes;
}
