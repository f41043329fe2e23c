#include "vm/recorder/chunk.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/base/hash_index.h"
#include "vm/process/clock.h"
#include "vm/recorder/encoding.h"

#define HEADER_BYTES 68
#define MAGIC 0x464c5200 /* "FLR" */
#define MAJOR_VERSION 2
#define MINOR_VERSION 1
#define FLAG_COMPRESSED_INTEGERS 1
/* So that a key takes eight bytes. */
#define KEY_BITS 56

typedef struct {
    int64_t start_ticks;
    Buffer events;
    struct {
        Buffer bytes;
        uint32_t count;
    } pools[JFR_FIRST_EVENT];
    VECTOR(uint64_t) keys; /* Of the constants, with the type above each. */
    HashIndex index;
    size_t size_bytes, lost_bytes;
} Chunk;

static struct {
    pthread_mutex_t lock;
    Chunk *chunk; /* Null while none is open. */
    ChunkLimits limits;
    bool dropping; /* What the lock's holder adds. It is settled at once, so no event lacks a constant. */
    bool posted;
    size_t all_lost_bytes;
} open = {PTHREAD_MUTEX_INITIALIZER};

static void begin_locked(int64_t ticks)
{
    open.chunk = xcalloc(1, sizeof(Chunk));
    open.chunk->start_ticks = ticks;
    open.posted = false;
}

void chunk_open(ChunkLimits limits)
{
    pthread_mutex_lock(&open.lock);
    open.limits = limits;
    if (!open.chunk)
        begin_locked(clock_uptime_nanos());
    pthread_mutex_unlock(&open.lock);
}

bool chunk_lock_to_describe(void)
{
    pthread_mutex_lock(&open.lock);
    open.dropping = false;
    if (open.chunk)
        return true;
    pthread_mutex_unlock(&open.lock);
    return false;
}

bool chunk_lock(void)
{
    if (!chunk_lock_to_describe())
        return false;
    open.dropping = open.chunk->size_bytes >= open.limits.most_bytes;
    return true;
}

void chunk_unlock(void)
{
    if (!open.posted && open.chunk->size_bytes >= open.limits.full_bytes) {
        open.posted = true;
        sem_post(open.limits.filled);
    }
    pthread_mutex_unlock(&open.lock);
}

bool chunk_is_full(void)
{
    pthread_mutex_lock(&open.lock);
    bool full = open.chunk && open.posted;
    pthread_mutex_unlock(&open.lock);
    return full;
}

void chunk_add_event(JfrType type, const JfrValue *values, size_t count)
{
    Buffer *events = &open.chunk->events;
    size_t start = jfr_begin_record(events, type);
    jfr_put_fields(events, type, values, count);
    jfr_end_record(events, start);
    *(open.dropping ? &open.chunk->lost_bytes : &open.chunk->size_bytes) += events->length - start;
    if (open.dropping)
        events->length = start;
}

bool chunk_lacks(JfrType type, int64_t key)
{
    Chunk *chunk = open.chunk;
    if (open.dropping)
        return false;
    uint64_t typed = (uint64_t)key ^ (uint64_t)type << KEY_BITS;
    uint32_t hash = hash_two(typed, 0);
    for (HashProbe probe = hash_index_probe(&chunk->index, hash); hash_probe_next(&probe);)
        if (chunk->keys.items[probe.position] == typed)
            return false;
    hash_index_add(&chunk->index, hash, chunk->keys.count);
    VECTOR_PUSH(&chunk->keys, typed);
    return true;
}

void chunk_add_constant(JfrType type, int64_t key, const JfrValue *values, size_t count)
{
    Buffer *pool = &open.chunk->pools[type].bytes;
    size_t start = pool->length;
    jfr_put_number(pool, (uint64_t)key);
    jfr_put_fields(pool, type, values, count);
    open.chunk->pools[type].count++;
    open.chunk->size_bytes += pool->length - start;
}

int64_t chunk_mix_key(uint64_t key, uint64_t number)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t mixed = key * golden_ratio + number;
    mixed = (mixed ^ mixed >> 32) * golden_ratio;
    return (int64_t)((mixed ^ mixed >> 29) * golden_ratio >> (64 - KEY_BITS)) ?: 1;
}

int64_t chunk_text(JfrType type, const char *text)
{
    if (!text)
        return 0;
    int64_t key = 1;
    for (const char *letter = text; *letter; letter++)
        key = chunk_mix_key((uint64_t)key, (uint8_t)*letter);
    if (chunk_lacks(type, key))
        chunk_add_constant(type, key, JFR_VALUES({.text = text}));
    return key;
}

/* Frees the pools. */
static void put_constants(Buffer *out, Chunk *chunk, int64_t ticks)
{
    unsigned count = 0;
    for (JfrType type = JFR_FIRST_CONSTANT; type < JFR_FIRST_EVENT; type++)
        count += chunk->pools[type].count > 0;
    size_t start = jfr_begin_record(out, JFR_CONSTANTS_ID);
    jfr_put_number(out, (uint64_t)ticks);
    jfr_put_number(out, 0);   /* Its duration. */
    jfr_put_number(out, 0);   /* How far off the chunk's previous record of this kind is: it has none. */
    jfr_put_fixed(out, 0, 1); /* Its flags. */
    jfr_put_number(out, count);
    for (JfrType type = JFR_FIRST_CONSTANT; type < JFR_FIRST_EVENT; type++) {
        Buffer *pool = &chunk->pools[type].bytes;
        if (chunk->pools[type].count) {
            jfr_put_number(out, type);
            jfr_put_number(out, chunk->pools[type].count);
            buffer_append(out, pool->bytes, pool->length);
        }
        free(pool->bytes);
    }
    jfr_end_record(out, start);
}

/* Frees the chunk. */
static Buffer assemble(Chunk *chunk, int64_t end_ticks)
{
    Buffer tail = {0}, out = {0};
    put_constants(&tail, chunk, end_ticks);
    size_t constants_offset = HEADER_BYTES + chunk->events.length,
           metadata_offset = constants_offset + tail.length;
    jfr_put_metadata(&tail, end_ticks);
    jfr_put_fixed(&out, MAGIC, 4);
    jfr_put_fixed(&out, MAJOR_VERSION, 2);
    jfr_put_fixed(&out, MINOR_VERSION, 2);
    jfr_put_fixed(&out, constants_offset + tail.length, 8);
    jfr_put_fixed(&out, constants_offset, 8);
    jfr_put_fixed(&out, metadata_offset, 8);
    jfr_put_fixed(&out, (uint64_t)(clock_start_millis() * NANOS_PER_MILLI + chunk->start_ticks), 8);
    jfr_put_fixed(&out, (uint64_t)(end_ticks - chunk->start_ticks), 8);
    jfr_put_fixed(&out, (uint64_t)chunk->start_ticks, 8);
    jfr_put_fixed(&out, NANOS_PER_SECOND, 8);
    jfr_put_fixed(&out, FLAG_COMPRESSED_INTEGERS,
                  4); /* The first byte, 0, says that the chunk is finished. */
    buffer_append(&out, chunk->events.bytes ?: "", chunk->events.length);
    buffer_append(&out, tail.bytes, tail.length);
    free(tail.bytes);
    free(chunk->events.bytes);
    free(chunk->keys.items);
    hash_index_free(&chunk->index);
    free(chunk);
    return out;
}

Buffer chunk_seal(bool last)
{
    if (!chunk_lock_to_describe())
        fatal("no chunk of a flight recording is open");
    Chunk *chunk = open.chunk;
    int64_t ticks = clock_uptime_nanos();
    open.all_lost_bytes += chunk->lost_bytes;
    if (chunk->lost_bytes)
        chunk_add_event(JFR_DATA_LOSS,
                        JFR_VALUES({ticks}, {(int64_t)chunk->lost_bytes}, {(int64_t)open.all_lost_bytes}));
    open.chunk = NULL;
    if (!last)
        begin_locked(ticks);
    pthread_mutex_unlock(&open.lock);
    return assemble(chunk, ticks);
}
