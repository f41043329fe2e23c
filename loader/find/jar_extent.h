/* Where an archive lies in its file. A launcher may come before it and padding after it; libzip takes
 * neither. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t start, size_bytes;
} JarExtent;

/* Returns null, or the reason for failing. */
const char *jar_find_extent(const char *path, JarExtent *extent);
