/* The JDK's run-time image, lib/modules, mapped so that classes are parsed where they lie. */
#pragma once

#include "runtime/classes/class.h"

typedef struct Image Image;

/* Null on failure, with `*error` set to a message that the caller frees. */
Image *image_open(const char *java_home, char **error);
void image_close(Image *image);
/* While the VM starts, so that its steps map the image once. The caller does not close it: a call for another
 * JDK does. */
Image *image_open_shared(const char *java_home, char **error);

/* The JDK's libzip.so once a compressed resource has been asked for, else null. libjimage calls back for it,
 * possibly before the options, which name the JDK, have been parsed. */
void *image_zip_library(void);

/* The text of `jlink --add-options`, which the caller frees, or null. */
char *image_read_options(Image *image);

/* The class file of `name` ("java/lang/Object") in `module`; absent if there is none. It lies in the mapping
 * unless the image is compressed: then `*copy` is set to it, and the caller frees it. From any thread. */
Span image_find_class(Image *image, const char *module, const char *name, uint8_t **copy);
