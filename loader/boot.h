/* Where the boot loader finds its classes: the patches and the image for its named modules, and the appended
 * class path for any other package. */
#pragma once

#include "loader/records.h"

/* Defines a class that the boot loader has not loaded. Sets `*class` to null if there is no such class. */
MUST_USE bool boot_load(Thread *t, const char *name, Class **class);

/* The path that --patch-module gives for that module, or null. */
ClassPath *boot_open_patch(const char *module);

/* Extends the appended class path of a running VM. In native state. */
void boot_append_path(const char *path);
