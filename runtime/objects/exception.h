/* Throwing from C. Each function that throws returns false, so that a caller can `return throw_new(...)`. If
 * building the exception fails, that failure is pending instead. All may collect. */
#pragma once

#include "runtime/objects/known.h"
#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread.h"

#define THROWABLE_OFFSET(field_name) KNOWN_OFFSET("java/lang/Throwable", field_name)

/* `class_name` is a boot class, such as "java/lang/LinkageError". A null `format` gives no message. */
bool throw_new(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3) COLD;
/* The same, with the pending exception as its cause. Serves wrappers such as InvocationTargetException and
 * ExceptionInInitializerError too. */
bool throw_wrapping(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3) COLD;
/* For any throwable class with a (String) constructor; `message` may be null. */
bool throw_class(Thread *t, Class *class, const char *message) COLD;

bool throw_null_pointer(Thread *t) COLD;
bool throw_array_index(Thread *t, int32_t index, int32_t length) COLD;
/* Works with a full heap. `message` is "Java heap space" or the like. */
bool throw_out_of_memory(Thread *t, const char *message) COLD;
/* Works with full stacks. */
bool throw_stack_overflow(Thread *t) COLD;
/* For C code that recurses: throws StackOverflowError when the native-method stack is nearly full. */
MUST_USE bool thread_check_native_stack(Thread *t);
/* A thread that works ahead of the program must take no step that the program could see: loading a class,
 * initialising one, or running Java. Each of those checks first. The refusal is an OutOfMemoryError, since
 * that needs no constructor, and no failure of that kind is remembered. Such work cannot begin before
 * exception_preallocate. */
MUST_USE bool thread_begin_unseen(Thread *t);
void thread_end_unseen(Thread *t);
MUST_USE bool thread_check_visible_step(Thread *t);
/* For an entry point that is not written: an InternalError that names it. */
bool throw_unimplemented(Thread *t, const char *what) COLD;

/* Whether the pending exception is an instance of that boot class. Does not collect. */
bool exception_is(Thread *t, const char *class_name);

/* Returns the pending exception and clears it. */
static inline Ref exception_take(Thread *t)
{
    Ref exception = t->exception;
    t->exception = REF_NULL;
    return exception;
}

/* Allocates the errors that must exist before they are needed. */
MUST_USE bool exception_preallocate(Thread *t);
