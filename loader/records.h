/* The records of loaders, modules and packages, which only this folder reads. */
#pragma once

#include <pthread.h>

#include "loader/class_path.h"
#include "loader/module.h"
#include "loader/table.h"

/* Guards every change to these records, the loader constraints and the publishing of classes. It is never
 * held across a poll, so it is locked directly. */
extern pthread_mutex_t records_lock;

/* Holds its modules weakly. */
typedef VECTOR(Module *) ModuleList;

struct Module {
    const Symbol *name;             /* Null for an unnamed module. */
    const char *version, *location; /* Either may be null. */
    Loader *loader;
    /* A root that holds its java.lang.Module, weak if the loader is mortal. Null until Java supplies that,
     * and for the unnamed module of a loader written in Java, which holds its own. */
    RefSlot *object;
    ClassPath *patch; /* From --patch-module, for a module of the boot loader. */
    bool open, reads_all_unnamed;
    ModuleList reads;
};

struct Package {
    const Symbol *name; /* With slashes; empty for the unnamed package. */
    Module *module;
    const char *_Atomic boot_location; /* Set once the boot loader has found a class of it. */
    _Atomic bool exported_to_all;
    bool exported_to_all_unnamed;
    ModuleList exported_to;
};

typedef enum {
    LOADER_BOOT,
    LOADER_PLATFORM,
    LOADER_APPLICATION,
    LOADER_REFLECTION, /* Holds a generated accessor, and resolves names through its parent. */
    LOADER_CUSTOM,
} LoaderKind;

struct Loader {
    LoaderKind kind;
    bool dead; /* Set in the pause that unloads it. */
    /* A root that holds its java.lang.ClassLoader, weak if the loader is mortal; null for the boot loader. */
    RefSlot *object;
    Table classes;     /* Those it defined or initiated, but no arrays and no hidden classes. */
    Table packages;    /* Those of its named modules, and those in which it has defined a class. */
    Table modules;     /* Its named modules. */
    Table constraints; /* Private to constraints.c. */
    Module unnamed;
    Class *newest; /* The head of the list of all that it defined, arrays and hidden classes included. */
};

/* What the loader keeps for each class. It lies in the class's own block of the method area, with the fields
 * and methods. */
typedef struct ClassLife {
    size_t block_bytes, file_bytes;
    uint8_t *file; /* The class file, unless it lies in the image. */
    RefSlot *root; /* Keeps the mirror alive; null once a mortal class is defined. */
    Class *older;  /* In its loader's list. */
    /* The unused bytes of an instance: the offset of a hole of 1, 2 and 4 bytes, or 0 for none. */
    uint32_t holes[3];
    bool verifiable;               /* Its bytecode is not taken on trust. */
    bool bound;                    /* It lives as long as its loader; a hidden class need not. */
    Class *_Atomic nest_host;      /* Null until validated. */
    Thread *_Atomic initializer;   /* While CLASS_INITIALIZING. */
    RefSlot *initialization_error; /* Once CLASS_ERRONEOUS: the cause for later errors, or null. */
} ClassLife;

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

/* Makes a loader written in Java keep a class alive. Can throw. */
MUST_USE bool loader_keep_class(Thread *t, const Loader *loader, const Class *class);

/* Only the boot and platform loaders may define java.* classes. */
bool loader_may_define(const Loader *loader, const char *name);
