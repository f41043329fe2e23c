#include "loader/load/class_access.h"

#include "loader/registry/linkage_errors.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/records.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/upcalls.h"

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

bool access_list_names(const Class *owner, Span list, const Class *class)
{
    for (uint32_t at = 2; at < list.length; at += 2) {
        Span name = pool_text(owner, read_u16(pool_entry(owner, read_u16(list.bytes + at))));
        if (span_equals(name, class->name->text, class->name->length))
            return true;
    }
    return false;
}

static bool check_permitted(Thread *t, const Class *class, const Class *supertype)
{
    Span permitted = class_find_attribute(supertype, supertype->attributes, "PermittedSubclasses");
    if (!permitted.bytes)
        return true;
    bool near_enough = class->access & ACC_PUBLIC ? class->package->module == supertype->package->module
                                                  : class->package == supertype->package;
    if (near_enough && access_list_names(supertype, permitted, class))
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
