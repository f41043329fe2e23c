/* The memory of a class: its block in the method area, and its mirror. */
#include <stdlib.h>

#include "gc/gc.h"
#include "loader/build.h"
#include "loader/errors.h"
#include "loader/inner_classes.h"
#include "loader/loader.h"
#include "loader/unload.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"

/* Set during loader_init, before there is a second thread. */
static Class *mirror_type;
static bool keeps_all_classes;

/* Reserves `bytes` at the end of a block of `*size` bytes, and returns their offset. */
static size_t reserve(size_t *size, size_t bytes)
{
    size_t offset = *size;
    *size += ALIGN_UP(bytes, 8);
    return offset;
}

static bool fits_limit(size_t size_bytes)
{
    return method_area_usage(false).used_bytes + size_bytes <= options.max_metaspace_bytes;
}

/* Keeps -XX:MaxMetaspaceSize. The classes of the JDK's image are few, and are needed to handle the error, so
 * they are never refused. */
static bool make_room(Thread *t, ClassShape shape, size_t block_bytes)
{
    size_t size_bytes = block_bytes + shape.kept_file_bytes;
    if (!options.max_metaspace_bytes || !shape.kept_file_bytes || fits_limit(size_bytes))
        return true;
    /* Classes that optimised code names outlive one collection. */
    gc_collect(&t->mutator);
    for (int round = 0; round < 2 && !fits_limit(size_bytes); round++)
        gc_collect_thoroughly(&t->mutator);
    return fits_limit(size_bytes);
}

Class *class_allocate(Thread *t, ClassShape shape)
{
    uint32_t index_size = class_method_index_size(shape.method_count);
    size_t size = sizeof(Class) + shape.vtable_capacity * sizeof(Method *);
    size_t methods = reserve(&size, shape.method_count * sizeof(Method));
    size_t fields = reserve(&size, shape.field_count * sizeof(Field));
    size_t interfaces = reserve(&size, shape.interface_count * sizeof(Class *));
    size_t index = reserve(&size, index_size * sizeof(uint16_t));
    size_t life = reserve(&size, sizeof(ClassLife));
    uint8_t *block = make_room(t, shape, size) ? method_area_allocate(size) : NULL;
    if (!block) {
        loader_throw_out_of_memory(t, "Metaspace");
        return NULL;
    }
    Class *class = (Class *)block;
    class->methods = (Method *)(block + methods);
    class->method_count = shape.method_count;
    class->fields = (Field *)(block + fields);
    class->field_count = shape.field_count;
    class->interfaces = (Class **)(block + interfaces);
    class->interface_count = shape.interface_count;
    class->method_index = (uint16_t *)(block + index);
    class->method_index_size = index_size;
    class->life = (ClassLife *)(block + life);
    class->life->block_bytes = size;
    method_area_count_outside((ptrdiff_t)shape.kept_file_bytes);
    return class;
}

void class_free(Thread *t, Class *class)
{
    if (class->life->root)
        gc_root_free(&t->mutator, class->life->root);
    class_free_records(class);
}

void class_free_records(Class *class)
{
    /* A class that adds nothing to these two lists shares its superclass's. */
    if (!class->super || class->layout.runs != class->super->layout.runs)
        free((void *)class->layout.runs);
    if (!class->super || class->secondaries != class->super->secondaries)
        free((void *)class->secondaries);
    if (class->flags & CLASS_HIDDEN)
        free((void *)class->name);
    else if (class_is_array(class))
        symbol_release(class->name);
    pool_free(class->pool);
    free(class->external_name);
    if (class->life->file)
        method_area_count_outside(-(ptrdiff_t) class->life->file_bytes);
    free(class->life->file);
    method_area_free(class, class->life->block_bytes);
}

void loader_keep_all_classes(void)
{
    keeps_all_classes = true;
}

static bool may_be_unloaded(const Class *class)
{
    if (class_is_array(class))
        return class_is_mortal(class->component);
    return !keeps_all_classes && options.unload_classes && !class->primitive &&
           (loader_is_mortal(class->loader) || !class->life->bound);
}

bool class_create_mirror(Thread *t, Class *class)
{
    if (!mirror_type)
        return true;
    StaticLayout statics = layout_statics(class, mirror_type->layout.size_bytes);
    Ref mirror =
        gc_allocate_pinned(&t->mutator, class_id(mirror_type), statics.size_bytes, statics.ref_count);
    if (!mirror)
        return loader_throw_out_of_memory(t, "Java heap space");
    class->mirror = mirror;
    class->layout.owner = may_be_unloaded(class) ? mirror : REF_NULL;
    class->life->root = gc_root_new(&t->mutator, mirror);
    OBJECT_FIELD(Class *, mirror, MIRROR_CLASS_OFFSET) = class;
    object_set_ref(t, mirror, KNOWN_OFFSET("java/lang/Class", "classLoader"),
                   loader_object(t, class->loader));
    if (class->component)
        object_set_ref(t, mirror, KNOWN_OFFSET("java/lang/Class", "componentType"), class->component->mirror);
    if (release_has(FEATURE_MIRROR_FIELDS)) {
        OBJECT_FIELD(uint16_t, mirror, KNOWN_OFFSET("java/lang/Class", "modifiers")) = class_modifiers(class);
        OBJECT_FIELD(bool, mirror, KNOWN_OFFSET("java/lang/Class", "primitive")) = class->primitive != 0;
    }
    return true;
}

bool class_create_first_mirrors(Thread *t, Class *class_class)
{
    mirror_type = class_class;
    for (Class *class = loader_boot()->newest; class; class = class->life->older)
        if (!class_create_mirror(t, class))
            return false;
    return true;
}

static void store_module_locked(Thread *t, const Class *class)
{
    Ref module = module_object_locked(class->package->module);
    if (module)
        object_set_ref(t, class->mirror, KNOWN_OFFSET("java/lang/Class", "module"), module);
}

void class_enlist_locked(Thread *t, Class *class)
{
    class->life->older = class->loader->newest;
    class->loader->newest = class;
    unload_enlist_class_locked(class);
    store_module_locked(t, class);
}

void class_update_module_locked(Thread *t, const Module *module)
{
    for (const Class *class = loader_boot()->newest; class; class = class->life->older)
        if (class->package->module == module)
            store_module_locked(t, class);
}
