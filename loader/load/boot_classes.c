#include "loader/load/boot_classes.h"

#include <string.h>

#include "gc/gc.h"
#include "loader/construct/class_memory.h"
#include "loader/find/class_path.h"
#include "loader/find/image.h"
#include "loader/load/array_classes.h"
#include "loader/load/define.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/mortals.h"
#include "loader/registry/records.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"

static Image *image;                /* Set by loader_init. */
static ClassPath *_Atomic appended; /* Null while it is empty. */

void boot_append_path(const char *path)
{
    pthread_mutex_lock(&records_lock);
    if (!appended)
        appended = class_path_new("");
    pthread_mutex_unlock(&records_lock);
    class_path_append(appended, path);
}

static Span read_from_path(Thread *t, ClassPath *path, const char *name, const char **source)
{
    /* A dot is in no class's name, and could lead out of a directory. */
    if (!path || strchr(name, '.'))
        return (Span){0};
    thread_enter_native(t);
    Span bytes = class_path_read(path, name, source);
    thread_leave_native(t);
    return bytes;
}

/* The named module that would hold the class, or null. */
static const Module *module_for(const char *name)
{
    if (!module_java_base_is_defined())
        return module_java_base();
    const Package *package = package_find(loader_boot(), name, strlen(name));
    return package && package->module->name ? package->module : NULL;
}

Span boot_read_image(const char *module, const char *name, uint8_t **copy)
{
    return image_find_class(image, module, name, copy);
}

bool boot_load(Thread *t, const char *name, Class **class)
{
    *class = NULL;
    const Module *module = module_for(name);
    if (module != module_java_base() && !module_system_is_initialized())
        return true;

    ClassDefinition definition = {.loader = loader_boot(), .name = name};
    ClassOrigin origin = ORIGIN_BOOT_PATH;
    Span bytes = read_from_path(t, module ? module->patch : appended, name, &definition.source);
    uint8_t *owned = (uint8_t *)bytes.bytes;
    if (!bytes.bytes && module) {
        origin = ORIGIN_IMAGE;
        bytes = image_find_class(image, module->name->text, name, &owned);
        definition.source = module->location;
    }
    if (!bytes.bytes)
        return true;

    definition.bytes = bytes.bytes;
    definition.length = bytes.length;
    *class = loader_define_in_place(t, &definition, origin, owned);
    if (!*class)
        return false;
    const char *location = module && module->location ? module->location : definition.source;
    atomic_store_explicit(&(*class)->package->boot_location, location, memory_order_release);
    return true;
}

static bool describe_references(Thread *t)
{
    if (!loader_load_boot_class(t, SYMBOL("java/lang/ref/SoftReference")))
        return false;
    gc_set_reference_fields((GcReferenceFields){
        .referent = KNOWN_OFFSET("java/lang/ref/Reference", "referent"),
        .next = KNOWN_OFFSET("java/lang/ref/Reference", "next"),
        .discovered = KNOWN_OFFSET("java/lang/ref/Reference", "discovered"),
        .timestamp = KNOWN_OFFSET("java/lang/ref/SoftReference", "timestamp"),
    });
    return true;
}

static bool load_first_classes(Thread *t)
{
    if (!loader_load_boot_class(t, SYMBOL("java/lang/Object")))
        return false;
    Class *class_class = loader_load_boot_class(t, SYMBOL("java/lang/Class"));
    return class_class && class_create_first_mirrors(t, class_class) &&
           loader_load_boot_class(t, SYMBOL("java/io/Serializable")) &&
           loader_load_boot_class(t, SYMBOL("java/lang/Cloneable")) && array_create_primitives(t) &&
           loader_load_boot_class(t, SYMBOL("[Ljava/lang/Object;")) &&
           loader_load_boot_class(t, SYMBOL("java/lang/String")) && describe_references(t);
}

const char *loader_init(Thread *t)
{
    mortals_init();
    char *error = NULL;
    image = image_open_shared(options.java_home, &error);
    if (!image)
        return error;
    const char *appended_paths = options_property("jdk.boot.class.path.append");
    if (appended_paths)
        appended = class_path_new(appended_paths);
    module_create_java_base();

    errors_begin_early();
    bool loaded = load_first_classes(t);
    const char *failure = errors_end_early();
    return loaded || failure ? failure : "cannot load the JDK's first classes";
}
