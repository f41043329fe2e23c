#include "loader/access.h"

#include "loader/errors.h"
#include "loader/loader.h"
#include "loader/records.h"
#include "loader/resolve.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"

typedef enum {
    ACCESS_GRANTED,
    ACCESS_NOT_PUBLIC,
    ACCESS_NOT_READ,
    ACCESS_NOT_EXPORTED,
} ClassAccess;

static ClassAccess class_access(const Class *from, const Class *target)
{
    if (from->package == target->package || (from->flags & CLASS_MAGIC_ACCESSOR))
        return ACCESS_GRANTED;
    if (!(target->access & ACC_PUBLIC))
        return ACCESS_NOT_PUBLIC;
    const Module *module = from->package->module;
    if (module == target->package->module || class_element(target)->primitive)
        return ACCESS_GRANTED;
    if (!module_reads(module, target->package->module))
        return ACCESS_NOT_READ;
    return package_is_exported(target->package, module) ? ACCESS_GRANTED : ACCESS_NOT_EXPORTED;
}

static char *describe_module(Thread *t, const Module *module)
{
    if (module->name)
        return xasprintf("module %s", module->name->text);
    pthread_mutex_lock(&records_lock);
    Ref object = module_object_locked(module);
    pthread_mutex_unlock(&records_lock);
    return xasprintf("unnamed module @0x%x", object ? (unsigned)object_identity_hash(t, object) : 0);
}

static bool throw_module_refusal(Thread *t, const char *prefix, const Class *from, const Class *target,
                                 ClassAccess access)
{
    AUTO_FREE char *from_module = describe_module(t, from->package->module);
    AUTO_FREE char *target_module = describe_module(t, target->package->module);
    AUTO_FREE char *package = xstrdup(target->package->name->text);
    name_to_external(package);
    AUTO_FREE char *reason =
        access == ACCESS_NOT_READ
            ? xasprintf("%s does not read %s", from_module, target_module)
            : xasprintf("%s does not export %s to %s", target_module, package, from_module);
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "%sclass %s (in %s) cannot access class %s (in %s) because %s",
                     prefix, class_external_name(from), from_module, class_external_name(target),
                     target_module, reason);
}

bool access_check_class(Thread *t, const Class *from, const Class *target)
{
    ClassAccess access = class_access(from, target);
    if (likely(access == ACCESS_GRANTED))
        return true;
    target = class_element(target);
    if (access != ACCESS_NOT_PUBLIC)
        return throw_module_refusal(t, "", from, target, access);
    AUTO_FREE char *places = describe_places(target, from);
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "failed to access class %s from class %s (%s)",
                     class_external_name(target), class_external_name(from), places);
}

/* `list` is the body of an attribute of `owner` that lists classes, or is absent. */
static bool list_names(const Class *owner, Span list, const Class *class)
{
    for (uint32_t at = 2; at < list.length; at += 2) {
        Span name = pool_text(owner, read_u16(pool_entry(owner, read_u16(list.bytes + at))));
        if (span_equals(name, class->name->text, class->name->length))
            return true;
    }
    return false;
}

static Class *validate_nest_host(Thread *t, Class *class)
{
    Span attribute = class_find_attribute(class, class->attributes, "NestHost");
    if (!attribute.bytes)
        return class;
    Class *host = resolve_class(t, class, read_u16(attribute.bytes));
    if (!host) {
        if (exception_is(t, "java/lang/VirtualMachineError"))
            return NULL;
        exception_take(t);
        return class;
    }
    bool is_member = host->package == class->package &&
                     list_names(host, class_find_attribute(host, host->attributes, "NestMembers"), class);
    return is_member ? host : class;
}

Class *class_nest_host(Thread *t, Class *class)
{
    Class *known = atomic_load_explicit(&class->life->nest_host, memory_order_acquire);
    if (known)
        return known;
    Class *host = validate_nest_host(t, class);
    return !host || atomic_compare_exchange_strong(&class->life->nest_host, &known, host) ? host : known;
}

/* Returns false only with an exception pending. */
static bool decide_member_access(Thread *t, Class *from, const Class *named, Class *holder, uint16_t access,
                                 bool *granted)
{
    *granted = (access & ACC_PUBLIC) || from == holder || (from->flags & CLASS_MAGIC_ACCESSOR);
    if (*granted)
        return true;
    if (access & ACC_PRIVATE) {
        const Class *from_host = class_nest_host(t, from);
        const Class *holder_host = from_host ? class_nest_host(t, holder) : NULL;
        *granted = from_host == holder_host;
        return holder_host != NULL;
    }
    *granted = from->package == holder->package ||
               ((access & ACC_PROTECTED) && class_is_subtype(from, holder) &&
                ((access & ACC_STATIC) || class_is_subtype(from, named) || class_is_subtype(named, from)));
    return true;
}

static bool throw_member_refusal(Thread *t, const Class *from, const Class *holder, uint16_t access,
                                 const char *member)
{
    AUTO_FREE char *places = describe_places(from, holder);
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s%s (%s)",
                     class_external_name(from), access & ACC_ABSTRACT ? "abstract " : "",
                     access & ACC_PROTECTED ? "protected " : "", access & ACC_PRIVATE ? "private " : "",
                     member, places);
}

bool access_check_field(Thread *t, Class *from, const Class *named, const Field *field)
{
    bool granted = false;
    if (!decide_member_access(t, from, named, field->holder, field->access, &granted))
        return false;
    if (granted)
        return true;
    AUTO_FREE char *member = xasprintf("field %s.%s", class_external_name(field->holder), field->name->text);
    return throw_member_refusal(t, from, field->holder, field->access, member);
}

bool access_check_method(Thread *t, Class *from, const Class *named, const Method *method)
{
    bool granted = class_is_array(named) && method->name == SYMBOL("clone");
    if (!granted && !decide_member_access(t, from, named, method->holder, method->access, &granted))
        return false;
    if (granted)
        return true;
    AUTO_FREE char *name = method_external_name(method);
    AUTO_FREE char *member = xasprintf("method '%s'", name);
    return throw_member_refusal(t, from, method->holder, method->access, member);
}

static bool check_permitted(Thread *t, const Class *class, const Class *supertype)
{
    Span permitted = class_find_attribute(supertype, supertype->attributes, "PermittedSubclasses");
    if (!permitted.bytes)
        return true;
    bool near_enough = class->access & ACC_PUBLIC ? class->package->module == supertype->package->module
                                                  : class->package == supertype->package;
    if (near_enough && list_names(supertype, permitted, class))
        return true;
    const char *act = "inherit from sealed class";
    if (class_is_interface(supertype))
        act = class_is_interface(class) ? "extend sealed interface" : "implement sealed interface";
    return loader_throw(t, INCOMPATIBLE_CHANGE_ERROR, "class %s cannot %s %s", class_external_name(class),
                        act, class_external_name(supertype));
}

static bool check_supertype_access(Thread *t, const Class *class, const Class *supertype)
{
    ClassAccess access = class_access(class, supertype);
    if (access == ACCESS_GRANTED)
        return true;
    bool is_interface = class_is_interface(supertype);
    if (access != ACCESS_NOT_PUBLIC)
        return throw_module_refusal(
            t, is_interface ? "superinterface check failed: " : "superclass access check failed: ", class,
            supertype, access);
    const char *role = supertype->access & ACC_ABSTRACT ? "abstract superclass" : "superclass";
    AUTO_FREE char *places = describe_places(class, supertype);
    return loader_throw(t, ILLEGAL_ACCESS_ERROR, "class %s cannot access its %s %s (%s)",
                        class_external_name(class), is_interface ? "superinterface" : role,
                        class_external_name(supertype), places);
}

static bool check_superinterface(Thread *t, const Class *class, const Class *interface)
{
    if (class_is_interface(interface))
        return check_permitted(t, class, interface) && check_supertype_access(t, class, interface);
    AUTO_FREE char *place = describe_place(interface);
    return loader_throw(t, INCOMPATIBLE_CHANGE_ERROR,
                        "class %s can not implement %s, because it is not an interface (%s)",
                        class_external_name(class), class_external_name(interface), place);
}

static bool check_superclass(Thread *t, const Class *class, const Class *super)
{
    if (class_is_interface(super))
        return loader_throw(t, INCOMPATIBLE_CHANGE_ERROR, "class %s has interface %s as super class",
                            class_external_name(class), class_external_name(super));
    if (super->access & ACC_FINAL)
        return loader_throw(t, INCOMPATIBLE_CHANGE_ERROR, "class %s cannot inherit from final class %s",
                            class_external_name(class), class_external_name(super));
    return check_permitted(t, class, super) && check_supertype_access(t, class, super);
}

bool access_check_supertypes(Thread *t, const Class *class)
{
    if (class->super && !check_superclass(t, class, class->super))
        return false;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!check_superinterface(t, class, class->interfaces[i]))
            return false;
    return true;
}

bool access_check_package(Thread *t, const Loader *loader, Ref domain, const Class *target)
{
    if (!domain || !release_has(FEATURE_SECURITY_MANAGER) || loader == loader_boot() ||
        class_element(target)->primitive)
        return true;
    const Class *system = KNOWN_LOADED_CLASS("java/lang/System");
    if (!object_get_ref(system->mirror, KNOWN_OFFSET("java/lang/System", "security")))
        return true;
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, domain);
    Method *check = KNOWN_METHOD(t, "java/lang/ClassLoader", "checkPackageAccess",
                                 "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V");
    Value arguments[] = {
        {.ref = loader_object(t, loader)}, {.ref = class_element(target)->mirror}, {.ref = *kept}};
    return check && engine_invoke(t, check, arguments, NULL);
}

bool access_check_named_package(Thread *t, const Class *from, const Class *target)
{
    if (from->loader == loader_boot())
        return true;
    Ref domain = object_get_ref(from->mirror, release_protection_domain_offset());
    return access_check_package(t, from->loader, domain, target);
}
