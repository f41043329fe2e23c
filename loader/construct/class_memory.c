#include "loader/construct/class_memory.h"

#include <assert.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "loader/construct/field_layout.h"
#include "loader/parse/inner_classes.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/loaders.h"
#include "loader/registry/records.h"
#include "runtime/classes/pool.h"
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
static bool make_room(Thread *t, ClassSizes sizes, size_t block_bytes)
{
    size_t size_bytes = block_bytes + sizes.kept_file_bytes;
    if (!options.max_metaspace_bytes || !sizes.kept_file_bytes || fits_limit(size_bytes))
        return true;
    /* A class that optimised code names is freed one collection after that code. */
    gc_collect(&t->mutator);
    for (int round = 0; round < 2 && !fits_limit(size_bytes); round++)
        gc_collect_thoroughly(&t->mutator);
    return fits_limit(size_bytes);
}

Class *class_allocate(Thread *t, ClassSizes sizes)
{
    uint32_t index_size = class_method_index_size(sizes.method_count);
    size_t size = sizeof(Class) + sizes.vtable_capacity * sizeof(Method *);
    size_t methods = reserve(&size, sizes.method_count * sizeof(Method));
    size_t fields = reserve(&size, sizes.field_count * sizeof(Field));
    size_t interfaces = reserve(&size, sizes.interface_count * sizeof(Class *));
    size_t index = reserve(&size, index_size * sizeof(uint16_t));
    size_t life = reserve(&size, sizeof(ClassLife));
    uint8_t *block = make_room(t, sizes, size) ? method_area_allocate(size) : NULL;
    if (!block) {
        loader_throw_out_of_memory(t, "Metaspace");
        return NULL;
    }
    Class *class = (Class *)block;
    class->methods = (Method *)(block + methods);
    class->method_count = sizes.method_count;
    class->fields = (Field *)(block + fields);
    class->field_count = sizes.field_count;
    class->interfaces = (Class **)(block + interfaces);
    class->interface_count = sizes.interface_count;
    class->method_index = (uint16_t *)(block + index);
    class->method_index_size = index_size;
    class->life = (ClassLife *)(block + life);
    class->life->block_bytes = size;
    method_area_count_outside((ptrdiff_t)sizes.kept_file_bytes);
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
    assert(!mirror_type);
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
    assert(!class->mirror);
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
    assert(!mirror_type);
    mirror_type = class_class;
    for (Class *class = loader_boot()->newest; class; class = class->life->older)
        if (!class_create_mirror(t, class))
            return false;
    return true;
}
