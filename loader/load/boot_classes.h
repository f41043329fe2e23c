/* Where the boot loader finds its classes: the patches and the image for its named modules, and the appended
 * class path for any other package. */
#pragma once

#include "runtime/classes/class.h"

/* Opens the JDK image and the boot class path, loads Object, Class and String, and makes the primitive
 * classes and their arrays. Runs no Java. Returns null, or the reason for failing. */
MUST_USE const char *loader_init(Thread *t);

/* Defines a class that the boot loader has not loaded. Sets `*class` to null if there is no such class. */
MUST_USE bool boot_load(Thread *t, const char *name, Class **class);

/* As image_find_class, in the JDK's image. The module may belong to any loader. */
Span boot_read_image(const char *module, const char *name, uint8_t **copy);

/* Extends the appended class path of a running VM. In native state. */
void boot_append_path(const char *path);
