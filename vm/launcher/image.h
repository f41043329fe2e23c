/* A run-time image that runs Weft: what jlink made, with copies of Weft's VM and launcher in place of the
 * JDK's. Its `release` file says so, and names its pack. Nothing in it leads outside, so it may be moved. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *launcher, *vm;
    const char *pack; /* Null for none. */
} ImageParts;

bool image_runs_weft(const char *folder);
/* Exits with a message if it cannot. */
void image_convert(const char *folder, ImageParts parts);
