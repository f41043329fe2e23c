/* A class's InnerClasses attribute, and the modifiers that it gives. Nothing here collects. */
#pragma once

#include "runtime/classes/class.h"

enum {
    CLASS_KIND_MODIFIERS =
        ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    PRIMITIVE_MODIFIERS = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT,
};

/* An entry of the InnerClasses attribute: three pool indexes, each of which may be 0, and the modifiers. */
typedef struct {
    uint16_t inner, outer, simple_name, access;
} InnerEntry;

typedef struct {
    const uint8_t *next;
    uint16_t remaining;
} InnerEntries;

InnerEntries inner_entries(const Class *class);
bool inner_entries_next(InnerEntries *entries, InnerEntry *entry);

/* Whether a Class entry of `holder` has the name of `class`. A hidden class has none, but its own pool does
 * refer to it. */
bool inner_entry_names(const Class *holder, uint16_t index, const Class *class);
/* The entry in which a class describes itself, unless it is a top-level one. */
bool inner_entry_of(const Class *class, InnerEntry *entry);

/* Class.getModifiers */
uint16_t class_modifiers(const Class *class);
