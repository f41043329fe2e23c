#include "loader/link/constraint_checks.h"

#include "loader/construct/lookup.h"
#include "loader/registry/constraints.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/records.h"
#include "runtime/objects/exception.h"

/* How a message tells of the two classes that meet. */
typedef struct {
    const char *occasion, *first_role, *second_role;
    const Class *first, *second;
} Meeting;

static bool throw_violation(Thread *t, Meeting meeting, const char *disputed)
{
    AUTO_FREE char *first_loader = describe_loader(meeting.first->loader);
    AUTO_FREE char *second_loader = describe_loader(meeting.second->loader);
    AUTO_FREE char *first_place = describe_place_with_parent(meeting.first);
    AUTO_FREE char *second_place = describe_place_with_parent(meeting.second);
    return throw_new(
        t, LINKAGE_ERROR,
        "loader constraint violation%s the class loader %s of the %s, %s, and the class loader %s for "
        "the %s, %s, have different Class objects for the type %s used in the signature (%s; %s)",
        meeting.occasion, first_loader, meeting.first_role, meeting.first->name->text, second_loader,
        meeting.second_role, meeting.second->name->text, disputed, first_place, second_place);
}

bool constraints_check_field(Thread *t, const Class *from, const Field *field)
{
    AUTO_FREE char *disputed = constraints_impose(from, field->holder, field->descriptor);
    if (!disputed)
        return true;
    AUTO_FREE char *occasion = xasprintf(": when resolving field \"%s\"", field->name->text);
    return throw_violation(
        t, (Meeting){occasion, "current class", "field's defining class", from, field->holder}, disputed);
}

bool constraints_check_method(Thread *t, const Class *from, const Method *method)
{
    AUTO_FREE char *disputed = constraints_impose(from, method->holder, method->descriptor);
    if (!disputed)
        return true;
    AUTO_FREE char *name = method_external_name(method);
    AUTO_FREE char *occasion = xasprintf(": when resolving method '%s'", name);
    return throw_violation(
        t, (Meeting){occasion, "current class", "method's defining class", from, method->holder}, disputed);
}

static bool check_override(Thread *t, const Class *class, const Method *selected, const Method *overridden)
{
    AUTO_FREE char *disputed = constraints_impose(selected->holder, overridden->holder, selected->descriptor);
    if (!disputed)
        return true;
    AUTO_FREE char *name = method_external_name(selected);
    AUTO_FREE char *occasion =
        xasprintf(" for class %s: when selecting overriding method '%s'", class_external_name(class), name);
    return throw_violation(
        t, (Meeting){occasion, "selected method's type", "super type", selected->holder, overridden->holder},
        disputed);
}

static bool check_implementations(Thread *t, const Class *class, const Class *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++) {
        Method *method = &interface->methods[i];
        if ((method->access & (ACC_STATIC | ACC_PRIVATE)) ||
            !constraints_next_disputable(method->descriptor->text))
            continue;
        const Method *selected = select_method_quietly(class, method);
        if (selected && !check_override(t, class, selected, method))
            return false;
    }
    return true;
}

/* Whether every method that `class` could select for an interface comes from its own loader, or from Object.
 */
static bool implements_alone(const Class *class)
{
    for (const Class *super = class; super->super; super = super->super)
        if (super->loader != class->loader)
            return false;
    for (uint32_t i = 0; i < class->secondary_count; i++) {
        const Class *supertype = class_from_id(class->secondaries[i]);
        if (supertype->loader != class->loader && (supertype->flags & CLASS_DECLARES_DEFAULTS))
            return false;
    }
    return true;
}

static bool check_interfaces(Thread *t, const Class *class)
{
    bool alone = implements_alone(class);
    for (uint32_t i = 0; i < class->secondary_count; i++) {
        const Class *supertype = class_from_id(class->secondaries[i]);
        if (class_is_interface(supertype) && !(alone && supertype->loader == class->loader) &&
            !check_implementations(t, class, supertype))
            return false;
    }
    return true;
}

bool constraints_check_overrides(Thread *t, const Class *class)
{
    if (class->loader->kind == LOADER_BOOT || class_is_interface(class))
        return true;
    for (uint32_t slot = 0; slot < class->super->vtable_length; slot++)
        if (class->vtable[slot] != class->super->vtable[slot] &&
            !check_override(t, class, class->vtable[slot], class->super->vtable[slot]))
            return false;
    /* Only a concrete class is ever the receiver that an interface method is selected for. */
    return (class->access & ACC_ABSTRACT) || check_interfaces(t, class);
}
