/* What the engine asks of method handles: linking call sites and resolving their constants. */
#pragma once

#include "runtime/class.h"
#include "runtime/thread.h"
#include "vm/jni/native.h"

/* A linked site is a plain call of `target`, whose class is initialised, on the site's arguments and then the
 * appendix, which the target need not declare. */
typedef struct {
    Method *target;
    RefSlot *appendix; /* From mirror_keep, or null. */
} CallLink;

/* Links the invokedynamic at `bci`. Each instruction has one outcome: the first result or LinkageError. */
MUST_USE bool link_call_site(Thread *t, Method *caller, uint32_t bci, uint32_t index, CallLink *link);
/* Links a Methodref that resolved to the signature-polymorphic method `declared`. */
MUST_USE bool link_polymorphic(Thread *t, Class *caller, uint32_t index, Method *declared, CallLink *link);

typedef struct {
    RefSlot *slot; /* From mirror_keep; it may hold null. Null for a primitive. */
    Value primitive;
} LinkedConstant;

/* Resolves a MethodType, MethodHandle or Dynamic entry. */
MUST_USE bool link_constant(Thread *t, Class *caller, uint32_t index, LinkedConstant *constant);

/* The primitives of lambda forms. The engine runs them, whether a class of java.lang.invoke names one in its
 * bytecode or a MemberName resolves to one: that is a native Method with METHOD_POLYMORPHIC set, made for the
 * descriptor. They find their target in MemberName.vmTarget. */
typedef enum {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,
    LINKER_TO_STATIC,
    LINKER_TO_SPECIAL,
    LINKER_TO_VIRTUAL,
    LINKER_TO_INTERFACE,
    LINKER_TO_NATIVE, /* Not the engine's: its Method is an ordinary native one, with a builtin. */
} Linker;

/* Which of them a method of MethodHandle with that name is. */
Linker link_linker_named(const Symbol *name);

/* Whether linking added this method to a generated class for its own use. Reflection leaves it out. */
bool link_is_generated_helper(const Method *method);
/* The builtin behind a native method of a class that linking generated; null for any other method. */
Builtin link_generated_builtin(const Method *method);

/* Frees the outcomes of a dead class's call sites. */
void link_free_call_sites(Class *class);
