#include "vm/recorder/repository.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"

typedef struct {
    char *bytes; /* Null once it is in a file. */
    size_t size_bytes;
    int64_t end_nanos;
} SealedChunk;

static VECTOR(SealedChunk) chunks;
static uint64_t first_number;
static char *folder; /* Null until a chunk is stored. */

static SealedChunk *chunk_numbered(uint64_t number)
{
    return &chunks.items[number - first_number];
}

/* The names sort by age, as `jfr assemble` needs. */
static char *path_of(uint64_t number)
{
    return xasprintf("%s/%012" PRIu64 ".jfr", folder, number);
}

void repository_add(Buffer chunk)
{
    VECTOR_PUSH(&chunks, (SealedChunk){xrealloc(chunk.bytes, chunk.length), chunk.length, monotonic_nanos()});
}

uint64_t repository_next_number(void)
{
    return first_number + chunks.count;
}

uint64_t repository_first_within(uint64_t first, size_t max_bytes, int64_t max_age_nanos)
{
    int64_t now_nanos = monotonic_nanos();
    uint64_t number = repository_next_number();
    for (size_t size_bytes = 0; number > first; number--) {
        const SealedChunk *chunk = chunk_numbered(number - 1);
        bool too_large = max_bytes && size_bytes + chunk->size_bytes > max_bytes;
        bool too_old = max_age_nanos && now_nanos - chunk->end_nanos > max_age_nanos;
        if (size_bytes && (too_large || too_old))
            break;
        size_bytes += chunk->size_bytes;
    }
    return number;
}

void repository_drop_before(uint64_t number)
{
    uint32_t count = (uint32_t)(number - first_number);
    for (uint32_t i = 0; i < count; i++) {
        AUTO_FREE char *path = chunks.items[i].bytes ? NULL : path_of(first_number + i);
        if (path)
            unlink(path);
        free(chunks.items[i].bytes);
    }
    chunks.count -= count;
    first_number = number;
    if (count)
        memmove(chunks.items, chunks.items + count, chunks.count * sizeof(SealedChunk));
    if (!chunks.count && folder) {
        rmdir(folder);
        free(folder);
        folder = NULL;
    }
}

/* Those that return a bool set errno if it is false. */

static bool write_all(int file, const char *bytes, size_t size_bytes)
{
    for (ssize_t count; size_bytes; bytes += count, size_bytes -= (size_t)count)
        if ((count = TEMP_FAILURE_RETRY(write(file, bytes, size_bytes))) < 0)
            return false;
    return true;
}

/* Closes the file either way. */
static bool close_after(int file, bool written)
{
    int error = errno;
    if (close(file) != 0 && written)
        return false;
    errno = error;
    return written;
}

static void remove_failed(const char *path)
{
    int error = errno;
    unlink(path);
    errno = error;
}

static bool create_folder(const char *parent)
{
    AUTO_FREE char *path = xasprintf("%s/weft-jfr-%d-XXXXXX", parent, getpid());
    (void)mkdir(parent, 0700);
    if (mkdtemp(path))
        folder = xstrdup(path);
    return folder != NULL;
}

static bool store_chunk(uint64_t number)
{
    SealedChunk *chunk = chunk_numbered(number);
    AUTO_FREE char *path = path_of(number);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    if (!close_after(file, write_all(file, chunk->bytes, chunk->size_bytes))) {
        remove_failed(path);
        return false;
    }
    free(chunk->bytes);
    chunk->bytes = NULL;
    return true;
}

bool repository_store(Buffer *report)
{
    const char *parent = tool_options.recording_folder ?: options_property("java.io.tmpdir") ?: "/tmp";
    for (uint64_t number = first_number; number < repository_next_number(); number++) {
        if (!chunk_numbered(number)->bytes || ((folder || create_folder(parent)) && store_chunk(number)))
            continue;
        /* A program may be short of descriptors for a moment. The chunk waits in memory. */
        if (errno == EMFILE || errno == ENFILE)
            return true;
        buffer_printf(report, "Cannot keep the flight recording in %s: %s\n", parent, strerror(errno));
        return false;
    }
    return true;
}

/* A chunk that a cleaner of old files has removed is left out. */
static bool copy_stored(uint64_t number, int out, size_t *total_bytes)
{
    size_t size_bytes = chunk_numbered(number)->size_bytes;
    AUTO_FREE char *path = path_of(number), *bytes = xmalloc(size_bytes);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT;
    errno = EIO;
    *total_bytes += size_bytes;
    return close_after(file, read(file, bytes, size_bytes) == (ssize_t)size_bytes) &&
           write_all(out, bytes, size_bytes);
}

/* Closes the file. */
static bool copy_chunks(uint64_t number, int out, size_t *total_bytes)
{
    bool done = true;
    for (*total_bytes = 0; done && number < repository_next_number(); number++) {
        const SealedChunk *chunk = chunk_numbered(number);
        done = chunk->bytes ? write_all(out, chunk->bytes, chunk->size_bytes)
                            : copy_stored(number, out, total_bytes);
        *total_bytes += chunk->bytes ? chunk->size_bytes : 0;
    }
    return close_after(out, done);
}

static bool replace_file(uint64_t first, const char *path, size_t *size_bytes)
{
    AUTO_FREE char *draft = xasprintf("%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;
    if (copy_chunks(first, file, size_bytes) && rename(draft, path) == 0)
        return true;
    remove_failed(draft);
    return false;
}

/* For a device, a pipe or a link, which must stay where it is. A pipe that nobody reads is an error. */
static bool write_through(uint64_t first, const char *path, size_t *size_bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    struct stat status;
    bool ready = fcntl(file, F_SETFL, 0) == 0 && fstat(file, &status) == 0 &&
                 (!S_ISREG(status.st_mode) || (fchmod(file, 0600) == 0 && ftruncate(file, 0) == 0));
    return ready ? copy_chunks(first, file, size_bytes) : close_after(file, false);
}

bool repository_copy(uint64_t first, const char *path, size_t *size_bytes, Buffer *report)
{
    struct stat status;
    bool is_plain = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
    if ((is_plain ? replace_file : write_through)(first, path, size_bytes))
        return true;
    buffer_printf(report, "Cannot write the flight recording to %s: %s\n", path, strerror(errno));
    return false;
}
