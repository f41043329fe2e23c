/* The options that `jlink --add-options` has stored in the JDK's image. */
#pragma once

#include <stddef.h>

/* Of the JDK that a VM with these arguments will run. Null if it has none, or cannot be read: start-up
 * reports that later. The caller frees the text. */
char *image_options_read(const char *const *arguments, size_t count);
