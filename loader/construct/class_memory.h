/* The memory of a class: its block in the method area, and its mirror (its java.lang.Class). Until it is
 * published, a class is its builder's alone. */
#pragma once

#include "runtime/classes/class.h"

typedef struct {
    uint32_t vtable_capacity, field_count;
    uint16_t method_count, interface_count;
    size_t kept_file_bytes; /* Of the class file that it will own; 0 if it has none, or the JDK's image has
                               it. */
} ClassSizes;

/* A zeroed class with room for its parts, whose counts are set but for `vtable_length`. Can throw. */
MUST_USE Class *class_allocate(Thread *t, ClassSizes shape);
/* Frees a class that was never published, with all that it owns. */
void class_free(Thread *t, Class *class);
/* The same for one that has no root. Its superclass is not yet freed. From any thread. */
void class_free_records(Class *class);
/* Lays out the static fields and makes the mirror. Until java.lang.Class is loaded it does nothing. */
MUST_USE bool class_create_mirror(Thread *t, Class *class);
/* Makes the mirrors of the classes that were loaded up to and including java.lang.Class. */
MUST_USE bool class_create_first_mirrors(Thread *t, Class *class_class);

/* Before loader_init: no class will be unloaded. */
void loader_keep_all_classes(void);
