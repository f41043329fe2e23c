/* Resolution of symbolic references (JVMS 5.4.3). An entry that failed to resolve fails the same way again.
 */
#pragma once

#include "loader/parse/member_use.h"
#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"

MUST_USE Class *resolve_class(Thread *t, Class *from, uint32_t index);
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

/* NoSuchFieldError, in this release's words. */
bool throw_no_such_field(Thread *t, const Class *class, const Symbol *name, const Symbol *descriptor) COLD;
