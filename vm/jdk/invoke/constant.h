/* The general path: resolution through the JDK's MethodHandleNatives. All of it runs Java. */
#pragma once

#include "runtime/objects/release.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/invoke/bootstrap.h"

#define METHOD_HANDLE_NATIVES "java/lang/invoke/MethodHandleNatives"

/* The MethodType of a descriptor, as `caller` sees its classes. */
MUST_USE Ref constant_method_type(Thread *t, Class *caller, const Symbol *descriptor);

MUST_USE Ref constant_object_array(Thread *t, int32_t length);

/* Resolves the parts of a bootstrap specifier and passes them to `upcall`, which is linkCallSite or, with a
 * null `appendix`, linkDynamicConstant. Whatever it throws is an Error. */
MUST_USE bool constant_run_bootstrap(Thread *t, const Bootstrap *bootstrap, Upcall upcall, Handle appendix,
                                     Value *result);

/* If the pending exception is a LinkageError, which resolution must remember, takes it and returns a slot of
 * `caller` that holds it. Otherwise returns null with an exception still pending. */
MUST_USE RefSlot *constant_keep_failure(Thread *t, Class *caller);
/* Throws a remembered error: itself if it is `fresh`, and later a new one of its class and message. */
bool constant_throw_failure(Thread *t, RefSlot *failure, bool fresh);
