/* What a redefinition may change: the bodies of methods, the pool, and most attributes. Nothing here
 * collects. */
#pragma once

#include "runtime/classes/class.h"

/* Each but the first is a reason for refusing. */
typedef enum {
    REDEFINE_OK,
    REDEFINE_ERRONEOUS, /* The class has failed to link or to initialise. */
    REDEFINE_BAD_FORMAT,
    REDEFINE_BAD_VERSION,
    REDEFINE_WRONG_NAME,
    REDEFINE_FAILS_VERIFICATION,
    REDEFINE_CHANGES_SUPERTYPES,
    REDEFINE_CHANGES_ATTRIBUTE, /* Its nest, its record components or its permitted subclasses. */
    REDEFINE_CHANGES_MODIFIERS,
    REDEFINE_CHANGES_FIELDS,
    REDEFINE_ADDS_METHOD,
    REDEFINE_DELETES_METHOD,
    REDEFINE_CHANGES_METHOD_MODIFIERS,
    REDEFINE_OUT_OF_MEMORY,
} RedefineStatus;

struct ClassFile;

bool class_is_modifiable(const Class *class);
/* Whether `file` has the name and the direct supertypes of `class`. */
RedefineStatus rules_check_names(const Class *class, const struct ClassFile *file);
/* The rest, once the file has a record. */
RedefineStatus rules_check_members(const Class *class, const Class *version);
