/* Resolution of symbolic references (JVMS 5.4.3), access control (5.4.4) and method selection (5.4.6). An
 * entry that failed to resolve fails the same way again. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"

/* How a member is used: the numbers are the reference kinds of method handles. */
typedef enum {
    USE_GET_FIELD = 1,
    USE_GET_STATIC,
    USE_PUT_FIELD,
    USE_PUT_STATIC,
    USE_INVOKE_VIRTUAL,
    USE_INVOKE_STATIC,
    USE_INVOKE_SPECIAL,
    USE_NEW_INVOKE_SPECIAL,
    USE_INVOKE_INTERFACE,
} MemberUse;

MUST_USE Class *resolve_class(Thread *t, Class *from, uint32_t index);
/* The class if that entry is resolved, else null. Does not collect. */
Class *resolve_class_if_done(const Class *from, uint32_t index);
/* The interned string, in a slot from mirror_keep. */
MUST_USE RefSlot *resolve_string(Thread *t, Class *from, uint32_t index);

/* These make every check that the instruction's linking does, and initialise nothing. For USE_INVOKE_SPECIAL
 * the result is the method to run. For a signature-polymorphic reference it is the declared native method. */
MUST_USE Field *resolve_field(Thread *t, const Method *from, uint32_t index, MemberUse use);
MUST_USE Method *resolve_method(Thread *t, Class *from, uint32_t index, MemberUse use);

/* The same by name, for method handles. With a null `from`, access is not checked. A final field may be
 * resolved for writing. `class` may be an interface for static and special uses. */
MUST_USE Field *resolve_field_by_name(Thread *t, Class *from, Class *class, const Symbol *name,
                                      const Symbol *descriptor, MemberUse use);
MUST_USE Method *resolve_method_by_name(Thread *t, Class *from, Class *class, const Symbol *name,
                                        const Symbol *descriptor, MemberUse use);

/* Lookup alone, through supertypes: null if absent. Neither collects. */
Field *lookup_field(const Class *class, const Symbol *name, const Symbol *descriptor);
Method *lookup_method(const Class *class, const Symbol *name, const Symbol *descriptor);

/* The method that a virtual or interface call of `resolved` runs on an instance of `receiver`. Throws
 * AbstractMethodError, IncompatibleClassChangeError and IllegalAccessError, and collects only then. */
MUST_USE Method *select_method(Thread *t, Class *receiver, Method *resolved);
/* The same, but null where that would throw. */
Method *select_method_quietly(const Class *receiver, Method *resolved);

/* Validates the NestHost attribute at the first call; on failure a class is its own host. Only a
 * VirtualMachineError is thrown. */
MUST_USE Class *class_nest_host(Thread *t, Class *class);

/* NoSuchFieldError, in this release's words. */
bool throw_no_such_field(Thread *t, const Class *class, const Symbol *name, const Symbol *descriptor) COLD;
/* ClassCastException, with HotSpot's account of both classes' modules and loaders. */
bool throw_class_cast(Thread *t, const Class *actual, const Class *wanted) COLD;
