/* A list of directories and jars that the VM reads itself. Each is opened at its first use. The list lasts as
 * long as the VM. */
#pragma once

#include "runtime/classes/class.h"

typedef struct ClassPath ClassPath;

/* `paths` are separated by colons. */
ClassPath *class_path_new(const char *paths);
/* From any thread; may wait for a reader. */
void class_path_append(ClassPath *class_path, const char *path);

/* The first class file of `name` ("p/C"), whose bytes the caller frees; absent if there is none. `*source` is
 * set to its directory or jar. An entry that does not exist is passed over, and so is a damaged one, with a
 * warning on stderr. From any thread; may wait for the disk. */
Span class_path_read(ClassPath *class_path, const char *name, const char **source);
