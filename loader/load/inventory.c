#include "loader/load/inventory.h"

#include <assert.h>
#include <string.h>

#include "loader/load/array_classes.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/mortals.h"
#include "loader/registry/name_table.h"
#include "loader/registry/records.h"
#include "runtime/objects/mirror.h"

static void add_if_alive(Thread *t, MirrorList *mirrors, const Class *class)
{
    Ref mirror = class->primitive ? REF_NULL : mirror_if_alive(t, class);
    if (mirror)
        VECTOR_PUSH(mirrors, mirror);
}

typedef struct {
    Thread *thread;
    MirrorList *mirrors;
} Listing;

static void add_defined(Class *class, void *context)
{
    const Listing *listing = context;
    add_if_alive(listing->thread, listing->mirrors, class);
}

static void add_with_arrays(Thread *t, MirrorList *mirrors, const Class *class)
{
    for (; class; class = class->array_class)
        add_if_alive(t, mirrors, class);
}

static void add_initiated_locked(Thread *t, MirrorList *mirrors, const Loader *loader)
{
    assert(records_are_locked());
    uint32_t position = 0;
    for (const Class *class; (class = name_table_next_locked(&loader->classes, &position));)
        add_with_arrays(t, mirrors, class);
    for (const char *type = "ZBCSIJFD"; *type; type++)
        add_with_arrays(t, mirrors, class_primitive((BasicType)*type));
}

MirrorList inventory_classes(Thread *t, const Loader *initiator)
{
    MirrorList mirrors = {0};
    pthread_mutex_lock(&records_lock);
    if (initiator)
        add_initiated_locked(t, &mirrors, initiator);
    else
        inventory_visit_locked(add_defined, &(Listing){t, &mirrors});
    pthread_mutex_unlock(&records_lock);
    return mirrors;
}

void inventory_visit_locked(void (*visit)(Class *class, void *context), void *context)
{
    assert(records_are_locked());
    uint32_t position = 0;
    for (const Loader *loader = loader_boot(); loader; loader = mortals_loader_at_locked(position++))
        for (Class *class = loader->newest; class; class = class->life->older)
            visit(class, context);
}

static void add_module_locked(MirrorList *objects, const Module *module)
{
    Ref object = module_object_locked(module);
    if (object)
        VECTOR_PUSH(objects, object);
}

/* A loader that is alive keeps its modules so. */
static void add_modules_locked(Thread *t, MirrorList *objects, const Loader *loader)
{
    if (loader->object && !gc_load_weak(&t->mutator, loader->object))
        return;
    add_module_locked(objects, &loader->unnamed);
    uint32_t position = 0;
    for (const Module *module; (module = name_table_next_locked(&loader->modules, &position));)
        add_module_locked(objects, module);
}

MirrorList inventory_modules(Thread *t)
{
    MirrorList objects = {0};
    pthread_mutex_lock(&records_lock);
    add_modules_locked(t, &objects, loader_boot());
    for (uint32_t i = 0; mortals_loader_at_locked(i); i++)
        add_modules_locked(t, &objects, mortals_loader_at_locked(i));
    pthread_mutex_unlock(&records_lock);
    return objects;
}

Ref inventory_named_module(const Loader *loader, const char *class_name)
{
    const Package *package = package_find(loader, class_name, strlen(class_name));
    if (!package || !package->module->name)
        return REF_NULL;
    pthread_mutex_lock(&records_lock);
    Ref module = module_object_locked(package->module);
    pthread_mutex_unlock(&records_lock);
    return module;
}
