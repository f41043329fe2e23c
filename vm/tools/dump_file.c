#include "vm/tools/dump_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/options/options.h"

/* The JDK's libzip, which makes each buffer a gzip member of its own. */
typedef const char *GzipMeasure(size_t input_bytes, size_t *output_bytes, size_t *scratch_bytes, int level);
typedef size_t GzipCompress(void *input, size_t input_bytes, void *output, size_t output_bytes, void *scratch,
                            size_t scratch_bytes, int level, char *comment, const char **problem);

typedef struct Compressor {
    GzipCompress *compress;
    int level;
    size_t output_bytes, scratch_bytes;
    _Alignas(16) uint8_t space[]; /* The scratch space, and then the output. */
} Compressor;

static Compressor *compressor_new(int level)
{
    AUTO_FREE char *path = xasprintf("%s/lib/libzip.so", options.java_home);
    void *library = dlopen(path, RTLD_LAZY);
    GzipMeasure *measure = library ? dlsym(library, "ZIP_GZip_InitParams") : NULL;
    size_t output_bytes, scratch_bytes;
    if (!measure || measure(DUMP_BUFFER_BYTES, &output_bytes, &scratch_bytes, level))
        return NULL;
    Compressor *compressor = xmalloc(sizeof *compressor + scratch_bytes + output_bytes);
    *compressor = (Compressor){dlsym(library, "ZIP_GZip_Fully"), level, output_bytes, scratch_bytes};
    return compressor;
}

bool dump_file_create(DumpFile *file, const char *path, unsigned gzip_level)
{
    *file = (DumpFile){.path = path, .compressor = gzip_level ? compressor_new((int)gzip_level) : NULL};
    if (gzip_level && !file->compressor) {
        file->error = ELIBACC;
        return false;
    }
    file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file->descriptor < 0) {
        file->error = errno;
        free(file->compressor);
        return false;
    }
    file->buffer = file->cursor = xmalloc(DUMP_BUFFER_BYTES);
    return true;
}

static void write_fully(DumpFile *file, const uint8_t *bytes, size_t count)
{
    while (count > 0 && !file->error) {
        ssize_t written = write(file->descriptor, bytes, count);
        if (written >= 0) {
            bytes += written;
            count -= (size_t)written;
            file->written_bytes += (size_t)written;
        } else if (errno != EINTR) {
            file->error = errno;
        }
    }
}

static void write_compressed(DumpFile *file, size_t count)
{
    Compressor *gzip = file->compressor;
    uint8_t *output = gzip->space + gzip->scratch_bytes;
    const char *problem = NULL;
    count = gzip->compress(file->buffer, count, output, gzip->output_bytes, gzip->space, gzip->scratch_bytes,
                           gzip->level, NULL, &problem);
    if (problem)
        file->error = EIO;
    write_fully(file, output, count);
}

void dump_file_flush(DumpFile *file)
{
    size_t count = (size_t)(file->cursor - file->buffer);
    file->cursor = file->buffer;
    if (file->compressor && count > 0 && !file->error)
        write_compressed(file, count);
    else
        write_fully(file, file->buffer, count);
}

void dump_file_put_bytes(DumpFile *file, const void *bytes, size_t count)
{
    for (const uint8_t *rest = bytes; count > 0;) {
        if (dump_file_room(file) == 0)
            dump_file_flush(file);
        size_t part = count < dump_file_room(file) ? count : dump_file_room(file);
        file->cursor = mempcpy(file->cursor, rest, part);
        rest += part;
        count -= part;
    }
}

bool dump_file_close(DumpFile *file)
{
    dump_file_flush(file);
    if (close(file->descriptor) != 0 && !file->error)
        file->error = errno;
    if (file->error)
        unlink(file->path);
    free(file->buffer);
    free(file->compressor);
    return !file->error;
}
