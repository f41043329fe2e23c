/* An image is a header, a perfect hash of resource paths (a table of redirections, then one of locations'
 * offsets), the locations, their strings, and the resources. Its tables are in the machine's byte order. */
#include "loader/find/image.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMAGE_MAGIC 0xCAFEDADAU
#define IMAGE_VERSION 0x10000U
#define HASH_MULTIPLIER 0x01000193U

typedef struct {
    uint32_t magic, version, flags, resource_count, table_length, locations_bytes, strings_bytes;
} ImageHeader;

typedef enum {
    LOCATION_END,
    LOCATION_MODULE,
    LOCATION_PARENT,
    LOCATION_BASE,
    LOCATION_EXTENSION,
    LOCATION_OFFSET,
    LOCATION_COMPRESSED_BYTES,
    LOCATION_BYTES,
    LOCATION_PARTS,
} LocationPart;

/* The JDK's libjimage, which knows the ways of compressing. */
typedef struct {
    void *image;
    int64_t (*find)(void *image, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*get)(void *image, int64_t location, uint8_t *buffer, int64_t size);
    void (*close)(void *image);
} Decompressor;

/* "/module/name", and then a suffix that is empty or starts with a dot. */
typedef struct {
    const char *module, *name, *suffix;
} ResourcePath;

struct Image {
    char *java_home, *path;
    const ImageHeader *header;
    size_t size_bytes;
    const int32_t *redirections;
    const uint32_t *location_offsets;
    const uint8_t *locations;
    const char *strings;
    Span resources;
    pthread_mutex_t decompressor_lock;
    Decompressor decompressor; /* Opened at the first compressed class. */
};

/* Returns null, or the reason for failing. */
static const char *map_file(Image *image)
{
    int file = open(image->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    struct stat status;
    void *mapping = MAP_FAILED;
    if (fstat(file, &status) == 0)
        mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, file, 0);
    const char *failure = mapping == MAP_FAILED ? strerror(errno) : NULL;
    close(file);
    if (!failure) {
        image->header = mapping;
        image->size_bytes = (size_t)status.st_size;
    }
    return failure;
}

static const char *find_tables(Image *image)
{
    const ImageHeader *header = image->header;
    if (image->size_bytes < sizeof(ImageHeader) || header->magic != IMAGE_MAGIC)
        return "it is not a run-time image";
    if (header->version != IMAGE_VERSION)
        return "its format has an unknown version";
    size_t index_bytes = sizeof(ImageHeader) + (size_t)header->table_length * 8 + header->locations_bytes +
                         header->strings_bytes;
    if (index_bytes > image->size_bytes || header->table_length == 0 || header->strings_bytes == 0)
        return "its index is cut short";
    image->redirections = (const int32_t *)(header + 1);
    image->location_offsets = (const uint32_t *)(image->redirections + header->table_length);
    image->locations = (const uint8_t *)(image->location_offsets + header->table_length);
    image->strings = (const char *)image->locations + header->locations_bytes;
    image->resources =
        (Span){(const uint8_t *)header + index_bytes, (uint32_t)(image->size_bytes - index_bytes)};
    return image->strings[header->strings_bytes - 1] == '\0' ? NULL : "its index is damaged";
}

Image *image_open(const char *java_home, char **error)
{
    Image *image = xcalloc(1, sizeof(Image));
    image->java_home = xstrdup(java_home);
    image->path = xasprintf("%s/lib/modules", java_home);
    pthread_mutex_init(&image->decompressor_lock, NULL);
    const char *failure = map_file(image);
    if (!failure)
        failure = find_tables(image);
    if (!failure)
        return image;
    *error = xasprintf("cannot read %s: %s", image->path, failure);
    image_close(image);
    return NULL;
}

Image *image_open_shared(const char *java_home, char **error)
{
    static Image *shared;
    if (shared && strcmp(shared->java_home, java_home) == 0)
        return shared;
    if (shared)
        image_close(shared);
    return shared = image_open(java_home, error);
}

void image_close(Image *image)
{
    if (image->decompressor.image)
        image->decompressor.close(image->decompressor.image);
    if (image->header)
        munmap((void *)image->header, image->size_bytes);
    pthread_mutex_destroy(&image->decompressor_lock);
    free(image->java_home);
    free(image->path);
    free(image);
}

/* The table position that the path of a resource hashes to. */
static uint32_t hash_path(const Image *image, uint32_t seed, const ResourcePath *path)
{
    const char *parts[] = {"/", path->module, "/", path->name, path->suffix};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const uint8_t *p = (const uint8_t *)parts[i]; *p; p++)
            seed = (seed * HASH_MULTIPLIER) ^ *p;
    return (seed & INT32_MAX) % image->header->table_length;
}

/* Each part is a byte that gives its kind and length, then a big-endian number. */
static void read_location(const Image *image, size_t at, uint64_t *location)
{
    size_t end = image->header->locations_bytes;
    while (at < end) {
        unsigned part = image->locations[at] >> 3;
        size_t length = (image->locations[at++] & 7U) + 1;
        if (part == LOCATION_END || part >= LOCATION_PARTS || length > end - at)
            return;
        for (; length > 0; length--)
            location[part] = location[part] << 8 | image->locations[at++];
    }
}

static const char *string_at(const Image *image, uint64_t offset)
{
    return offset < image->header->strings_bytes ? image->strings + offset : "";
}

static bool location_is_of(const Image *image, const uint64_t *location, const ResourcePath *path)
{
    const char *name = path->name;
    const char *parent = string_at(image, location[LOCATION_PARENT]);
    size_t parent_length = strlen(parent);
    if (parent_length > 0) {
        if (strncmp(name, parent, parent_length) != 0 || name[parent_length] != '/')
            return false;
        name += parent_length + 1;
    }
    return strcmp(string_at(image, location[LOCATION_BASE]), name) == 0 &&
           strcmp(string_at(image, location[LOCATION_MODULE]), path->module) == 0 &&
           strcmp(string_at(image, location[LOCATION_EXTENSION]), text_after(path->suffix, ".") ?: "") == 0;
}

static void *open_jdk_library(const Image *image, const char *name)
{
    AUTO_FREE char *path = xasprintf("%s/lib/%s", image->java_home, name);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        fatal("cannot read the compressed image %s: %s", image->path, dlerror());
    return library;
}

static void *_Atomic zip_library;

void *image_zip_library(void)
{
    return zip_library;
}

static void open_decompressor_locked(Image *image)
{
    /* libjimage asks for "libzip.so", which must find the JDK's library and not the system's. */
    zip_library = open_jdk_library(image, "libzip.so");
    void *library = open_jdk_library(image, "libjimage.so");
    void *(*open_image)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    int32_t error = 0;
    image->decompressor = (Decompressor){
        .image = open_image(image->path, &error),
        .find = dlsym(library, "JIMAGE_FindResource"),
        .get = dlsym(library, "JIMAGE_GetResource"),
        .close = dlsym(library, "JIMAGE_Close"),
    };
    if (!image->decompressor.image)
        fatal("libjimage cannot open %s: error %d", image->path, error);
}

static Span decompress(Image *image, const ResourcePath *path, uint8_t **copy)
{
    pthread_mutex_lock(&image->decompressor_lock);
    if (!image->decompressor.image)
        open_decompressor_locked(image);
    pthread_mutex_unlock(&image->decompressor_lock);

    const Decompressor *decompressor = &image->decompressor;
    AUTO_FREE char *resource = xasprintf("%s%s", path->name, path->suffix);
    int64_t size = 0;
    int64_t location = decompressor->find(decompressor->image, path->module, "", resource, &size);
    if (location == 0)
        return (Span){0};
    *copy = xmalloc((size_t)size);
    decompressor->get(decompressor->image, location, *copy, size);
    return (Span){*copy, (uint32_t)size};
}

static Span find_resource(Image *image, const ResourcePath *path, uint8_t **copy)
{
    /* A redirection is the complement of a position, or the seed of a second hash, or 0 for nothing. */
    int32_t redirection = image->redirections[hash_path(image, HASH_MULTIPLIER, path)];
    uint32_t position =
        redirection > 0 ? hash_path(image, (uint32_t)redirection, path) : ~(uint32_t)redirection;
    if (position >= image->header->table_length)
        return (Span){0};

    uint64_t location[LOCATION_PARTS] = {0};
    read_location(image, image->location_offsets[position], location);
    if (!location_is_of(image, location, path))
        return (Span){0};
    if (location[LOCATION_COMPRESSED_BYTES] != 0)
        return decompress(image, path, copy);
    uint64_t offset = location[LOCATION_OFFSET];
    if (offset > image->resources.length || location[LOCATION_BYTES] > image->resources.length - offset)
        return (Span){0};
    return (Span){image->resources.bytes + offset, (uint32_t)location[LOCATION_BYTES]};
}

Span image_find_class(Image *image, const char *module, const char *name, uint8_t **copy)
{
    return find_resource(image, &(ResourcePath){module, name, ".class"}, copy);
}

char *image_read_options(Image *image)
{
    AUTO_FREE uint8_t *copy = NULL;
    Span text = find_resource(image, &(ResourcePath){"java.base", "jdk/internal/vm/options", ""}, &copy);
    return text.bytes ? xasprintf("%.*s", (int)text.length, (const char *)text.bytes) : NULL;
}
