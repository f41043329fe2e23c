/* Nothing has checked these attributes, so a fault in one ends the walk, and is left for the JDK to find. */
#include "loader/redefine/annotation_pool.h"

#include <stdlib.h>

#include "loader/redefine/history.h"
#include "runtime/classes/pool.h"

#define MAX_NESTING 200

typedef struct {
    History *history;
    const ConstantPool *from;
    uint8_t *body;
    size_t at, length; /* `at` is past the end once the body is found to be malformed. */
} Translation;

/* Annotations use only text and numbers, which name no other entry. */
static Span plain_entry(const ConstantPool *pool, uint32_t index)
{
    PoolTag tag = pool_tag_in(pool, index);
    return tag >= POOL_UTF8 && tag <= POOL_DOUBLE ? pool_whole_entry_in(pool, index) : (Span){0};
}

static void add_entry(AnnotationPool *pool, Span entry)
{
    if (entry.bytes)
        hash_index_add(&pool->index, hash_bytes(entry.bytes, entry.length), pool->entries.count);
    VECTOR_PUSH(&pool->entries, entry);
}

/* 0, which is no entry's, if the pool is full. */
static uint32_t index_of_locked(History *history, Span entry)
{
    AnnotationPool *pool = &history->annotations;
    while (pool->entries.count < history->class->pool->count)
        add_entry(pool, plain_entry(history->class->pool, pool->entries.count));
    HashProbe probe = hash_index_probe(&pool->index, hash_bytes(entry.bytes, entry.length));
    while (hash_probe_next(&probe))
        if (span_equals(pool->entries.items[probe.position], (const char *)entry.bytes, entry.length))
            return probe.position;
    if (pool->entries.count > UINT16_MAX)
        return 0;
    add_entry(pool, (Span){memcpy(xmalloc(entry.length), entry.bytes, entry.length), entry.length});
    return pool->entries.count - 1;
}

static bool is_good(const Translation *walk)
{
    return walk->at <= walk->length;
}

static uint32_t take(Translation *walk, size_t bytes)
{
    walk->at += bytes;
    if (!is_good(walk))
        return 0;
    const uint8_t *p = walk->body + walk->at - bytes;
    return bytes == 1 ? *p : read_u16(p);
}

static void translate_index(Translation *walk)
{
    Span entry = plain_entry(walk->from, take(walk, 2));
    if (!is_good(walk))
        return;
    uint32_t index = entry.bytes ? index_of_locked(walk->history, entry) : 0;
    walk->body[walk->at - 2] = (uint8_t)(index >> 8);
    walk->body[walk->at - 1] = (uint8_t)index;
}

static void translate_annotation(Translation *walk, unsigned depth);

static void translate_value(Translation *walk, unsigned depth)
{
    uint32_t tag = take(walk, 1);
    if (depth > MAX_NESTING) {
        walk->at = walk->length + 1;
    } else if (tag == '@') {
        translate_annotation(walk, depth + 1);
    } else if (tag == '[') {
        for (uint32_t count = take(walk, 2); count > 0 && is_good(walk); count--)
            translate_value(walk, depth + 1);
    } else {
        translate_index(walk);
        if (tag == 'e')
            translate_index(walk);
    }
}

static void translate_annotation(Translation *walk, unsigned depth)
{
    translate_index(walk);
    for (uint32_t count = take(walk, 2); count > 0 && is_good(walk); count--) {
        translate_index(walk);
        translate_value(walk, depth);
    }
}

/* The target and the path before a type annotation (JVMS 4.7.20), outside a Code attribute. */
static void skip_target(Translation *walk)
{
    static const uint8_t target_bytes[] = {
        [0x00] = 1, [0x01] = 1, [0x10] = 2, [0x11] = 2, [0x12] = 2, [0x16] = 1, [0x17] = 2};
    uint32_t type = take(walk, 1);
    walk->at += type < COUNT_OF(target_bytes) ? target_bytes[type] : walk->length;
    size_t path_length = take(walk, 1);
    walk->at += 2 * path_length;
}

static void translate_list(Translation *walk, bool of_types)
{
    for (uint32_t count = take(walk, 2); count > 0 && is_good(walk); count--) {
        if (of_types)
            skip_target(walk);
        translate_annotation(walk, 0);
    }
}

void annotation_pool_translate(const Class *version, const char *name, uint8_t *body, uint32_t length)
{
    Translation walk = {history_of(version), version->pool, .length = length};
    walk.body = body;
    pthread_mutex_lock(&records_lock);
    if (strcmp(name, "AnnotationDefault") == 0)
        translate_value(&walk, 0);
    else if (strcmp(name, "RuntimeVisibleParameterAnnotations") == 0)
        for (uint32_t count = take(&walk, 1); count > 0; count--)
            translate_list(&walk, false);
    else
        translate_list(&walk, strcmp(name, "RuntimeVisibleTypeAnnotations") == 0);
    pthread_mutex_unlock(&records_lock);
}

Span annotation_pool_added_entry(const Class *class, uint32_t index)
{
    const History *history = history_of(class);
    if (!history || index < class->pool->count)
        return (Span){0};
    pthread_mutex_lock(&records_lock);
    const AnnotationPool *pool = &history->annotations;
    Span entry = index < pool->entries.count ? pool->entries.items[index] : (Span){0};
    pthread_mutex_unlock(&records_lock);
    return entry;
}

void annotation_pool_free(History *history)
{
    AnnotationPool *pool = &history->annotations;
    for (uint32_t i = history->class->pool->count; i < pool->entries.count; i++)
        free((void *)pool->entries.items[i].bytes);
    free(pool->entries.items);
    hash_index_free(&pool->index);
}
