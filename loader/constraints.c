/* A loader holds a constraint only for a name that it has not loaded yet. The constraints that must come to
 * the same class are joined in a tree, whose root learns the class when the first of the loaders does. */
#include "loader/constraints.h"

#include <stdlib.h>
#include <string.h>

#include "loader/errors.h"
#include "loader/resolve.h"
#include "runtime/objects/mirror.h"

typedef struct Constraint {
    struct Constraint *parent;
    Class *class;   /* At a root; null while unknown. Held weakly. */
    bool abandoned; /* Its loader is dead. */
} Constraint;

static Constraint *root_of(Constraint *constraint)
{
    Constraint *root = constraint;
    while (root->parent)
        root = root->parent;
    while (constraint != root) {
        Constraint *parent = constraint->parent;
        constraint->parent = root;
        constraint = parent;
    }
    return root;
}

bool constraints_admit_locked(Thread *t, Loader *loader, Class *class, Class **rival)
{
    Constraint *constraint = table_get(&loader->constraints, class->name);
    if (!constraint)
        return true;
    Constraint *root = root_of(constraint);
    if (root->class && root->class != class && mirror_if_alive(t, root->class)) {
        *rival = root->class;
        return false;
    }
    root->class = class;
    return true;
}

bool constraints_throw_rival(Thread *t, const Loader *loader, const Class *class, const Class *rival)
{
    AUTO_FREE char *loader_name = describe_loader(loader);
    AUTO_FREE char *rival_loader = describe_loader(rival->loader);
    AUTO_FREE char *place = describe_place_with_parent(rival);
    return throw_new(
        t, LINKAGE_ERROR,
        "loader constraint violation: loader %s wants to load %s %s. A different %s with the same "
        "name was previously loaded by %s. (%s)",
        loader_name, describe_kind(class), class_external_name(class), describe_kind(rival), rival_loader,
        place);
}

/* The root of `loader`'s constraint on `name`. If it has loaded the class, that is `*loaded`, filled in. */
static Constraint *constraint_of_locked(Loader *loader, const Symbol *name, Constraint *loaded)
{
    loaded->class = table_get(&loader->classes, name);
    if (loaded->class)
        return loaded;
    Constraint *constraint = table_get(&loader->constraints, name);
    if (!constraint) {
        constraint = xcalloc(1, sizeof(Constraint));
        table_add_locked(&loader->constraints, name, constraint);
    }
    return root_of(constraint);
}

static bool impose(Loader *first, Loader *second, const Symbol *name)
{
    const Class *known = table_get(&first->classes, name);
    if (known && known == table_get(&second->classes, name))
        return true;
    Constraint loaded[2] = {0};
    pthread_mutex_lock(&records_lock);
    Constraint *a = constraint_of_locked(first, name, &loaded[0]);
    Constraint *b = constraint_of_locked(second, name, &loaded[1]);
    if (a->class && !b->class)
        b->class = a->class;
    else if (!a->class && b->class)
        a->class = b->class;
    else if (!a->class && a != b)
        a->parent = b;
    bool holds = a->class == b->class;
    pthread_mutex_unlock(&records_lock);
    return holds;
}

/* The next class name in a descriptor that two loaders could disagree on, or null. They cannot on a java.*
 * name, since the only loaders that may define one share no package. */
static const char *next_disputable_name(const char *rest)
{
    for (; (rest = strchr(rest, TYPE_REF)); rest = strchr(rest, ';'))
        if (strncmp(++rest, "java/", strlen("java/")) != 0)
            return rest;
    return NULL;
}

/* Returns null, or the name on which the two classes' loaders disagree, which the caller frees. */
static char *impose_all(const Class *first, const Class *second, const Symbol *descriptor)
{
    if (first->loader == second->loader || ((first->flags | second->flags) & CLASS_MAGIC_ACCESSOR))
        return NULL;
    for (const char *p = descriptor->text; (p = next_disputable_name(p)); p = strchr(p, ';')) {
        AUTO_RELEASE const Symbol *name = symbol_hold_text(p, strcspn(p, ";"));
        if (!impose(first->loader, second->loader, name)) {
            char *external = xstrdup(name->text);
            name_to_external(external);
            return external;
        }
    }
    return NULL;
}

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
    AUTO_FREE char *disputed = impose_all(from, field->holder, field->descriptor);
    if (!disputed)
        return true;
    AUTO_FREE char *occasion = xasprintf(": when resolving field \"%s\"", field->name->text);
    return throw_violation(
        t, (Meeting){occasion, "current class", "field's defining class", from, field->holder}, disputed);
}

bool constraints_check_method(Thread *t, const Class *from, const Method *method)
{
    AUTO_FREE char *disputed = impose_all(from, method->holder, method->descriptor);
    if (!disputed)
        return true;
    AUTO_FREE char *name = method_external_name(method);
    AUTO_FREE char *occasion = xasprintf(": when resolving method '%s'", name);
    return throw_violation(
        t, (Meeting){occasion, "current class", "method's defining class", from, method->holder}, disputed);
}

static bool check_override(Thread *t, const Class *class, const Method *selected, const Method *overridden)
{
    AUTO_FREE char *disputed = impose_all(selected->holder, overridden->holder, selected->descriptor);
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
        if ((method->access & (ACC_STATIC | ACC_PRIVATE)) || !next_disputable_name(method->descriptor->text))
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

void constraints_abandon_locked(Loader *loader)
{
    uint32_t position = 0;
    for (Constraint *constraint = NULL; (constraint = table_next_locked(&loader->constraints, &position));)
        constraint->abandoned = true;
}

/* The first live member of a tree takes over from an abandoned root, and the others then lead straight to it.
 */
void constraints_forget_dead_locked(Loader *loader)
{
    uint32_t position = 0;
    for (Constraint *constraint = NULL; (constraint = table_next_locked(&loader->constraints, &position));) {
        Constraint *root = root_of(constraint);
        if (root->class && class_fate(root->class) == GC_FATE_DEAD)
            root->class = NULL;
        if (root->abandoned) {
            *constraint = (Constraint){.class = root->class};
            root->parent = constraint;
        }
    }
}

void constraints_free(Loader *loader)
{
    uint32_t position = 0;
    for (Constraint *constraint = NULL; (constraint = table_next_locked(&loader->constraints, &position));)
        free(constraint);
    table_free(&loader->constraints);
}
