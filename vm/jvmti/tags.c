/* Objects move, so a table finds one by its identity hash, and holds it in a weak root. */
#include "vm/jvmti/tags.h"

#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/base/hash_index.h"
#include "vm/jvmti/events.h"
#include "vm/jvmti/heap_events.h"

#define LEAST_ENTRIES_TO_SWEEP 1024

typedef struct {
    RefSlot *object;
    jlong tag; /* 0 once it is taken away: the entry stays until the next sweep. */
    uint32_t hash;
} TagEntry;

typedef struct TagTable {
    VECTOR(TagEntry) entries;
    HashIndex index;
    uint32_t swept_count; /* The entries that the last sweep left. */
    TagList dead;         /* Swept out, and not yet taken. */
} TagTable;

/* Guards every table. Never held across a poll. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* An object that has no hash yet has never been tagged. */
static TagEntry *find_locked(Thread *t, const TagTable *table, Ref object)
{
    uint32_t hash = object_header(object)->status >> OBJECT_HASH_SHIFT;
    if (!table || !hash)
        return NULL;
    for (HashProbe probe = hash_index_probe(&table->index, hash); hash_probe_next(&probe);)
        if (gc_weak_refers_to(&t->mutator, table->entries.items[probe.position].object, object))
            return &table->entries.items[probe.position];
    return NULL;
}

static bool reports_deaths(const Environment *environment, const TagTable *table)
{
    return table == environment->tables[TAGS_OF_OBJECTS] &&
           environment->enabled_events & EVENT_BIT(JVMTI_EVENT_OBJECT_FREE);
}

static void sweep_locked(Thread *t, const Environment *environment, TagTable *table)
{
    uint32_t kept = 0;
    VECTOR_EACH (entry, &table->entries) {
        if (entry->tag && !gc_weak_refers_to(&t->mutator, entry->object, REF_NULL)) {
            table->entries.items[kept++] = *entry;
            continue;
        }
        if (entry->tag && reports_deaths(environment, table))
            VECTOR_PUSH(&table->dead, entry->tag);
        gc_weak_root_free(&t->mutator, entry->object);
    }
    table->swept_count = kept;
    if (kept == table->entries.count)
        return;
    table->entries.count = kept;
    hash_index_free(&table->index);
    for (uint32_t i = 0; i < kept; i++)
        hash_index_add(&table->index, table->entries.items[i].hash, i);
}

static void add_locked(Thread *t, Environment *environment, TagKind kind, Ref object, jlong tag)
{
    if (!environment->tables[kind])
        environment->tables[kind] = xcalloc(1, sizeof(TagTable));
    TagTable *table = environment->tables[kind];
    if (table->entries.count >= 2 * table->swept_count + LEAST_ENTRIES_TO_SWEEP)
        sweep_locked(t, environment, table);
    uint32_t hash = (uint32_t)object_identity_hash(t, object);
    hash_index_add(&table->index, hash, table->entries.count);
    VECTOR_PUSH(&table->entries, (TagEntry){gc_weak_root_new(&t->mutator, object), tag, hash});
}

jlong tag_table_get(Thread *t, const Environment *environment, TagKind kind, Ref object)
{
    pthread_mutex_lock(&lock);
    const TagEntry *entry = find_locked(t, environment->tables[kind], object);
    jlong tag = entry ? entry->tag : 0;
    pthread_mutex_unlock(&lock);
    return tag;
}

void tag_table_set(Thread *t, Environment *environment, TagKind kind, Ref object, jlong tag)
{
    pthread_mutex_lock(&lock);
    TagEntry *entry = find_locked(t, environment->tables[kind], object);
    if (entry)
        entry->tag = tag;
    else if (tag)
        add_locked(t, environment, kind, object, tag);
    pthread_mutex_unlock(&lock);
}

static void free_table(Environment *environment, TagKind kind)
{
    pthread_mutex_lock(&lock);
    TagTable *table = environment->tables[kind];
    environment->tables[kind] = NULL;
    pthread_mutex_unlock(&lock);
    if (!table)
        return;
    VECTOR_EACH (entry, &table->entries)
        gc_weak_root_free(NULL, entry->object);
    free(table->entries.items);
    free(table->dead.items);
    hash_index_free(&table->index);
    free(table);
}

void tags_free(Environment *environment)
{
    for (TagKind kind = 0; kind < TAG_KIND_COUNT; kind++)
        free_table(environment, kind);
}

TagList tags_take_dead(Thread *t, Environment *environment)
{
    TagList dead = {0};
    pthread_mutex_lock(&lock);
    TagTable *table = environment->tables[TAGS_OF_OBJECTS];
    if (table) {
        sweep_locked(t, environment, table);
        dead = table->dead;
        table->dead = (TagList){0};
    }
    pthread_mutex_unlock(&lock);
    return dead;
}

JVMTI_FUNCTION(GetTag, jobject object, jlong *tag)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_tag_objects);
    JVMTI_REQUIRE(tag, NULL_POINTER);
    Ref ref = jni_ref(t, object);
    JVMTI_REQUIRE(ref, INVALID_OBJECT);
    *tag = tag_get(t, environment_of(env), ref);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetTag, jobject object, jlong tag)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_tag_objects);
    heap_events_expect_tags(t, environment_of(env));
    Ref ref = jni_ref(t, object);
    JVMTI_REQUIRE(ref, INVALID_OBJECT);
    tag_set(t, environment_of(env), ref, tag);
    return JVMTI_ERROR_NONE;
}

typedef struct {
    Ref object;
    jlong tag;
} Tagged;

static bool is_among(jlong tag, const jlong *tags, jint count)
{
    while (count > 0 && tags[count - 1] != tag)
        count--;
    return count > 0;
}

JVMTI_FUNCTION(GetObjectsWithTags, jint tag_count, const jlong *tags, jint *count, jobject **objects,
               jlong **found_tags)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_tag_objects);
    JVMTI_REQUIRE(tag_count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(tags && count, NULL_POINTER);
    JVMTI_REQUIRE(!is_among(0, tags, tag_count), ILLEGAL_ARGUMENT);
    VECTOR(Tagged) found = {0};
    pthread_mutex_lock(&lock);
    const TagTable *table = environment_of(env)->tables[TAGS_OF_OBJECTS];
    for (uint32_t i = 0; table && i < table->entries.count; i++) {
        const TagEntry *entry = &table->entries.items[i];
        Ref object =
            is_among(entry->tag, tags, tag_count) ? gc_load_weak(&t->mutator, entry->object) : REF_NULL;
        if (object)
            VECTOR_PUSH(&found, (Tagged){object, entry->tag});
    }
    pthread_mutex_unlock(&lock);
    *count = (jint)found.count;
    if (objects)
        *objects = jvmti_result_new(found.count * sizeof(jobject));
    if (found_tags)
        *found_tags = jvmti_result_new(found.count * sizeof(jlong));
    for (uint32_t i = 0; i < found.count; i++) {
        if (objects)
            (*objects)[i] = jni_local(t, found.items[i].object);
        if (found_tags)
            (*found_tags)[i] = found.items[i].tag;
    }
    free(found.items);
    return JVMTI_ERROR_NONE;
}
