/* Modules and run-time packages. The Java side keeps its own graph and tells the VM of each change. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"

typedef struct Module Module;

/* Each takes java.lang.Module objects and checks its arguments as the JVM_ function of that name must.
 * Package names may have dots. Defining java.base sets `module` in every mirror made so far. */
MUST_USE bool module_define(Thread *t, Handle module, bool open, const char *version, const char *location,
                            const char *const *packages, size_t package_count);
MUST_USE bool module_set_boot_unnamed(Thread *t, Handle module);
/* A null `*to` means all unnamed modules. */
MUST_USE bool module_add_reads(Thread *t, Handle from, Handle to);

typedef enum {
    EXPORT_TO_MODULE,
    EXPORT_TO_ALL,
    EXPORT_TO_ALL_UNNAMED,
} ExportScope;
/* `to` is read only for EXPORT_TO_MODULE. */
MUST_USE bool module_add_exports(Thread *t, Handle from, const char *package, ExportScope scope, Handle to);

/* From now on the boot loader serves every module defined to it, and its appended class path. */
void module_system_initialized(void);

/* The rest do not collect. Null for an unnamed module, and for no version. */
const char *module_name_of(const Class *class);
const char *module_version_of(const Class *class);

/* "jrt:/<module>" or a path, for a package (with slashes) in which the boot loader has defined a class; else
 * null. */
const char *module_boot_package_location(const char *package);
/* The names of those packages. The caller frees the array. */
const char **module_boot_packages(size_t *count);
