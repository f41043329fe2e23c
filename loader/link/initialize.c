#include "loader/link/initialize.h"

#include <assert.h>

#include "loader/link/link_class.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/records.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/trace_log.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/threads/parking.h"
#include "runtime/upcalls.h"

#define INITIALIZER_ERROR "java/lang/ExceptionInInitializerError"
#define THROWABLE "java/lang/Throwable"

/* One lock and condition serve every class: the lock is held only to change a state, and waits are rare. */
static pthread_mutex_t initialization_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t initialization_ended = PTHREAD_COND_INITIALIZER;

static ClassState state_of(const Class *class)
{
    /* Pairs with the exchange in class_link and the stores in claim and release, so that the work of each
     * step is seen with its state. */
    return atomic_load_explicit(&class->state, memory_order_acquire);
}

static bool set_constant_value(Thread *t, const Class *class, const Field *field, uint32_t index)
{
    Value value = {0};
    if (field->type == TYPE_REF) {
        Span text = pool_text(class, read_u16(pool_entry(class, index)));
        value.ref = string_intern_utf8(t, (const char *)text.bytes, text.length);
        if (!value.ref)
            return false;
    } else {
        value = pool_number(class, index);
    }
    object_set(t, class->mirror, field->offset, field->type, value);
    return true;
}

static bool set_constant_values(Thread *t, const Class *class)
{
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (!(field->access & ACC_STATIC))
            continue;
        Span constant = class_find_attribute(class, field->attributes, "ConstantValue");
        if (constant.bytes && !set_constant_value(t, class, field, read_u16(constant.bytes)))
            return false;
    }
    return true;
}

/* An interface lists its superinterfaces and then itself in just the order that JVMS 5.5 asks for. */
static bool initialize_supertypes(Thread *t, const Class *class)
{
    if (class_is_interface(class))
        return true;
    if (class->super && !class_initialize(t, class->super))
        return false;
    for (uint32_t i = 0; i < class->interface_count; i++) {
        const Class *direct = class->interfaces[i];
        for (uint32_t j = 0; j < direct->secondary_count; j++) {
            Class *interface = class_from_id(direct->secondaries[j]);
            if ((interface->flags & CLASS_DECLARES_DEFAULTS) && !class_initialize(t, interface))
                return false;
        }
    }
    return true;
}

static char *describe_failure(Thread *t, Ref thrown)
{
    AUTO_FREE char *message = throwable_message(thrown);
    Ref name = t->object ? object_get_ref(t->object, KNOWN_OFFSET("java/lang/Thread", "name")) : REF_NULL;
    AUTO_FREE char *thread_name = name ? string_to_utf8(name) : xstrdup("");
    return xasprintf("Exception %s%s%s [in thread \"%s\"]", class_external_name(object_class(thrown)),
                     message ? ": " : "", message ? message : "", thread_name);
}

/* Keeps an account of the pending exception, with its stack trace, as the cause of later errors. Without the
 * memory or stack to make one, they have no cause. */
static void remember_failure(Thread *t, Class *class)
{
    if (exception_is(t, "java/lang/VirtualMachineError"))
        return;
    HANDLE_SCOPE(t);
    Handle thrown = handle_new(t, exception_take(t));
    AUTO_FREE char *description = describe_failure(t, *thrown);
    throw_new(t, INITIALIZER_ERROR, "%s", description);
    if (exception_is(t, INITIALIZER_ERROR)) {
        Handle account = handle_new(t, exception_take(t));
        uint32_t backtrace = KNOWN_OFFSET(THROWABLE, "backtrace");
        uint32_t depth = KNOWN_OFFSET(THROWABLE, "depth");
        object_set_ref(t, *account, backtrace, object_get_ref(*thrown, backtrace));
        OBJECT_FIELD(int32_t, *account, depth) = OBJECT_FIELD(int32_t, *thrown, depth);
        class->life->initialization_error = mirror_keep(t, class, account);
    }
    t->exception = *thrown;
}

static bool throw_erroneous(Thread *t, const Class *class)
{
    assert(state_of(class) == CLASS_ERRONEOUS);
    throw_new(t, NO_CLASS_DEF_ERROR, "Could not initialize class %s", class_external_name(class));
    if (class->life->initialization_error && exception_is(t, NO_CLASS_DEF_ERROR))
        object_set_ref(t, t->exception, KNOWN_OFFSET(THROWABLE, "cause"),
                       gc_load(class->life->initialization_error));
    return false;
}

/* Waits for any other thread that is initialising the class, and returns the state then. If that is
 * CLASS_LINKED, the class is now this thread's to initialise. */
static ClassState claim(Thread *t, Class *class)
{
    thread_lock(t, &initialization_lock);
    while (state_of(class) == CLASS_INITIALIZING)
        thread_wait(t, &initialization_ended, &initialization_lock);
    ClassState state = state_of(class);
    assert(state != CLASS_LOADED && !class->life->initializer);
    if (state == CLASS_LINKED) {
        atomic_store_explicit(&class->life->initializer, t, memory_order_relaxed);
        atomic_store_explicit(&class->state, CLASS_INITIALIZING, memory_order_release);
    }
    pthread_mutex_unlock(&initialization_lock);
    return state;
}

static void release(Thread *t, Class *class, ClassState state)
{
    assert(state == CLASS_INITIALIZED || state == CLASS_ERRONEOUS);
    assert(state_of(class) == CLASS_INITIALIZING && class_is_initializing_here(t, class));
    thread_lock(t, &initialization_lock);
    atomic_store_explicit(&class->life->initializer, NULL, memory_order_relaxed);
    atomic_store_explicit(&class->state, state, memory_order_release);
    pthread_cond_broadcast(&initialization_ended);
    pthread_mutex_unlock(&initialization_lock);
}

static bool run_initializer(Thread *t, const Class *class)
{
    Method *initializer = class_declared_method(class, SYMBOL("<clinit>"), SYMBOL("()V"));
    if (options.log_class_init) {
        AUTO_FREE char *loader = describe_loader(class->loader);
        log_line("class,init", "Initializing '%s'%s loader: %s", class->name->text,
                 initializer ? "" : "(no method)", loader);
    }
    if (options.trace)
        trace_class("initialise", class, "");
    return !initializer || !(initializer->access & ACC_STATIC) ||
           engine_invoke(t, initializer, &(Value){0}, NULL);
}

static bool initialize_claimed(Thread *t, Class *class)
{
    if (set_constant_values(t, class) && initialize_supertypes(t, class) && run_initializer(t, class)) {
        release(t, class, CLASS_INITIALIZED);
        return true;
    }
    remember_failure(t, class);
    release(t, class, CLASS_ERRONEOUS);
    /* What a supertype threw is an Error already, so it passes through. */
    return exception_is(t, "java/lang/Error") ? false : throw_wrapping(t, INITIALIZER_ERROR, NULL);
}

bool class_is_initializing_here(const Thread *t, const Class *class)
{
    return atomic_load_explicit(&class->life->initializer, memory_order_relaxed) == t;
}

bool class_initialize(Thread *t, Class *class)
{
    if (class_is_initialized(class) || class_is_initializing_here(t, class))
        return true;
    if (!thread_check_visible_step(t) || !class_check_depth(t, class) || !class_link(t, class))
        return false;
    ClassState state = claim(t, class);
    if (state == CLASS_LINKED)
        return initialize_claimed(t, class);
    return state == CLASS_INITIALIZED || throw_erroneous(t, class);
}

bool class_prepare_instantiation(Thread *t, Class *class, const char *error_class)
{
    if (class->primitive)
        return throw_new(t, error_class, NULL);
    if (class->access & (ACC_ABSTRACT | ACC_INTERFACE))
        return throw_new(t, error_class, "%s", class_external_name(class));
    /* Only the VM makes mirrors. */
    if (class->layout.kind == GC_EXTENDED)
        return throw_new(
            t, strstr(error_class, "Error") ? ILLEGAL_ACCESS_ERROR : "java/lang/IllegalAccessException", "%s",
            class_external_name(class));
    return class_initialize(t, class);
}
