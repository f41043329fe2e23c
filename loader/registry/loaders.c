#include "loader/registry/loaders.h"

#include <assert.h>
#include <string.h>

#include "gc/gc.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/mortals.h"
#include "loader/registry/records.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/upcalls.h"

#define CLASS_LOADER "java/lang/ClassLoader"

pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;

static Loader boot_loader = {.kind = LOADER_BOOT, .unnamed = {.loader = &boot_loader, .open = true}};

Loader *loader_boot(void)
{
    return &boot_loader;
}

static LoaderKind kind_of_loader(const Class *type)
{
    if (type->loader != &boot_loader)
        return LOADER_CUSTOM;
    if (type->name == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
        return LOADER_PLATFORM;
    if (type->name == SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader"))
        return LOADER_APPLICATION;
    return type->name == SYMBOL("jdk/internal/reflect/DelegatingClassLoader") ? LOADER_REFLECTION
                                                                              : LOADER_CUSTOM;
}

Loader *loader_from_object(Thread *t, Ref object)
{
    if (!object)
        return &boot_loader;
    Loader *_Atomic *field = object_at(object, KNOWN_OFFSET(CLASS_LOADER, "vmLoader"));
    /* Pairs with the store below, so that the record is seen filled in. */
    Loader *loader = atomic_load_explicit(field, memory_order_acquire);
    if (likely(loader))
        return loader;
    pthread_mutex_lock(&records_lock);
    loader = *field;
    if (!loader) {
        loader = xcalloc(1, sizeof(Loader));
        loader->kind = kind_of_loader(object_class(object));
        loader->object = (loader_is_mortal(loader) ? gc_weak_root_new : gc_root_new)(&t->mutator, object);
        loader->unnamed = (Module){.loader = loader, .open = true};
        /* A clone shares the record, and so must keep this object alive. */
        object_set_ref(t, object, KNOWN_OFFSET(CLASS_LOADER, "vmOriginal"), object);
        mortals_add_loader_locked(loader);
        atomic_store_explicit(field, loader, memory_order_release);
    }
    pthread_mutex_unlock(&records_lock);
    return loader;
}

Ref loader_object(Thread *t, const Loader *loader)
{
    (void)t;
    return loader->object ? gc_load(loader->object) : REF_NULL;
}

bool loader_may_define(const Loader *loader, const char *name)
{
    return loader->kind <= LOADER_PLATFORM || strncmp(name, "java/", strlen("java/")) != 0;
}

bool loader_keep_class(Thread *t, const Loader *loader, const Class *class)
{
    HANDLE_SCOPE(t);
    Handle mirror = handle_new(t, class->mirror);
    Method *add_class = KNOWN_METHOD(t, CLASS_LOADER, "addClass", "(Ljava/lang/Class;)V");
    return add_class &&
           engine_invoke(t, add_class, (Value[]){{.ref = loader_object(t, loader)}, {.ref = *mirror}}, NULL);
}

void loader_add_class_locked(Thread *t, Class *class)
{
    assert(records_are_locked());
    class->life->older = class->loader->newest;
    class->loader->newest = class;
    mortals_add_class_locked(class);
    module_store_in_mirror_locked(t, class);
}
