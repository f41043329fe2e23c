/* Deriving a class from its class file (JVMS 5.3.5). */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"

typedef struct ClassDefinition {
    Loader *loader;
    const char *name;     /* Expected internal name, or null for any. A hidden class is named after it. */
    const uint8_t *bytes; /* Outside the heap. Copied. */
    size_t length;
    uint32_t base_length;     /* As in TransformedFile. */
    const char *source;       /* For logs; may be null. */
    Handle protection_domain; /* May be null, and so may `class_data`. */
    Handle class_data;
    Class *nestmate_of; /* A hidden class joins this class's nest; else null. */
    bool hidden, strong;
    bool trusted;   /* Honour the VM's annotations whatever the loader. */
    bool generated; /* Written by the VM itself, so it is not verified. */
} ClassDefinition;

/* Nothing keeps a hidden class that is not strong: the caller must hold its mirror before anything collects.
 */
MUST_USE Class *loader_define(Thread *t, const ClassDefinition *definition);

typedef enum {
    ORIGIN_IMAGE,     /* The JDK's own, which is trusted to be sound. */
    ORIGIN_BOOT_PATH, /* Read from a patch or from the appended class path. */
    ORIGIN_PROGRAM,   /* Handed to loader_define. */
} ClassOrigin;

/* As loader_define, but the bytes are not copied: they are `owned`, which the class takes over even if it
 * fails, or with a null `owned` they last for ever. A class that the boot loader has already is returned. */
MUST_USE Class *loader_define_in_place(Thread *t, const ClassDefinition *definition, ClassOrigin origin,
                                       uint8_t *owned);

typedef struct {
    uint64_t loaded, unloaded;
    uint64_t loaded_bytes, unloaded_bytes; /* Of their records in the method area. */
} ClassCounts;
ClassCounts loader_class_counts(void);
