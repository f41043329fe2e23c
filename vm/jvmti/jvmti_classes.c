/* JVMTI: classes, modules and where loaders look. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "loader/construct/lookup.h"
#include "loader/load/boot_classes.h"
#include "loader/load/inventory.h"
#include "loader/registry/loaders.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/options/properties.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jvmti/environment.h"
#include "vm/process/system_text.h"

#define CLASS_LOADER "java/lang/ClassLoader"

/* It is loaded before any agent can ask. */
static const Class *loader_type(void)
{
    return loader_find_boot_class(SYMBOL(CLASS_LOADER));
}

/* Null if it is no class. */
static const Class *class_of(Thread *t, jclass class)
{
    Ref mirror = jni_ref(t, class);
    return mirror && object_class(mirror) == KNOWN_LOADED_CLASS("java/lang/Class") ? mirror_class(mirror)
                                                                                   : NULL;
}

/* Null if it is neither a loader nor null. */
static Loader *loader_of(Thread *t, jobject loader)
{
    Ref object = jni_ref(t, loader);
    return !object || object_is_instance(object, loader_type()) ? loader_from_object(t, object) : NULL;
}

static jvmtiError list_classes(Thread *t, const Loader *initiator, jint *count, jclass **classes)
{
    JVMTI_REQUIRE(count && classes, NULL_POINTER);
    MirrorList mirrors = inventory_classes(t, initiator);
    *count = (jint)mirrors.count;
    *classes = jvmti_result_new(mirrors.count * sizeof(jclass));
    for (uint32_t i = 0; i < mirrors.count; i++)
        (*classes)[i] = jni_local(t, mirrors.items[i]);
    free(mirrors.items);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetLoadedClasses, jint *count, jclass **classes)
{
    JVMTI_ENTER();
    return list_classes(t, NULL, count, classes);
}

JVMTI_FUNCTION(GetClassLoaderClasses, jobject initiating_loader, jint *count, jclass **classes)
{
    JVMTI_ENTER();
    const Loader *loader = loader_of(t, initiating_loader);
    JVMTI_REQUIRE(loader, ILLEGAL_ARGUMENT);
    return list_classes(t, loader, count, classes);
}

/* A dot sets off a hidden class's suffix. */
static char *signature_of(const Class *class)
{
    if (class->primitive)
        return xasprintf("%c", class->primitive);
    char *signature =
        class_is_array(class) ? xstrdup(class->name->text) : xasprintf("L%s;", class->name->text);
    if (class_element(class)->flags & CLASS_HIDDEN)
        *strrchr(signature, '+') = '.';
    return signature;
}

JVMTI_FUNCTION(GetClassSignature, jclass object, char **signature, char **generic)
{
    JVMTI_ENTER();
    const Class *class = class_of(t, object);
    JVMTI_REQUIRE(class, INVALID_CLASS);
    if (signature) {
        AUTO_FREE char *text = signature_of(class);
        *signature = jvmti_result_text(text);
    }
    if (generic) {
        class = class_newest(class);
        Span attribute = class_find_attribute(class, class->attributes, "Signature");
        *generic = attribute.bytes
                       ? jvmti_result_text(pool_symbol_in(class->pool, read_u16(attribute.bytes))->text)
                       : NULL;
    }
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassLoader, jclass object, jobject *loader)
{
    JVMTI_ENTER();
    const Class *class = class_of(t, object);
    JVMTI_REQUIRE(class, INVALID_CLASS);
    JVMTI_REQUIRE(loader, NULL_POINTER);
    *loader = jni_local(t, loader_object(t, class->loader));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetNamedModule, jobject class_loader, const char *package, jobject *module)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(package && module, NULL_POINTER);
    const Loader *loader = loader_of(t, class_loader);
    JVMTI_REQUIRE(loader, ILLEGAL_ARGUMENT);
    AUTO_FREE char *any_class = xasprintf("%s/C", package);
    *module = jni_local(t, inventory_named_module(loader, any_class));
    return JVMTI_ERROR_NONE;
}

/* A running VM takes only jars. */
static jvmtiError check_jar(const char *path)
{
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_LIVE, WRONG_PHASE);
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? JVMTI_ERROR_NONE
                                                               : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

JVMTI_FUNCTION(AddToBootstrapClassLoaderSearch, const char *path)
{
    JVMTI_REQUIRE(path, NULL_POINTER);
    if (jvmti_phase == JVMTI_PHASE_ONLOAD) {
        properties_extend_path("jdk.boot.class.path.append", path);
        return JVMTI_ERROR_NONE;
    }
    jvmtiError error = check_jar(path);
    if (!error)
        boot_append_path(path);
    return error;
}

static jvmtiError append_to_system_loader(const char *path)
{
    JVMTI_ENTER();
    HANDLE_SCOPE(t);
    Handle loader = handle_new(t, object_get_ref(loader_type()->mirror, KNOWN_OFFSET(CLASS_LOADER, "scl")));
    Method *append = lookup_method(object_class(*loader), SYMBOL("appendToClassPathForInstrumentation"),
                                   SYMBOL("(Ljava/lang/String;)V"));
    JVMTI_REQUIRE(append && !(append->access & ACC_STATIC), CLASS_LOADER_UNSUPPORTED);
    Ref name = system_text_to_string(t, path);
    if (name && engine_invoke(t, append, (Value[]){{.ref = *loader}, {.ref = name}}, NULL))
        return JVMTI_ERROR_NONE;
    exception_take(t);
    return JVMTI_ERROR_INTERNAL;
}

JVMTI_FUNCTION(AddToSystemClassLoaderSearch, const char *path)
{
    JVMTI_REQUIRE(path, NULL_POINTER);
    if (jvmti_phase == JVMTI_PHASE_ONLOAD) {
        properties_extend_path("java.class.path", path);
        return JVMTI_ERROR_NONE;
    }
    return check_jar(path) ?: append_to_system_loader(path);
}
