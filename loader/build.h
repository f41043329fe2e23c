/* The steps that make a class's record and mirror. Until it is published, a class is its builder's alone. */
#pragma once

#include "loader/class_file.h"
#include "loader/records.h"

/* record.c */

typedef struct {
    uint32_t vtable_capacity, field_count;
    uint16_t method_count, interface_count;
    size_t kept_file_bytes; /* Of the class file that it will own; 0 if it has none, or the JDK's image has
                               it. */
} ClassShape;

/* A zeroed class with room for its parts, whose counts are set but for `vtable_length`. Can throw. */
MUST_USE Class *class_allocate(Thread *t, ClassShape shape);
/* Frees a class that was never published, with all that it owns. */
void class_free(Thread *t, Class *class);
/* The same for one that has no root. Its superclass is not yet freed. From any thread. */
void class_free_records(Class *class);
/* Lays out the static fields and makes the mirror. Until java.lang.Class is loaded it does nothing. */
MUST_USE bool class_create_mirror(Thread *t, Class *class);
/* Puts a class in its loader's list, and its module in its mirror. */
void class_enlist_locked(Thread *t, Class *class);
/* Makes the mirrors of the classes that were loaded up to and including java.lang.Class. */
MUST_USE bool class_create_first_mirrors(Thread *t, Class *class_class);
/* Puts the boot loader's `module`, whose object has just arrived, in the mirrors of its classes. */
void class_update_module_locked(Thread *t, const Module *module);

/* members.c */

/* How many fields the VM adds to the boot class of that name. */
uint32_t members_injected_count(const Symbol *class_name);
/* Fills in the fields and methods, and the flags that follow from them. */
void members_build(Class *class, const ClassFile *file);

/* layout.c */

/* Places the instance fields and fills in `layout`. False if an instance would be too large. */
MUST_USE bool layout_instance(Class *class);

typedef struct {
    uint32_t size_bytes, ref_count;
} StaticLayout;

/* Places the static fields from `start`, a multiple of 8, references first. */
StaticLayout layout_statics(Class *class, uint32_t start);

/* hierarchy.c */

/* Fills in the display and the secondary supertypes of a class or interface. */
void hierarchy_build(Class *class);
/* The same for an array, given all its proper supertypes and the direct one that its display continues. */
void hierarchy_build_array(Class *class, const Class *parent, const uint32_t *supertypes, uint32_t count);
/* The vtable has room for the superclass's slots and one for each method. Returns null, or the final method
 * that the class tries to override. */
MUST_USE Method *vtable_build(Class *class);
/* Tells the engine of the methods that `class` overrides. May collect. */
void vtable_announce(Thread *t, const Class *class);

/* array.c */

/* Makes the primitive classes and their arrays. */
MUST_USE bool array_create_primitives(Thread *t);
