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
/* Takes no lock. */
bool package_is_exported_to_all(const Package *package);

/* "jrt:/<module>" or a path, for a package (with slashes) in which the boot loader has defined a class; else
 * null. */
const char *module_boot_package_location(const char *package);
/* The names of those packages. The caller frees the array. */
const char **module_boot_packages(size_t *count);

/* For the other folders of `loader`. */

/* The package of the class with that name, made at first use. */
Package *package_of_name(Loader *loader, const char *class_name, size_t length);
/* The same, but null if the loader has none yet. */
Package *package_find(const Loader *loader, const char *class_name, size_t length);

/* Makes the record of java.base, which holds every boot class until Java defines the module. */
void module_create_java_base(void);
Module *module_java_base(void);
bool module_java_base_is_defined(void);
bool module_system_is_initialized(void);
/* Its java.lang.Module, or null early in start-up. Does not collect. */
Ref module_object_locked(const Module *module);
bool module_reads(const Module *from, const Module *to);
bool package_is_exported(const Package *package, const Module *to);
/* Removes the modules of dead loaders from what a live loader's modules read and export to. */
void module_forget_dead_locked(Loader *loader);
/* Frees a dead loader's modules and packages. */
void module_free_all(Loader *loader);
/* Puts the module of a class in its mirror, if the module has its object yet. */
void module_store_in_mirror_locked(Thread *t, const Class *class);
