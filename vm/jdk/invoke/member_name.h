/* java.lang.invoke.MemberName objects, whose injected vmTarget names a Method or a Field. */
#pragma once

#include "loader/parse/member_use.h"
#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"

/* Makes `*member_name` stand for `method`: sets its class, flags and target. MethodHandleNatives.expand adds
 * the name and type when Java asks for them. */
MUST_USE bool member_name_init_method(Thread *t, Handle member_name, Method *method);

/* The target of a resolved MemberName of a method or constructor. Does not collect. */
Method *member_name_method(Ref member_name);

/* The class that a method handle reveals as declaring `method`, which was found through `named`. An
 * interface's method that is called virtually counts as a member of the class that inherits it. */
const Class *member_name_reported_class(const Class *named, const Method *method, MemberUse use);

/* The modifiers and kind of a method as a stack frame has them, which lie within MEMBER_NAME_METHOD_FLAGS. */
uint32_t member_name_method_flags(const Method *method);
#define MEMBER_NAME_METHOD_FLAGS 0xffffffU
