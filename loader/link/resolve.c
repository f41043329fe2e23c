/* A pool entry keeps its Class, Field, Method or string slot. Only a Class entry keeps a failure: once its
 * class is settled, resolving a member always comes to the same end. */
#include "loader/link/resolve.h"

#include <assert.h>
#include <stdlib.h>

#include "loader/construct/lookup.h"
#include "loader/link/constraint_checks.h"
#include "loader/link/member_access.h"
#include "loader/load/by_name.h"
#include "loader/load/class_access.h"
#include "loader/parse/member_use.h"
#include "loader/parse/resolved.h"
#include "loader/registry/linkage_errors.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"

/* Returns what the entry holds afterwards: `result`, unless another thread stored first. */
static void *settle(const Class *from, uint32_t index, void *result)
{
    assert(result);
    assert(!resolved_is_failure(result) || pool_tag(from, index) == POOL_CLASS);
    void *earlier = NULL;
    return atomic_compare_exchange_strong(&from->pool->resolved[index], &earlier, result) ? result : earlier;
}

/* Throws a new error with the class, message and cause of the first. */
static void throw_again(Thread *t, RefSlot *first)
{
    uint32_t cause_offset = KNOWN_OFFSET("java/lang/Throwable", "cause");
    Class *error_class = object_class(gc_load(first));
    AUTO_FREE char *message = throwable_message(gc_load(first));
    throw_class(t, error_class, message);
    Ref cause = object_get_ref(gc_load(first), cause_offset);
    if (object_class(t->exception) == error_class && cause != gc_load(first))
        object_set_ref(t, t->exception, cause_offset, cause);
}

/* Settles the entry with the pending exception, if that is a LinkageError. Returns null with an exception
 * pending, or another thread's outcome with none. */
static void *settle_failure(Thread *t, Class *from, uint32_t index)
{
    if (!exception_is(t, LINKAGE_ERROR))
        return NULL;
    HANDLE_SCOPE(t);
    Handle error = handle_new(t, exception_take(t));
    RefSlot *slot = mirror_keep(t, from, error);
    if (!slot)
        return NULL;
    void *failure = (char *)slot + RESOLVED_FAILURE_TAG;
    void *entry = settle(from, index, failure);
    if (entry != failure)
        return entry;
    t->exception = *error;
    return NULL;
}

Class *resolve_class(Thread *t, Class *from, uint32_t index)
{
    void *entry = resolved_entry(from, index);
    if (!entry) {
        Class *class = loader_load(t, from->loader, pool_class_name(from, index));
        entry = class && access_check_named_package(t, from, class) && access_check_class(t, from, class)
                    ? settle(from, index, class)
                    : settle_failure(t, from, index);
    }
    if (likely(!resolved_is_failure(entry)))
        return entry;
    throw_again(t, (RefSlot *)((char *)entry - RESOLVED_FAILURE_TAG));
    return NULL;
}

RefSlot *resolve_string(Thread *t, Class *from, uint32_t index)
{
    RefSlot *slot = resolved_entry(from, index);
    if (slot)
        return slot;
    HANDLE_SCOPE(t);
    Span text = pool_text(from, read_u16(pool_entry(from, index)));
    Handle string = handle_new(t, string_intern_utf8(t, (const char *)text.bytes, text.length));
    slot = *string ? mirror_keep(t, from, string) : NULL;
    return slot ? settle(from, index, slot) : NULL;
}

bool throw_no_such_field(Thread *t, const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Buffer message = {0};
    if (release.describes_missing_fields) {
        buffer_printf(&message, "Class %s does not have member field '", class_external_name(class));
        append_external_type(&message, descriptor->text);
        buffer_printf(&message, " %s'", name->text);
    }
    throw_new(t, "java/lang/NoSuchFieldError", "%s", message.bytes ?: name->text);
    free(message.bytes);
    return false;
}

static Field *find_field(Thread *t, Class *from, const Class *class, const Symbol *name,
                         const Symbol *descriptor)
{
    Field *field = lookup_field(class, name, descriptor);
    if (!field) {
        throw_no_such_field(t, class, name, descriptor);
        return NULL;
    }
    return !from || (access_check_field(t, from, class, field) && constraints_check_field(t, from, field))
               ? field
               : NULL;
}

static bool check_field_use(Thread *t, const Class *class, const Field *field, MemberUse use)
{
    bool wants_static = use == USE_GET_STATIC || use == USE_PUT_STATIC;
    return wants_static == ((field->access & ACC_STATIC) != 0) ||
           throw_new(t, INCOMPATIBLE_CHANGE_ERROR, "Expected %s field %s.%s",
                     wants_static ? "static" : "non-static", class_external_name(class), field->name->text);
}

static bool check_final_write(Thread *t, const Method *from, const Class *class, const Field *field)
{
    bool is_static = field->access & ACC_STATIC;
    const char *kind = is_static ? "static" : "non-static";
    if (from->holder != field->holder)
        return throw_new(
            t, ILLEGAL_ACCESS_ERROR,
            "Update to %s final field %s.%s attempted from a different class (%s) than the field's "
            "declaring class",
            kind, class_external_name(class), field->name->text, class_external_name(from->holder));
    const Symbol *initializer = is_static ? SYMBOL("<clinit>") : SYMBOL("<init>");
    return from->name == initializer || method_version(from)->major_version < VERSION_JAVA_9 ||
           throw_new(
               t, ILLEGAL_ACCESS_ERROR,
               "Update to %s final field %s.%s attempted from a different method (%s) than the initializer "
               "method %s ",
               kind, class_external_name(class), field->name->text, from->name->text, initializer->text);
}

/* The class that a member reference names. */
static Class *resolve_owner(Thread *t, Class *from, uint32_t index)
{
    return resolve_class(t, from, read_u16(pool_entry(from, index)));
}

Field *resolve_field(Thread *t, const Method *from, uint32_t index, MemberUse use)
{
    Class *holder = method_version(from);
    const Class *class = resolve_owner(t, holder, index);
    if (!class)
        return NULL;
    Field *field = resolved_entry(holder, index);
    if (!field) {
        PoolMember member = pool_member(holder, index);
        field = find_field(t, holder, class, member.name, member.descriptor);
        if (!field)
            return NULL;
        settle(holder, index, field);
    }
    bool writes_final = use >= USE_PUT_FIELD && (field->access & ACC_FINAL);
    return check_field_use(t, class, field, use) &&
                   (!writes_final || check_final_write(t, from, class, field))
               ? field
               : NULL;
}

Field *resolve_field_by_name(Thread *t, Class *from, Class *class, const Symbol *name,
                             const Symbol *descriptor, MemberUse use)
{
    Field *field = find_field(t, from, class, name, descriptor);
    return field && check_field_use(t, class, field, use) ? field : NULL;
}

/* Throws an error whose message quotes the method between two phrases. */
static bool throw_about_method(Thread *t, const char *error_class, const char *before, const Class *class,
                               const Symbol *name, const Symbol *descriptor, const char *after)
{
    AUTO_FREE char *method = method_external_name_of(class, name, descriptor);
    return throw_new(t, error_class, "%s'%s'%s", before, method, after);
}

/* The signature-polymorphic method of that name, whatever the descriptor, or null. */
static Method *lookup_polymorphic(const Class *class, const Symbol *name)
{
    for (; class; class = class->super) {
        if (class->name != SYMBOL("java/lang/invoke/MethodHandle") &&
            class->name != SYMBOL("java/lang/invoke/VarHandle"))
            continue;
        Method *method = class_declared_method(class, name, NULL);
        return method && (method->flags & METHOD_POLYMORPHIC) ? method : NULL;
    }
    return NULL;
}

static Method *find_method(Thread *t, Class *from, const Class *class, const Symbol *name,
                           const Symbol *descriptor)
{
    Method *method = name == SYMBOL("<clinit>") ? NULL : lookup_method(class, name, descriptor);
    if (!method)
        method = lookup_polymorphic(class, name);
    if (!method) {
        throw_about_method(t, "java/lang/NoSuchMethodError", "", class, name, descriptor, "");
        return NULL;
    }
    return !from || (access_check_method(t, from, class, method) && constraints_check_method(t, from, method))
               ? method
               : NULL;
}

/* invokevirtual needs a class, and invokeinterface an interface. */
static bool check_owner_kind(Thread *t, const Class *class, MemberUse use)
{
    if (use == USE_INVOKE_VIRTUAL && class_is_interface(class))
        return throw_new(t, INCOMPATIBLE_CHANGE_ERROR, "Found interface %s, but class was expected",
                         class_external_name(class));
    if (use == USE_INVOKE_INTERFACE && !class_is_interface(class))
        return throw_new(t, INCOMPATIBLE_CHANGE_ERROR, "Found class %s, but interface was expected",
                         class_external_name(class));
    return true;
}

static bool check_reference_kind(Thread *t, const Class *class, PoolTag tag, PoolMember member)
{
    return (tag == POOL_INTERFACE_METHODREF) == class_is_interface(class) ||
           throw_about_method(t, INCOMPATIBLE_CHANGE_ERROR, "Method ", class, member.name, member.descriptor,
                              class_is_interface(class) ? " must be InterfaceMethodref constant"
                                                        : " must be Methodref constant");
}

static bool is_self_or_direct_superinterface(const Class *class, const Class *interface)
{
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (class->interfaces[i] == interface)
            return true;
    return class == interface;
}

static bool check_method_use(Thread *t, const Class *class, const Method *method, MemberUse use)
{
    if ((use == USE_INVOKE_STATIC) == ((method->access & ACC_STATIC) != 0))
        return true;
    const char *expected = "Expected instance not static method ";
    if (use == USE_INVOKE_STATIC)
        expected = "Expected static method ";
    else if (use == USE_INVOKE_VIRTUAL)
        expected = "Expecting non-static method ";
    return throw_about_method(t, INCOMPATIBLE_CHANGE_ERROR, expected, class, method->name, method->descriptor,
                              "");
}

/* The method that invokespecial runs. A call that names a superclass starts from the direct one, and passes
 * over static methods. */
static Method *select_special(Thread *t, const Class *from, const Class *class, Method *resolved)
{
    Method *method = resolved;
    if (from && resolved->name != SYMBOL("<init>") && !(from->flags & CLASS_MAGIC_ACCESSOR)) {
        if (class_is_interface(class) && !is_self_or_direct_superinterface(from, class)) {
            AUTO_FREE char *after =
                xasprintf(", is in an indirect superinterface of %s", class_external_name(from));
            throw_about_method(t, INCOMPATIBLE_CHANGE_ERROR, "Interface method reference: ", class,
                               resolved->name, resolved->descriptor, after);
            return NULL;
        }
        if (!class_is_interface(class) && class != from && class != from->super &&
            class_is_subtype(from, class)) {
            class = from->super;
            method = lookup_method(class, resolved->name, resolved->descriptor);
            while (method && method->access & ACC_STATIC)
                method = lookup_method(method->holder->super, resolved->name, resolved->descriptor);
        }
    }
    if (!method || (method->access & ACC_ABSTRACT)) {
        throw_about_method(t, "java/lang/AbstractMethodError", "", class, resolved->name,
                           resolved->descriptor, "");
        return NULL;
    }
    /* A default method that is inherited may have a rival, which lookup passes over. */
    bool inherited_default = class_is_interface(method->holder) && method->holder != class;
    return inherited_default ? select_method(t, (Class *)class, method) : method;
}

static Method *apply_use(Thread *t, const Class *from, const Class *class, Method *method, MemberUse use)
{
    if (!check_method_use(t, class, method, use))
        return NULL;
    return use == USE_INVOKE_SPECIAL ? select_special(t, from ? class_original(from) : NULL, class, method)
                                     : method;
}

Method *resolve_method(Thread *t, Class *from, uint32_t index, MemberUse use)
{
    const Class *class = resolve_owner(t, from, index);
    if (!class || !check_owner_kind(t, class, use))
        return NULL;
    Method *method = resolved_entry(from, index);
    if (!method) {
        PoolMember member = pool_member(from, index);
        if (!check_reference_kind(t, class, pool_tag(from, index), member))
            return NULL;
        method = find_method(t, from, class, member.name, member.descriptor);
        if (!method)
            return NULL;
        settle(from, index, method);
    }
    return apply_use(t, from, class, method, use);
}

Method *resolve_method_by_name(Thread *t, Class *from, Class *class, const Symbol *name,
                               const Symbol *descriptor, MemberUse use)
{
    Method *method = check_owner_kind(t, class, use) ? find_method(t, from, class, name, descriptor) : NULL;
    return method ? apply_use(t, from, class, method, use) : NULL;
}
