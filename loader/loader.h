/* Class loaders, and finding and defining classes. A class is its name plus its defining loader.
 *
 * The VM adds these fields to the JDK's classes, for KNOWN_OFFSET to find:
 *   Class        vmProtectionDomain, vmSigners, vmConstants, vmArrayClass (references)
 *   ClassLoader  vmLoader (Loader *), vmOriginal, vmNewestModule (references)
 *   Module       vmModule (Module *), vmOlderModule (a reference)
 *   MemberName   vmTarget (Method * or Field *); so has ResolvedMethodName */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"

/* Opens the JDK image and the boot class path, loads Object, Class and String, and makes the primitive
 * classes and their arrays. Runs no Java. Returns null, or the reason for failing. */
MUST_USE const char *loader_init(Thread *t);

/* Before loader_init: no class will be unloaded. */
void loader_keep_all_classes(void);

Loader *loader_boot(void);
/* The record of a java.lang.ClassLoader, made at first use; the boot loader for null. Does not collect. */
Loader *loader_from_object(Thread *t, Ref object);
/* Null for the boot loader. Does not collect. */
Ref loader_object(Thread *t, const Loader *loader);

/* Names are internal ("p/C", "[Lp/C;"). */

/* A class that `loader` defined or initiated, or null. Does not collect. */
Class *loader_find_loaded(Loader *loader, const Symbol *name);
/* As Class.forName without initialising: throws ClassNotFoundException, or whatever the loader threw. */
MUST_USE Class *loader_for_name(Thread *t, Loader *loader, const char *name);
/* As resolution: an absent class is a NoClassDefFoundError. */
MUST_USE Class *loader_load(Thread *t, Loader *loader, const Symbol *name);
/* Loads the type that `descriptor` starts with: a primitive, void, a class or an array. */
MUST_USE Class *loader_load_type(Thread *t, Loader *loader, const char *descriptor);
/* Sets `*class` to null, without throwing, if the boot loader has no such class. */
MUST_USE bool loader_try_boot(Thread *t, const char *name, Class **class);

/* Any BasicType but TYPE_REF. */
Class *class_primitive(BasicType type);

typedef struct ClassDefinition {
    Loader *loader;
    const char *name;     /* Expected internal name, or null for any. A hidden class is named after it. */
    const uint8_t *bytes; /* Outside the heap. Copied. */
    size_t length;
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

/* Verifies and prepares a class and its supertypes (JVMS 5.4). */
MUST_USE bool class_link(Thread *t, Class *class);
/* Whether `t` is running the class's initialiser. Does not collect. */
bool class_is_initializing_here(const Thread *t, const Class *class);
/* Initialises a class for `new`. An abstract class, interface, array or primitive throws `error_class`. */
MUST_USE bool class_prepare_instantiation(Thread *t, Class *class, const char *error_class);

typedef struct {
    uint64_t loaded, unloaded;
} ClassCounts;
ClassCounts loader_class_counts(void);
