/* JVMTI: classes, modules and where loaders look. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "loader/construct/lookup.h"
#include "loader/load/boot_classes.h"
#include "loader/load/inventory.h"
#include "loader/parse/inner_classes.h"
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

Class *jvmti_class_of(Thread *t, jclass class)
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
    const Class *class = jvmti_class_of(t, object);
    JVMTI_REQUIRE(class, INVALID_CLASS);
    if (signature) {
        AUTO_FREE char *text = signature_of(class);
        *signature = jvmti_result_text(text);
    }
    if (generic)
        *generic = jvmti_result_generic(class_newest(class), class_newest(class)->attributes);
    return JVMTI_ERROR_NONE;
}

char *jvmti_result_generic(const Class *version, const uint8_t *attributes)
{
    Span attribute = class_find_attribute(version, attributes, "Signature");
    return attribute.bytes ? jvmti_result_text(pool_symbol(version, read_u16(attribute.bytes))->text) : NULL;
}

/* Declares `class`, for a function that has one result. */
#define ENTER_CLASS(object, result)                 \
    JVMTI_ENTER();                                  \
    const Class *class = jvmti_class_of(t, object); \
    JVMTI_REQUIRE(class, INVALID_CLASS);            \
    JVMTI_REQUIRE(result, NULL_POINTER)

JVMTI_FUNCTION(GetClassStatus, jclass object, jint *status)
{
    ENTER_CLASS(object, status);
    const jint linked = JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED;
    const jint statuses[] = {
        [CLASS_LINKED] = linked,
        [CLASS_INITIALIZING] = linked,
        [CLASS_INITIALIZED] = linked | JVMTI_CLASS_STATUS_INITIALIZED,
        [CLASS_ERRONEOUS] = linked | JVMTI_CLASS_STATUS_ERROR,
    };
    *status = class->primitive        ? JVMTI_CLASS_STATUS_PRIMITIVE
              : class_is_array(class) ? JVMTI_CLASS_STATUS_ARRAY
                                      : statuses[class->state];
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassModifiers, jclass object, jint *modifiers)
{
    ENTER_CLASS(object, modifiers);
    *modifiers = class_modifiers(class) | (class->pool ? class->access & ACC_SUPER : 0);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsInterface, jclass object, jboolean *is_interface)
{
    ENTER_CLASS(object, is_interface);
    *is_interface = class_is_interface(class);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsArrayClass, jclass object, jboolean *is_array)
{
    ENTER_CLASS(object, is_array);
    *is_array = class_is_array(class);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassVersionNumbers, jclass object, jint *minor, jint *major)
{
    ENTER_CLASS(object, minor && major);
    JVMTI_REQUIRE(class->pool, ABSENT_INFORMATION);
    *minor = class_newest(class)->minor_version;
    *major = class_newest(class)->major_version;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetSourceFileName, jclass object, char **name)
{
    JVMTI_NEEDS(can_get_source_file_name);
    ENTER_CLASS(object, name);
    const Symbol *file = class->pool ? class_source_file(class_newest(class)) : NULL;
    JVMTI_REQUIRE(file, ABSENT_INFORMATION);
    *name = jvmti_result_text(file->text);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetSourceDebugExtension, jclass object, char **text)
{
    JVMTI_NEEDS(can_get_source_debug_extension);
    ENTER_CLASS(object, text);
    const Class *version = class_newest(class);
    Span attribute = class_find_attribute(version, version->attributes, "SourceDebugExtension");
    JVMTI_REQUIRE(attribute.bytes, ABSENT_INFORMATION);
    *text = memcpy(jvmti_result_new(attribute.length + 1), attribute.bytes, attribute.length);
    (*text)[attribute.length] = '\0';
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassMethods, jclass object, jint *count, jmethodID **methods)
{
    ENTER_CLASS(object, count && methods);
    JVMTI_REQUIRE(class->state != CLASS_LOADED, CLASS_NOT_PREPARED);
    *count = class->method_count;
    *methods = jvmti_result_new(class->method_count * sizeof(jmethodID));
    for (jint i = 0; i < *count; i++)
        (*methods)[i] = (jmethodID) & class->methods[i];
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassFields, jclass object, jint *count, jfieldID **fields)
{
    ENTER_CLASS(object, count && fields);
    JVMTI_REQUIRE(class->state != CLASS_LOADED, CLASS_NOT_PREPARED);
    *fields = jvmti_result_new(class->field_count * sizeof(jfieldID));
    *count = 0;
    for (uint32_t i = 0; i < class->field_count; i++)
        if (!(class->fields[i].flags & FIELD_INJECTED))
            (*fields)[(*count)++] = (jfieldID) & class->fields[i];
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetImplementedInterfaces, jclass object, jint *count, jclass **interfaces)
{
    ENTER_CLASS(object, count && interfaces);
    JVMTI_REQUIRE(class->state != CLASS_LOADED, CLASS_NOT_PREPARED);
    *count = class_is_array(class) ? 0 : class->interface_count;
    *interfaces = jvmti_result_new((size_t)*count * sizeof(jclass));
    for (jint i = 0; i < *count; i++)
        (*interfaces)[i] = jni_local(t, class->interfaces[i]->mirror);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassLoader, jclass object, jobject *loader)
{
    ENTER_CLASS(object, loader);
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
    return jvmti_invoke(t, name ? append : NULL, (Value[]){{.ref = *loader}, {.ref = name}}, NULL);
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
