/* A resolved MethodType, MethodHandle or Dynamic entry is the address of a slot from mirror_keep that holds
 * its value, boxed if primitive. A failed one is the same for its error, plus FAILED. */
#include "vm/jdk/invoke/constant.h"

#include "loader/construct/lookup.h"
#include "loader/link/link_class.h"
#include "loader/link/resolve.h"
#include "loader/parse/member_use.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jdk/invoke/call_site.h"
#include "vm/jdk/invoke/signature.h"

#define FAILED 1

static RefSlot *resolve_entry(Thread *t, Class *caller, uint32_t index);

Ref constant_object_array(Thread *t, int32_t length)
{
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/Object;");
    return array_class ? array_new(t, array_class, length) : REF_NULL;
}

Ref constant_method_type(Thread *t, Class *caller, const Symbol *descriptor)
{
    LoadedSignature signature;
    if (!signature_resolve(t, caller, descriptor, &signature))
        return REF_NULL;
    Method *find = KNOWN_METHOD(t, METHOD_HANDLE_NATIVES, "findMethodHandleType",
                                "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;");
    Class *array_class = find ? KNOWN_CLASS(t, "[Ljava/lang/Class;") : NULL;
    Ref parameters = array_class ? array_new(t, array_class, (int32_t)signature.count) : REF_NULL;
    if (!parameters)
        return REF_NULL;
    for (unsigned i = 0; i < signature.count; i++)
        array_set_ref(t, parameters, (int32_t)i, signature.parameters[i]->mirror);
    Value arguments[] = {{.ref = signature.result->mirror}, {.ref = parameters}};
    Value type;
    return engine_invoke(t, find, arguments, &type) ? type.ref : REF_NULL;
}

/* A MethodType for a method descriptor, and a Class for a field's. */
static Ref type_object(Thread *t, Class *caller, const Symbol *descriptor)
{
    if (descriptor->text[0] == '(')
        return constant_method_type(t, caller, descriptor);
    Class *type = signature_resolve_type(t, caller, descriptor->text);
    return type ? type->mirror : REF_NULL;
}

/* JVMS 5.4.3.5 resolves the member before the classes in its descriptor, so its errors come first. The JDK
 * checks the access to a field, and whether it is static. */
static bool resolve_handle_member(Thread *t, Class *caller, const HandleEntry *entry, Class *named)
{
    const Symbol *name = entry->member.name, *descriptor = entry->member.descriptor;
    if (!class_link(t, named))
        return false;
    if (entry->use >= USE_INVOKE_VIRTUAL)
        return resolve_method_by_name(t, caller, named, name, descriptor, entry->use) != NULL;
    return lookup_field(named, name, descriptor) || throw_no_such_field(t, named, name, descriptor);
}

static bool method_handle(Thread *t, Class *caller, uint32_t index, Value *handle)
{
    HANDLE_SCOPE(t);
    HandleEntry entry = handle_entry_at(caller, index);
    Class *named = resolve_class(t, caller, entry.member.owner);
    if (!named)
        return false;
    if (entry.use >= USE_INVOKE_VIRTUAL && !handle_entry_suits(caller, &entry, named))
        return throw_new(t, "java/lang/IncompatibleClassChangeError",
                         "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %u "
                         "should be a CONSTANT_%sMethodRef",
                         class_external_name(caller), entry.member.name->text, index,
                         class_is_interface(named) ? "Interface" : "");
    if (!resolve_handle_member(t, caller, &entry, named))
        return false;
    Method *upcall = KNOWN_METHOD(t, METHOD_HANDLE_NATIVES, "linkMethodHandleConstant",
                                  "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
                                  "Ljava/lang/invoke/MethodHandle;");
    if (!upcall)
        return false;
    Handle type = handle_new(t, type_object(t, caller, entry.member.descriptor));
    Ref name = *type ? string_intern_utf8(t, entry.member.name->text, entry.member.name->length) : REF_NULL;
    if (!name)
        return false;
    Value arguments[] = {
        {.ref = caller->mirror}, {.i = (int32_t)entry.use}, {.ref = named->mirror}, {.ref = name},
        {.ref = *type},
    };
    return engine_invoke(t, upcall, arguments, handle);
}

static bool box_number(Thread *t, const Class *caller, uint32_t index, BasicType type, Ref *box)
{
    *box = box_new(t, type, pool_number(caller, index));
    return *box != REF_NULL;
}

static bool load_slot(RefSlot *slot, Ref *value)
{
    if (slot)
        *value = gc_load(slot);
    return slot != NULL;
}

/* Any loadable constant as an object, which is null only for a dynamic one. */
static bool constant_object(Thread *t, Class *caller, uint32_t index, Ref *object)
{
    switch (pool_tag(caller, index)) {
    case POOL_INTEGER:
        return box_number(t, caller, index, TYPE_INT, object);
    case POOL_FLOAT:
        return box_number(t, caller, index, TYPE_FLOAT, object);
    case POOL_LONG:
        return box_number(t, caller, index, TYPE_LONG, object);
    case POOL_DOUBLE:
        return box_number(t, caller, index, TYPE_DOUBLE, object);
    case POOL_STRING:
        return load_slot(resolve_string(t, caller, index), object);
    case POOL_CLASS: {
        Class *class = resolve_class(t, caller, index);
        *object = class ? class->mirror : REF_NULL;
        return class != NULL;
    }
    default:
        return load_slot(resolve_entry(t, caller, index), object);
    }
}

/* Leaves `*array` null if there are none. */
static bool static_arguments(Thread *t, const Bootstrap *bootstrap, Handle array)
{
    if (bootstrap->argument_count == 0)
        return true;
    *array = constant_object_array(t, bootstrap->argument_count);
    if (!*array)
        return false;
    for (int32_t i = 0; i < bootstrap->argument_count; i++) {
        Ref argument = REF_NULL;
        if (!constant_object(t, bootstrap->caller, bootstrap_argument(bootstrap, i), &argument))
            return false;
        array_set_ref(t, *array, i, argument);
    }
    return true;
}

static bool run_bootstrap(Thread *t, const Bootstrap *bootstrap, Upcall upcall, Handle appendix,
                          Value *result)
{
    HANDLE_SCOPE(t);
    RefSlot *method = resolve_entry(t, bootstrap->caller, bootstrap->method_index);
    if (!method)
        return false;
    Handle type = handle_new(t, type_object(t, bootstrap->caller, bootstrap->descriptor));
    Handle statics = handle_new(t, REF_NULL);
    if (!*type || !static_arguments(t, bootstrap, statics))
        return false;
    Ref name = string_intern_utf8(t, bootstrap->name->text, bootstrap->name->length);
    if (!name)
        return false;
    Value arguments[] = {
        {.ref = bootstrap->caller->mirror},
        {.i = bootstrap->index},
        {.ref = gc_load(method)},
        {.ref = name},
        {.ref = *type},
        {.ref = *statics},
        {.ref = appendix ? *appendix : REF_NULL},
    };
    return release_upcall(t, upcall, arguments, result);
}

bool constant_run_bootstrap(Thread *t, const Bootstrap *bootstrap, Upcall upcall, Handle appendix,
                            Value *result)
{
    if (run_bootstrap(t, bootstrap, upcall, appendix, result))
        return true;
    return !exception_is(t, "java/lang/Error") && throw_wrapping(t, "java/lang/BootstrapMethodError", NULL);
}

static bool dynamic_constant(Thread *t, Class *caller, uint32_t index, Value *value)
{
    Bootstrap bootstrap = bootstrap_at(caller, index);
    /* A constant may be among its own static arguments. */
    return release_prepare_upcall(t, UPCALL_LINK_DYNAMIC_CONSTANT) && thread_check_native_stack(t) &&
           constant_run_bootstrap(t, &bootstrap, UPCALL_LINK_DYNAMIC_CONSTANT, NULL, value);
}

static bool compute_entry(Thread *t, Class *caller, uint32_t index, Value *value)
{
    switch (pool_tag(caller, index)) {
    case POOL_METHOD_TYPE:
        value->ref = constant_method_type(t, caller, entry_symbol(caller, index));
        return value->ref != REF_NULL;
    case POOL_METHOD_HANDLE:
        return method_handle(t, caller, index, value);
    default:
        return dynamic_constant(t, caller, index, value);
    }
}

RefSlot *constant_keep_failure(Thread *t, Class *caller)
{
    HANDLE_SCOPE(t);
    if (!exception_is(t, "java/lang/LinkageError"))
        return NULL;
    return mirror_keep(t, caller, handle_new(t, exception_take(t)));
}

bool constant_throw_failure(Thread *t, RefSlot *failure, bool fresh)
{
    Ref error = gc_load(failure);
    if (fresh) {
        t->exception = error;
        return false;
    }
    Ref message = object_get_ref(error, KNOWN_OFFSET("java/lang/Throwable", "detailMessage"));
    AUTO_FREE char *text = message ? string_to_utf8(message) : NULL;
    return throw_class(t, object_class(error), text);
}

/* Null if the attempt failed in a way that is not remembered. */
static void *attempt_entry(Thread *t, Class *caller, uint32_t index)
{
    HANDLE_SCOPE(t);
    Value value = {0};
    if (compute_entry(t, caller, index, &value))
        return mirror_keep(t, caller, handle_new(t, value.ref));
    RefSlot *failure = constant_keep_failure(t, caller);
    return failure ? (uint8_t *)failure + FAILED : NULL;
}

static RefSlot *resolve_entry(Thread *t, Class *caller, uint32_t index)
{
    void *_Atomic *resolved = &caller->pool->resolved[index];
    /* Pairs with the compare-and-swap below. */
    void *outcome = atomic_load_explicit(resolved, memory_order_acquire);
    void *own = NULL;
    if (!outcome) {
        own = attempt_entry(t, caller, index);
        if (!own)
            return NULL;
        if (atomic_compare_exchange_strong(resolved, &outcome, own))
            outcome = own;
    }
    if (!((uintptr_t)outcome & FAILED))
        return outcome;
    constant_throw_failure(t, (RefSlot *)((uint8_t *)outcome - FAILED), outcome == own);
    return NULL;
}

bool link_constant(Thread *t, Class *caller, uint32_t index, LinkedConstant *constant)
{
    RefSlot *slot = resolve_entry(t, caller, index);
    if (!slot)
        return false;
    *constant = (LinkedConstant){.slot = slot};
    if (pool_tag(caller, index) == POOL_DYNAMIC &&
        descriptor_type((const char *)pool_member_descriptor(caller, index).bytes) != TYPE_REF) {
        /* The JDK has converted the bootstrap method's result to exactly this type's wrapper. */
        box_open(gc_load(slot), &constant->primitive);
        constant->slot = NULL;
    }
    return true;
}
