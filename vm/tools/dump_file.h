/* A new private file, written from start to end through one buffer, and compressed if that is asked for. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "runtime/base/util.h"

#define DUMP_BUFFER_BYTES ((size_t)1 << 20)

typedef struct {
    uint8_t *buffer, *cursor;
    uint64_t written_bytes;
    int error; /* The first errno. From then on, everything is discarded. */

    /* Private. */
    const char *path;
    int descriptor;
    struct Compressor *compressor;
} DumpFile;

/* Fails if anything has that name already. A `gzip_level` of 0 means no compression. Whatever these two
 * return, `error` says why. */
MUST_USE bool dump_file_create(DumpFile *file, const char *path, unsigned gzip_level);
/* Removes a file that is incomplete. */
MUST_USE bool dump_file_close(DumpFile *file);

void dump_file_flush(DumpFile *file);
void dump_file_put_bytes(DumpFile *file, const void *bytes, size_t count);

static inline size_t dump_file_room(const DumpFile *file)
{
    return DUMP_BUFFER_BYTES - (size_t)(file->cursor - file->buffer);
}

/* Stores the low `size_bytes` of `value`, big-endian. */
static ALWAYS_INLINE void store_big_endian(uint8_t *place, uint64_t value, size_t size_bytes)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < size_bytes; i++)
        place[i] = (uint8_t)(value >> 8 * (size_bytes - 1 - i));
}

static ALWAYS_INLINE void dump_file_put(DumpFile *file, uint64_t value, size_t size_bytes)
{
    if (unlikely(dump_file_room(file) < size_bytes))
        dump_file_flush(file);
    uint8_t *place = file->cursor;
    file->cursor = place + size_bytes;
    store_big_endian(place, value, size_bytes);
}
