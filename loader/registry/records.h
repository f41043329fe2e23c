/* The records of loaders, modules and packages. Only the folders of `loader` read them.
 *
 * A class or loader is mortal if it may be unloaded. A class is published once other threads can find it. */
#pragma once

#include <errno.h>
#include <pthread.h>

#include "loader/find/class_path.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/name_table.h"

/* Guards every change to these records, the loader constraints and the publishing of classes. It is never
 * held across a poll, so it is locked directly. */
extern pthread_mutex_t records_lock;

/* For assertions alone: it keeps the lock if that was free, and cannot tell which thread holds it. */
static inline bool records_are_locked(void)
{
    return pthread_mutex_trylock(&records_lock) == EBUSY;
}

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
    NameTable classes;     /* Those it defined or initiated, but no arrays and no hidden classes. */
    NameTable packages;    /* Those of its named modules, and those in which it has defined a class. */
    NameTable modules;     /* Its named modules. */
    NameTable constraints; /* Private to constraints.c. */
    Module unnamed;
    Class *newest; /* The head of the list of all that it defined, arrays and hidden classes included. */
};

/* What the loader keeps for each class. It lies in the class's own block of the method area, with the fields
 * and methods. */
typedef struct ClassLife {
    size_t block_bytes;
    uint32_t file_bytes, base_bytes; /* The second as `base_length` in TransformedFile. */
    uint8_t *file;                   /* The class file, unless it lies in the image. */
    RefSlot *root;                   /* Keeps the mirror alive; null once a mortal class is defined. */
    Class *older;                    /* In its loader's list. */
    /* The unused bytes of an instance: the offset of a hole of 1, 2 and 4 bytes, or 0 for none. */
    uint32_t holes[3];
    bool verifiable;             /* Its bytecode is not taken on trust. */
    bool bound;                  /* It lives as long as its loader; a hidden class need not. */
    Class *_Atomic nest_host;    /* Null until validated. */
    Thread *_Atomic initializer; /* While CLASS_INITIALIZING. */
    union {
        RefSlot *initialization_error; /* Once CLASS_ERRONEOUS: the cause for later errors, or null. */
        struct History *history;       /* In a version: see loader/redefine/history.h. */
    };
} ClassLife;

static inline bool loader_is_mortal(const Loader *loader)
{
    return loader->kind > LOADER_APPLICATION;
}
