/* Bytecode verification (JVMS 4.10). It may load classes, but links and initialises none. */
#pragma once

#include "runtime/classes/class.h"

/* By type checking, or by type inference for a class file too old to have stack maps. Can throw. */
MUST_USE bool verify_class(Thread *t, Class *class);

typedef struct {
    const char *error_class; /* The LinkageError to throw, or null if an exception is pending already. */
    char *message;           /* The caller frees it. */
    bool unreadable;         /* A StackMapTable cannot even be parsed. */
} Refusal;

/* Type checking alone (JVMS 4.10.1). On failure it fills `*refusal`; only loading a class throws. */
MUST_USE bool verify_by_type_checking(Thread *t, Class *class, Refusal *refusal);
