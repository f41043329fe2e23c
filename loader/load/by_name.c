#include "loader/load/by_name.h"

#include <string.h>

#include "loader/construct/lookup.h"
#include "loader/load/array_classes.h"
#include "loader/load/boot_classes.h"
#include "loader/parse/names.h"
#include "loader/registry/constraints.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/loaders.h"
#include "loader/registry/name_table.h"
#include "loader/registry/records.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/monitor.h"
#include "runtime/upcalls.h"

#define CLASS_LOADER "java/lang/ClassLoader"
#define CLASS_NOT_FOUND_EXCEPTION "java/lang/ClassNotFoundException"

static bool is_array_name(const char *name, size_t length)
{
    return name[0] == '[' && length <= UINT32_MAX &&
           descriptor_is_field((Span){(const uint8_t *)name, (uint32_t)length}, NAMES_UNQUALIFIED);
}

Class *loader_find_loaded(Loader *loader, const Symbol *name)
{
    if (name->text[0] != '[')
        return name_table_get(&loader->classes, name);
    if (!is_array_name(name->text, name->length))
        return NULL;
    size_t dimensions = strspn(name->text, "[");
    const char *element = name->text + dimensions;
    Class *class =
        *element == TYPE_REF
            ? name_table_get(&loader->classes, symbol_find(element + 1, name->length - dimensions - 2))
            : class_primitive((BasicType)*element);
    /* Pairs with the store in publish_array. */
    for (; class && dimensions > 0; dimensions--)
        class = atomic_load_explicit(&class->array_class, memory_order_acquire);
    return class;
}

Class *loader_find_boot_class(const Symbol *name)
{
    return loader_find_loaded(loader_boot(), name);
}

/* Makes `loader` an initiating loader of `*class`. If another thread recorded a class first, that one stands.
 */
static bool record_initiation(Thread *t, Loader *loader, Class **class)
{
    if (class_is_mortal(*class) && (*class)->loader != loader && !loader_keep_class(t, loader, *class))
        return false;
    Class *rival = NULL;
    pthread_mutex_lock(&records_lock);
    Class *earlier = name_table_get(&loader->classes, (*class)->name);
    if (earlier)
        *class = earlier;
    else if (constraints_admit_locked(t, loader, *class, &rival))
        name_table_add_locked(&loader->classes, (*class)->name, *class);
    pthread_mutex_unlock(&records_lock);
    return !rival || constraints_throw_rival(t, loader, *class, rival);
}

static bool call_load_class(Thread *t, Loader *loader, const char *name, Class **class)
{
    Method *method = KNOWN_METHOD(t, CLASS_LOADER, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    if (method)
        method = select_method(t, object_class(loader_object(t, loader)), method);
    if (!method)
        return false;
    AUTO_FREE char *binary_name = xstrdup(name);
    name_to_external(binary_name);
    Ref string = string_from_utf8(t, binary_name);
    if (!string)
        return false;
    Value arguments[] = {{.ref = loader_object(t, loader)}, {.ref = string}};
    Value result = {0};
    if (!engine_invoke(t, method, arguments, &result))
        return false;

    Class *answer = result.ref ? mirror_class(result.ref) : NULL;
    if (!answer || answer->primitive || (answer->flags & CLASS_HIDDEN) ||
        strcmp(answer->name->text, name) != 0)
        return true;
    *class = answer;
    return record_initiation(t, loader, class);
}

/* A loader that is not parallel capable is locked, and another thread may load the class meanwhile. */
static bool load_through_java(Thread *t, Loader *loader, const char *name, Class **class)
{
    if (object_get_ref(loader_object(t, loader), KNOWN_OFFSET(CLASS_LOADER, "parallelLockMap")))
        return call_load_class(t, loader, name, class);
    monitor_enter(t, loader_object(t, loader));
    *class = name_table_get(&loader->classes, symbol_find(name, strlen(name)));
    bool succeeded = *class || call_load_class(t, loader, name, class);
    return monitor_exit(t, loader_object(t, loader)) && succeeded;
}

/* These three return true with a null `*class` when there is no such class and the loader threw nothing. They
 * intern no name that is not a class's. */

static bool try_load_class(Thread *t, Loader *loader, const char *text, size_t length, Class **class)
{
    AUTO_RELEASE const Symbol *symbol = symbol_hold(symbol_find(text, length));
    *class = name_table_get(&loader->classes, symbol);
    if (!*class && loader->kind == LOADER_REFLECTION) {
        loader = loader_from_object(
            t, object_get_ref(loader_object(t, loader), KNOWN_OFFSET(CLASS_LOADER, "parent")));
        *class = name_table_get(&loader->classes, symbol);
    }
    if (*class || length == 0 || length > UINT16_MAX)
        return true;
    if (!thread_check_visible_step(t))
        return false;
    AUTO_FREE char *copy = symbol ? NULL : xasprintf("%.*s", (int)length, text);
    const char *name = symbol ? symbol->text : copy;
    return loader == loader_boot() ? boot_load(t, name, class) : load_through_java(t, loader, name, class);
}

static bool try_load_type(Thread *t, Loader *loader, const char *descriptor, Class **class)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    if (*element != TYPE_REF)
        *class = class_primitive((BasicType)*element);
    else if (!try_load_class(t, loader, element + 1, strcspn(element + 1, ";"), class))
        return false;
    for (; *class && dimensions > 0; dimensions--) {
        *class = class_array_of(t, *class);
        if (!*class)
            return false;
    }
    return true;
}

static bool try_load(Thread *t, Loader *loader, const char *name, Class **class)
{
    size_t length = strlen(name);
    if (name[0] != '[')
        return try_load_class(t, loader, name, length, class);
    *class = NULL;
    return !is_array_name(name, length) || try_load_type(t, loader, name, class);
}

bool loader_try_boot(Thread *t, const char *name, Class **class)
{
    return try_load(t, loader_boot(), name, class);
}

Class *loader_for_name(Thread *t, Loader *loader, const char *name)
{
    Class *class = NULL;
    if (!try_load(t, loader, name, &class))
        return NULL;
    if (!class)
        throw_new(t, CLASS_NOT_FOUND_EXCEPTION, "%s", name);
    return class;
}

/* Turns a failure to find the class into the error that resolution throws. */
static Class *require(Thread *t, bool succeeded, Class *class, const char *name, size_t length)
{
    if (succeeded && !class)
        loader_throw(t, NO_CLASS_DEF_ERROR, "%.*s", (int)length, name);
    else if (!succeeded && t->exception && exception_is(t, CLASS_NOT_FOUND_EXCEPTION))
        throw_wrapping(t, NO_CLASS_DEF_ERROR, "%.*s", (int)length, name);
    return succeeded ? class : NULL;
}

Class *loader_load(Thread *t, Loader *loader, const Symbol *name)
{
    Class *class = name_table_get(&loader->classes, name);
    if (class)
        return class;
    bool succeeded = try_load(t, loader, name->text, &class);
    return require(t, succeeded, class, name->text, name->length);
}

Class *loader_load_type(Thread *t, Loader *loader, const char *descriptor)
{
    Class *class = NULL;
    bool succeeded = try_load_type(t, loader, descriptor, &class);
    if (succeeded && class)
        return class;
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    size_t envelope = *descriptor == TYPE_REF;
    return require(t, succeeded, class, descriptor + envelope, length - 2 * envelope);
}

Class *loader_load_boot_class(Thread *t, const Symbol *name)
{
    return loader_load(t, loader_boot(), name);
}

Class *loader_find_certain(Loader *loader, const Symbol *name)
{
    Class *class = loader_find_loaded(loader, name);
    if (class || loader->kind > LOADER_APPLICATION || !text_after(name->text, "java/"))
        return class;
    return loader_find_loaded(loader_boot(), name);
}

bool loader_initiate_certain(Thread *t, Loader *loader, const Symbol *name)
{
    Class *class = loader_find_loaded(loader, name) ? NULL : loader_find_certain(loader, name);
    return !class || record_initiation(t, loader, &class);
}
