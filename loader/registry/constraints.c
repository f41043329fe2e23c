/* A loader holds a constraint only for a name that it has not loaded yet. The constraints that must come to
 * the same class are joined in a tree, whose root learns the class when the first of the loaders does. */
#include "loader/registry/constraints.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "loader/registry/linkage_errors.h"
#include "loader/registry/name_table.h"
#include "loader/registry/records.h"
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
    assert(!name_table_get(&loader->classes, class->name));
    assert(records_are_locked());
    Constraint *constraint = name_table_get(&loader->constraints, class->name);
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
    assert(records_are_locked());
    loaded->class = name_table_get(&loader->classes, name);
    if (loaded->class)
        return loaded;
    Constraint *constraint = name_table_get(&loader->constraints, name);
    if (!constraint) {
        constraint = xcalloc(1, sizeof(Constraint));
        name_table_add_locked(&loader->constraints, name, constraint);
    }
    return root_of(constraint);
}

static bool impose(Loader *first, Loader *second, const Symbol *name)
{
    const Class *known = name_table_get(&first->classes, name);
    if (known && known == name_table_get(&second->classes, name))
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

const char *constraints_next_disputable(const char *rest)
{
    for (; (rest = strchr(rest, TYPE_REF)); rest = strchr(rest, ';'))
        if (strncmp(++rest, "java/", strlen("java/")) != 0)
            return rest;
    return NULL;
}

char *constraints_impose(const Class *first, const Class *second, const Symbol *descriptor)
{
    if (first->loader == second->loader || ((first->flags | second->flags) & CLASS_MAGIC_ACCESSOR))
        return NULL;
    for (const char *p = descriptor->text; (p = constraints_next_disputable(p)); p = strchr(p, ';')) {
        AUTO_RELEASE const Symbol *name = symbol_hold_text(p, strcspn(p, ";"));
        if (!impose(first->loader, second->loader, name)) {
            char *external = xstrdup(name->text);
            name_to_external(external);
            return external;
        }
    }
    return NULL;
}

void constraints_abandon_locked(Loader *loader)
{
    assert(loader->dead);
    assert(records_are_locked());
    uint32_t position = 0;
    for (Constraint *constraint = NULL;
         (constraint = name_table_next_locked(&loader->constraints, &position));)
        constraint->abandoned = true;
}

/* The first live member of a tree takes over from an abandoned root, and the others then lead straight to it.
 */
void constraints_forget_dead_locked(Loader *loader)
{
    assert(!loader->dead);
    assert(records_are_locked());
    uint32_t position = 0;
    for (Constraint *constraint = NULL;
         (constraint = name_table_next_locked(&loader->constraints, &position));) {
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
    assert(loader->dead);
    uint32_t position = 0;
    for (Constraint *constraint = NULL;
         (constraint = name_table_next_locked(&loader->constraints, &position));)
        free(constraint);
    name_table_free(&loader->constraints);
}
