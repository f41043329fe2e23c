#include "loader/load/array_classes.h"

#include <stdlib.h>
#include <string.h>

#include "loader/construct/class_memory.h"
#include "loader/construct/hierarchy.h"
#include "loader/parse/names.h"
#include "loader/registry/loaders.h"
#include "loader/registry/mortals.h"
#include "loader/registry/records.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/upcalls.h"

/* Filled by loader_init. */
static Class *primitives['Z' + 1];

Class *class_primitive(BasicType type)
{
    return primitives[type];
}

static Class *object_type(void)
{
    return KNOWN_LOADED_CLASS("java/lang/Object");
}

static Class *create_primitive(Thread *t, BasicType type)
{
    Class *class = class_allocate(t, (ClassSizes){0});
    if (!class)
        return NULL;
    class->name = symbol_from(type_keyword(type));
    class->primitive = type;
    class->access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    class->state = CLASS_INITIALIZED;
    class->loader = loader_boot();
    class->package = object_type()->package;
    hierarchy_build(class);
    if (!class_create_mirror(t, class))
        return NULL;
    pthread_mutex_lock(&records_lock);
    loader_add_class_locked(t, class);
    pthread_mutex_unlock(&records_lock);
    return class;
}

bool array_create_primitives(Thread *t)
{
    for (const uint8_t *type = (const uint8_t *)"ZBCSIJFDV"; *type; type++) {
        primitives[*type] = create_primitive(t, *type);
        if (!primitives[*type] || (*type != TYPE_VOID && !class_array_of(t, primitives[*type])))
            return false;
    }
    return true;
}

static const Symbol *array_name(const Class *component)
{
    Buffer name = {0};
    if (component->primitive)
        buffer_printf(&name, "[%c", component->primitive);
    else
        buffer_printf(&name, class_is_array(component) ? "[%s" : "[L%s;", component->name->text);
    const Symbol *symbol = symbol_hold_text(name.bytes, name.length);
    free(name.bytes);
    return symbol;
}

typedef struct {
    VECTOR(uint32_t) ids;
    const Class *parent; /* The deepest so far of those that a display would list. */
} Supertypes;

/* The recursion stays shallow, because a class lists its supertypes mostly after their own. */
static bool add_array_of(Thread *t, Supertypes *supertypes, uint32_t id, const Class *component)
{
    if (id == 0 || id == class_id(component))
        return true;
    const Class *array = class_array_of(t, class_from_id(id));
    if (!array)
        return false;
    VECTOR_PUSH(&supertypes->ids, class_id(array));
    if (array->component->display_index < CLASS_DISPLAY_SIZE)
        supertypes->parent = array;
    return true;
}

/* An array's supertypes are those of every array, and the arrays of its component's supertypes. */
static bool collect_supertypes(Thread *t, const Class *component, Supertypes *supertypes)
{
    supertypes->parent = object_type();
    VECTOR_PUSH(&supertypes->ids, class_id(KNOWN_LOADED_CLASS("java/lang/Cloneable")));
    VECTOR_PUSH(&supertypes->ids, class_id(KNOWN_LOADED_CLASS("java/io/Serializable")));
    for (unsigned i = 0; i < CLASS_DISPLAY_SIZE; i++)
        if (!add_array_of(t, supertypes, component->display[i], component))
            return false;
    for (uint32_t i = 0; i < component->secondary_count; i++)
        if (!add_array_of(t, supertypes, component->secondaries[i], component))
            return false;
    return true;
}

static Class *build_array(Thread *t, Class *component, const Supertypes *supertypes)
{
    Class *object = object_type();
    Class *class =
        class_allocate(t, (ClassSizes){.vtable_capacity = object->vtable_length, .interface_count = 2});
    if (!class)
        return NULL;
    class->layout.size_bytes = ARRAY_DATA_OFFSET;
    class->layout.kind = component->primitive ? GC_PRIMITIVE_ARRAY : GC_REF_ARRAY;
    class->layout.element_shift = (uint8_t)type_size_shift(class_basic_type(component));
    class->state = CLASS_INITIALIZED;
    class->dimensions = component->dimensions + 1;
    class->component = component;
    class->access = (component->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    class->flags = CLASS_CLONEABLE;
    class->name = array_name(component);
    class->super = object;
    class->interfaces[0] = KNOWN_LOADED_CLASS("java/lang/Cloneable");
    class->interfaces[1] = KNOWN_LOADED_CLASS("java/io/Serializable");
    class->loader = component->loader;
    class->package = component->package;
    class->vtable_length = object->vtable_length;
    memcpy(class->vtable, object->vtable, object->vtable_length * sizeof(Method *));
    hierarchy_build_array(class, supertypes->parent, supertypes->ids.items, supertypes->ids.count);
    if (class_create_mirror(t, class))
        return class;
    class_free(t, class);
    return NULL;
}

static Class *publish_array(Thread *t, Class *class)
{
    pthread_mutex_lock(&records_lock);
    Class *earlier = class->component->array_class;
    if (!earlier) {
        loader_add_class_locked(t, class);
        object_set_ref(t, class->component->mirror, KNOWN_OFFSET("java/lang/Class", "vmArrayClass"),
                       class->mirror);
        atomic_store_explicit(&class->component->array_class, class, memory_order_release);
    }
    pthread_mutex_unlock(&records_lock);
    if (earlier)
        class_free(t, class);
    else
        mortals_release_class(t, class);
    return earlier ? earlier : class;
}

Class *class_array_of(Thread *t, Class *component)
{
    /* Pairs with the store in publish_array, so that the class is seen complete. */
    Class *class = atomic_load_explicit(&component->array_class, memory_order_acquire);
    if (likely(class))
        return class;
    if (component->primitive == TYPE_VOID || component->dimensions == MAX_ARRAY_DIMENSIONS) {
        throw_new(t, "java/lang/IllegalArgumentException", "there is no array of %s",
                  component->primitive ? "void" : "more than 255 dimensions");
        return NULL;
    }
    Supertypes supertypes = {0};
    if (collect_supertypes(t, component, &supertypes))
        class = build_array(t, component, &supertypes);
    free(supertypes.ids.items);
    return class ? publish_array(t, class) : NULL;
}
