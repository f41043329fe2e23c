/* Method descriptors as loaded classes, and the wrapper classes of primitive types. */
#pragma once

#include "runtime/base/util.h"
#include "runtime/stacks/thread.h"

typedef struct {
    Class *result;
    unsigned count;
    Class *parameters[MAX_ARGUMENTS];
} LoadedSignature;

/* Loads the type that `descriptor` starts with, which must be public or in the package of `caller`. */
MUST_USE Class *signature_resolve_type(Thread *t, Class *caller, const char *descriptor);
/* The same for every type of a method descriptor (JVMS 5.4.3.5). */
MUST_USE bool signature_resolve(Thread *t, Class *caller, const Symbol *descriptor,
                                LoadedSignature *signature);

/* Appends the descriptor of a primitive, void, class or array type. */
void signature_append_type(Buffer *descriptor, const Class *type);

typedef struct {
    BasicType type;
    const char *class_name;
    const char *box_descriptor; /* Of valueOf. */
    const char *unbox_name, *unbox_descriptor;
} Wrapper;

/* Any BasicType but TYPE_REF. */
const Wrapper *wrapper_of_type(BasicType type);
/* Null unless `class` is a wrapper class; Void counts as one. */
const Wrapper *wrapper_of_class(const Class *class);
