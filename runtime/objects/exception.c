#include "runtime/objects/exception.h"

#include <assert.h>
#include <stdio.h>

#include "gc/gc.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/out_of_memory.h"
#include "runtime/objects/release.h"
#include "runtime/objects/upcalls.h"
#include "runtime/stacks/thread_record.h"

#define SPARE_COUNT 4

/* When there is no room for a new OutOfMemoryError and its trace, each of these serves once. */
static RefSlot *spare_out_of_memory[SPARE_COUNT];
static _Atomic uint64_t spares_wanted;
/* Then this is thrown, without a trace. Its null fields make Throwable treat it as immutable. */
static RefSlot *shared_out_of_memory;
static Class *stack_overflow_class;

static Method *find_constructor(const Class *class, const Symbol *descriptor)
{
    return class_declared_method(class, SYMBOL("<init>"), descriptor);
}

/* `message` and `*cause` may be null. */
static bool construct(Thread *t, Handle exception, const char *message, Handle cause)
{
    const Class *class = object_class(*exception);
    Ref text = message ? string_from_utf8(t, message) : REF_NULL;
    if (message && !text)
        return false;
    /* InvocationTargetException keeps its cause in a field of its own. */
    Method *constructor =
        *cause ? find_constructor(class, SYMBOL("(Ljava/lang/Throwable;Ljava/lang/String;)V")) : NULL;
    if (constructor)
        return engine_invoke(t, constructor, (Value[]){{.ref = *exception}, {.ref = *cause}, {.ref = text}},
                             NULL);

    const Symbol *descriptor = SYMBOL("(Ljava/lang/String;)V");
    constructor = message ? NULL : find_constructor(class, SYMBOL("()V"));
    if (!constructor)
        constructor = find_constructor(class, descriptor);
    if (!constructor)
        return throw_new(t, "java/lang/NoSuchMethodError",
                         "%s: method 'void <init>(java.lang.String)' not found", class_external_name(class));
    if (!engine_invoke(t, constructor, (Value[]){{.ref = *exception}, {.ref = text}}, NULL))
        return false;
    if (*cause)
        object_set_ref(t, *exception, THROWABLE_OFFSET("cause"), *cause);
    return true;
}

static bool throw_with_cause(Thread *t, Class *class, const char *message, Handle cause)
{
    HANDLE_SCOPE(t);
    if (!known_initialized(t, class))
        return false;
    Handle exception = handle_new(t, object_new(t, class));
    if (*exception && construct(t, exception, message, cause))
        t->exception = *exception;
    return false;
}

bool throw_class(Thread *t, Class *class, const char *message)
{
    Ref no_cause = REF_NULL;
    exception_take(t);
    return throw_with_cause(t, class, message, &no_cause);
}

static void throw_formatted(Thread *t, const char *class_name, Ref cause, const char *format,
                            va_list arguments)
{
    HANDLE_SCOPE(t);
    Handle kept_cause = handle_new(t, cause);
    AUTO_FREE char *message = format ? xvasprintf(format, arguments) : NULL;
    exception_take(t);
    throw_with_cause(t, loader_load_boot_class(t, symbol_from(class_name)), message, kept_cause);
}

bool throw_new(Thread *t, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(t, class_name, REF_NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool throw_wrapping(Thread *t, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(t, class_name, t->exception, format, arguments);
    va_end(arguments);
    return false;
}

bool throw_null_pointer(Thread *t)
{
    exception_take(t);
    Class *class = KNOWN_CLASS(t, "java/lang/NullPointerException");
    return class && throw_class(t, class, NULL);
}

bool throw_array_index(Thread *t, int32_t index, int32_t length)
{
    return throw_new(t, "java/lang/ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %d",
                     index, length);
}

bool throw_unimplemented(Thread *t, const char *what)
{
    return throw_new(t, "java/lang/InternalError", "Weft does not implement %s", what);
}

/* Makes an error without running Java. It has no cause, takes no suppressed exceptions, and has no trace. */
static Ref bare_error_new(Thread *t, Class *class, const char *message)
{
    HANDLE_SCOPE(t);
    Handle text = handle_new(t, message ? string_from_utf8(t, message) : REF_NULL);
    Ref error = message && !*text ? REF_NULL : object_new(t, class);
    if (error)
        object_set_ref(t, error, THROWABLE_OFFSET("detailMessage"), *text);
    return error;
}

static void throw_bare_error(Thread *t, Class *class, const char *message)
{
    HANDLE_SCOPE(t);
    exception_take(t);
    Handle error = handle_new(t, bare_error_new(t, class, message));
    if (*error) {
        backtrace_fill(t, error);
        t->exception = *error;
    }
}

/* The class library may now fail to undo a binding, so it must find the bindings again from the stack. */
static void forget_scoped_values(Thread *t)
{
    Ref thread = t->virtual_thread ? t->virtual_thread : t->object;
    t->scoped_values = REF_NULL;
    if (thread && release_has(FEATURE_VIRTUAL_THREADS))
        object_set_ref(t, thread, KNOWN_OFFSET("java/lang/Thread", "scopedValueBindings"), REF_NULL);
}

/* Replaces the pending error, which has no trace, if a spare is left. */
static void throw_spare(Thread *t)
{
    uint64_t index = spares_wanted++;
    if (index >= SPARE_COUNT)
        return;
    t->exception = gc_load(spare_out_of_memory[index]);
    /* Its trace will keep classes alive, for as long as the program keeps the error. */
    gc_root_free(&t->mutator, spare_out_of_memory[index]);
    backtrace_fill_reserved(t, t->exception);
}

bool throw_out_of_memory(Thread *t, const char *message)
{
    if (!shared_out_of_memory)
        fatal("out of memory during start-up: %s", message);
    forget_scoped_values(t);
    Ref shared = gc_load(shared_out_of_memory);
    if (t->life->building_out_of_memory) {
        t->exception = shared;
        return false;
    }
    t->life->building_out_of_memory = true;
    out_of_memory_report(t, message);
    throw_bare_error(t, object_class(gc_load(shared_out_of_memory)), message);
    if (!object_get_ref(t->exception, THROWABLE_OFFSET("backtrace")))
        throw_spare(t);
    t->life->building_out_of_memory = false;
    return false;
}

bool throw_stack_overflow(Thread *t)
{
    if (!stack_overflow_class)
        fatal("a stack overflowed during start-up");
    forget_scoped_values(t);
    if (t->overflowing) {
        throw_bare_error(t, stack_overflow_class, NULL);
        return false;
    }
    thread_set_overflowing(t, true);
    throw_class(t, stack_overflow_class, NULL);
    thread_set_overflowing(t, false);
    return false;
}

bool exception_preallocate(Thread *t)
{
    HANDLE_SCOPE(t);
    Class *out_of_memory = KNOWN_CLASS(t, "java/lang/OutOfMemoryError");
    if (!out_of_memory)
        return false;
    for (size_t i = 0; i <= SPARE_COUNT; i++) {
        bool spare = i < SPARE_COUNT;
        Handle error = handle_new(t, bare_error_new(t, out_of_memory, "Java heap space"));
        if (!*error || (spare && !backtrace_reserve(t, error)))
            return false;
        *(spare ? &spare_out_of_memory[i] : &shared_out_of_memory) = gc_root_new(&t->mutator, *error);
    }
    stack_overflow_class = KNOWN_CLASS(t, "java/lang/StackOverflowError");
    return stack_overflow_class != NULL;
}

bool thread_check_native_stack(Thread *t)
{
    return likely((uintptr_t)__builtin_frame_address(0) >= t->native_stack.limit) || throw_stack_overflow(t);
}

bool thread_begin_unseen(Thread *t)
{
    assert(!t->life->works_unseen);
    t->life->works_unseen = shared_out_of_memory != NULL;
    return t->life->works_unseen;
}

void thread_end_unseen(Thread *t)
{
    assert(t->life->works_unseen);
    t->life->works_unseen = false;
}

bool thread_check_visible_step(Thread *t)
{
    if (likely(!t->life->works_unseen))
        return true;
    t->exception = gc_load(shared_out_of_memory);
    return false;
}

bool exception_is(Thread *t, const char *class_name)
{
    const Class *class = loader_find_boot_class(symbol_from(class_name));
    return class && object_is_instance(t->exception, class);
}
