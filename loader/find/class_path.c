#include "loader/find/class_path.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

#include "loader/find/jar_extent.h"
#include "runtime/classes/bytecode.h"

#define ZIP_FUNCTIONS(X)      \
    X(zip_source_file_create) \
    X(zip_source_free)        \
    X(zip_open_from_source)   \
    X(zip_discard)            \
    X(zip_stat)               \
    X(zip_fopen_index)        \
    X(zip_fread)              \
    X(zip_fclose)             \
    X(zip_get_error)          \
    X(zip_file_get_error)     \
    X(zip_error_code_zip)     \
    X(zip_error_init)         \
    X(zip_error_strerror)     \
    X(zip_error_fini)

/* Loading libzip takes longer than a millisecond, so only a program that names a jar pays for it. */
static struct {
#define DECLARE(name) __typeof__(name) *(name);
    ZIP_FUNCTIONS(DECLARE)
#undef DECLARE
} libzip;

typedef struct {
    char *path;
    bool opened, is_directory;
    zip_t *jar;
} PathEntry;

struct ClassPath {
    pthread_mutex_t lock; /* Guards the entries: an open jar serves one reader at a time. */
    VECTOR(PathEntry) entries;
};

static void load_libzip(void)
{
    /* Without its version, the name would find the JDK's unrelated library. */
    void *library = dlopen(LIBZIP_SONAME, RTLD_NOW);
    if (!library)
        fatal("cannot read jars on the boot class path: %s", dlerror());
#define BIND(name) libzip.name = dlsym(library, #name);
    ZIP_FUNCTIONS(BIND)
#undef BIND
}

ClassPath *class_path_new(const char *paths)
{
    ClassPath *class_path = xcalloc(1, sizeof(ClassPath));
    pthread_mutex_init(&class_path->lock, NULL);
    while (*paths) {
        int length = (int)strcspn(paths, ":");
        if (length > 0)
            VECTOR_PUSH(&class_path->entries, (PathEntry){.path = xasprintf("%.*s", length, paths)});
        paths += length > 0 ? length : 1;
    }
    return class_path;
}

void class_path_append(ClassPath *class_path, const char *path)
{
    pthread_mutex_lock(&class_path->lock);
    VECTOR_PUSH(&class_path->entries, (PathEntry){.path = xstrdup(path)});
    pthread_mutex_unlock(&class_path->lock);
}

static void warn_unreadable(const char *path, const char *reason)
{
    (void)fprintf(stderr, "Warning: cannot read %s: %s\n", path, reason);
}

/* libzip records no error for some faults, such as an entry that is shorter than the directory says. */
static const char *reason_of(zip_error_t *error)
{
    return libzip.zip_error_code_zip(error) == ZIP_ER_OK ? "it is damaged" : libzip.zip_error_strerror(error);
}

static zip_t *open_jar(const char *path)
{
    JarExtent extent;
    const char *failure = jar_find_extent(path, &extent);
    if (failure) {
        warn_unreadable(path, failure);
        return NULL;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libzip);
    zip_error_t error;
    libzip.zip_error_init(&error);
    zip_source_t *source =
        libzip.zip_source_file_create(path, extent.start, (int64_t)extent.size_bytes, &error);
    zip_t *jar = source ? libzip.zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!jar) {
        libzip.zip_source_free(source);
        warn_unreadable(path, reason_of(&error));
    }
    libzip.zip_error_fini(&error);
    return jar;
}

static void open_entry(PathEntry *entry)
{
    entry->opened = true;
    struct stat status;
    if (stat(entry->path, &status) != 0)
        return;
    entry->is_directory = S_ISDIR(status.st_mode);
    if (!entry->is_directory)
        entry->jar = open_jar(entry->path);
}

static Span read_from_jar(const PathEntry *entry, const char *resource)
{
    zip_stat_t status;
    if (libzip.zip_stat(entry->jar, resource, 0, &status) != 0)
        return (Span){0};
    if (status.size > INT32_MAX) {
        warn_unreadable(entry->path, "an entry is too large for a class file");
        return (Span){0};
    }
    zip_file_t *file = libzip.zip_fopen_index(entry->jar, status.index, 0);
    if (!file) {
        warn_unreadable(entry->path, reason_of(libzip.zip_get_error(entry->jar)));
        return (Span){0};
    }
    /* The checksum is compared by the read that finds the end. */
    uint8_t *bytes = xmalloc(status.size + 1);
    if (libzip.zip_fread(file, bytes, status.size) != (zip_int64_t)status.size ||
        libzip.zip_fread(file, bytes + status.size, 1) != 0) {
        warn_unreadable(entry->path, reason_of(libzip.zip_file_get_error(file)));
        free(bytes);
        bytes = NULL;
    }
    libzip.zip_fclose(file);
    return (Span){bytes, (uint32_t)status.size};
}

static Span read_from_directory(const PathEntry *entry, const char *resource)
{
    AUTO_FREE char *path = xasprintf("%s/%s", entry->path, resource);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return (Span){0};
    Span result = {0};
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX) {
        uint8_t *bytes = xmalloc((size_t)status.st_size + 1);
        result.length = (uint32_t)fread(bytes, 1, (size_t)status.st_size, file);
        result.bytes = bytes;
    }
    (void)fclose(file);
    return result;
}

Span class_path_read(ClassPath *class_path, const char *name, const char **source)
{
    AUTO_FREE char *resource = xasprintf("%s.class", name);
    Span bytes = {0};
    pthread_mutex_lock(&class_path->lock);
    for (uint32_t i = 0; i < class_path->entries.count && !bytes.bytes; i++) {
        PathEntry *entry = &class_path->entries.items[i];
        if (!entry->opened)
            open_entry(entry);
        if (entry->is_directory)
            bytes = read_from_directory(entry, resource);
        else if (entry->jar)
            bytes = read_from_jar(entry, resource);
        if (bytes.bytes)
            *source = entry->path;
    }
    pthread_mutex_unlock(&class_path->lock);
    return bytes;
}
