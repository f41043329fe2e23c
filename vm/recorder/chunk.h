/* The open chunk. A recording is a row of chunks, each a file that stands alone: events, the constants that
 * they name, and a description of the types. All threads add to this one, under one lock, which nobody holds
 * across a poll or a wait.
 *
 * A constant is written out when it is first named, so the chunk points to nothing that could be unloaded.
 * Readers take equal keys in different chunks for one constant, so a key follows from what it names. */
#pragma once

#include <semaphore.h>

#include "runtime/base/util.h"
#include "vm/recorder/types.h"

typedef struct {
    size_t full_bytes; /* At this size, `filled` is posted. */
    size_t most_bytes; /* From this one on, events are dropped and counted. */
    sem_t *filled;
} ChunkLimits;

/* Opens a chunk, or changes the limits of the open one. */
void chunk_open(ChunkLimits limits);
bool chunk_is_full(void);
/* Returns the open chunk's bytes, which the caller frees, and opens the next unless it is the `last`. */
Buffer chunk_seal(bool last);

/* False, and without the lock, if no chunk is open. */
MUST_USE bool chunk_lock(void);
/* The same for the few events that describe a chunk, which are never dropped. */
MUST_USE bool chunk_lock_to_describe(void);
void chunk_unlock(void);

/* The rest need the lock. */

void chunk_add_event(JfrType type, const JfrValue *values, size_t count);
/* True the first time that it is asked, and the caller then adds the constant. It may add others first. */
MUST_USE bool chunk_lacks(JfrType type, int64_t key);
void chunk_add_constant(JfrType type, int64_t key, const JfrValue *values, size_t count);
/* Adds a constant whose one field is this text, if it is new, and returns its key. 0 for null. */
int64_t chunk_text(JfrType type, const char *text);

/* A key that is not 0, from another or any number, and one more number. */
int64_t chunk_mix_key(uint64_t key, uint64_t number);

/* The last two arguments of those that add. */
#define JFR_VALUES(...) (const JfrValue[]){__VA_ARGS__}, COUNT_OF(((const JfrValue[]){__VA_ARGS__}))
