/* An archive ends with its directory and an end record, which gives the directory's size and its offset from
 * the archive's start. So the start is found from the back. */
#include "loader/find/jar_extent.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/util.h"

/* Lengths of records, and offsets in them, in bytes. */
enum {
    SIGNATURE_BYTES = 4,
    END_DIRECTORY_SIZE = 12,
    END_DIRECTORY_OFFSET = 16,
    END_COMMENT_LENGTH = 20,
    END_BYTES = 22,
    /* A large archive has a wider end record, and then a locator, before the ordinary one. */
    WIDE_END_DIRECTORY_SIZE = 40,
    WIDE_END_DIRECTORY_OFFSET = 48,
    WIDE_END_BYTES = 56,
    LOCATOR_BYTES = 20,
    /* How much of the file is searched: these records, and the longest comment or as much padding. */
    TAIL_BYTES = WIDE_END_BYTES + LOCATOR_BYTES + END_BYTES + UINT16_MAX,
};

typedef struct {
    int file;
    uint64_t start;
    const uint8_t *bytes;
} Tail;

static uint64_t little_endian(const uint8_t *bytes, unsigned count)
{
    uint64_t number = 0;
    while (count > 0)
        number = number << 8 | bytes[--count];
    return number;
}

static bool has_signature(const uint8_t *record, const char *signature)
{
    return memcmp(record, signature, SIGNATURE_BYTES) == 0;
}

static bool directory_is_at(int file, uint64_t position)
{
    uint8_t record[SIGNATURE_BYTES];
    return pread(file, record, sizeof record, (off_t)position) == sizeof record &&
           has_signature(record, "PK\1\2");
}

/* False unless an end record is `at` that place in the tail. A comment may hold the signature by chance. */
static bool read_end(const Tail *tail, size_t at, JarExtent *extent)
{
    const uint8_t *record = tail->bytes + at;
    if (!has_signature(record, "PK\5\6"))
        return false;
    uint64_t end = tail->start + at + END_BYTES + little_endian(record + END_COMMENT_LENGTH, 2);
    uint64_t size_bytes = little_endian(record + END_DIRECTORY_SIZE, 4);
    uint64_t offset = little_endian(record + END_DIRECTORY_OFFSET, 4);
    if (at >= WIDE_END_BYTES + LOCATOR_BYTES && has_signature(record - LOCATOR_BYTES, "PK\6\7") &&
        has_signature(record - LOCATOR_BYTES - WIDE_END_BYTES, "PK\6\6")) {
        at -= WIDE_END_BYTES + LOCATOR_BYTES;
        size_bytes = little_endian(tail->bytes + at + WIDE_END_DIRECTORY_SIZE, 8);
        offset = little_endian(tail->bytes + at + WIDE_END_DIRECTORY_OFFSET, 8);
    }
    uint64_t directory_end = tail->start + at;
    if (size_bytes > directory_end || offset > directory_end - size_bytes)
        return false;
    uint64_t directory = directory_end - size_bytes;
    *extent = (JarExtent){directory - offset, end - (directory - offset)};
    return size_bytes > 0 ? directory_is_at(tail->file, directory) : directory == 0;
}

static const char *search(int file, JarExtent *extent)
{
    off_t file_bytes = lseek(file, 0, SEEK_END);
    if (file_bytes < 0)
        return strerror(errno);
    AUTO_FREE uint8_t *bytes = xmalloc(TAIL_BYTES);
    Tail tail = {file, file_bytes > TAIL_BYTES ? (uint64_t)file_bytes - TAIL_BYTES : 0, bytes};
    ssize_t length = pread(file, bytes, TAIL_BYTES, (off_t)tail.start);
    if (length < 0)
        return strerror(errno);
    for (ssize_t at = length - END_BYTES; at >= 0; at--) {
        if (read_end(&tail, (size_t)at, extent))
            return extent->start + extent->size_bytes > (uint64_t)file_bytes ? "its end is cut off" : NULL;
    }
    return "it has no directory of entries, so it is damaged or is not a jar";
}

const char *jar_find_extent(const char *path, JarExtent *extent)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    const char *failure = search(file, extent);
    close(file);
    return failure;
}
