/* java.lang.ClassLoader and Class.forName: finding and defining classes. The JVM_ functions are reached
 * through libjava, which checks the names, turns their dots into slashes and copies the bytes out of the
 * heap. */
#include "loader/link/link_class.h"
#include "loader/load/by_name.h"
#include "loader/load/class_access.h"
#include "loader/load/define.h"
#include "loader/registry/loaders.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"
#include "vm/native/env.h"

/* The flags of JVM_LookupDefineClass. */
enum {
    DEFINE_NESTMATE = 1,
    DEFINE_HIDDEN = 2,
    DEFINE_STRONG = 4,
    DEFINE_VM_ANNOTATIONS = 8,
};

BUILTIN(find_loaded_class)
{
    if (!args[1].ref)
        return reflect_return(t, result, REF_NULL);
    AUTO_FREE char *name = string_to_utf8(args[1].ref);
    size_t length = 0;
    for (; name[length]; length++)
        if (name[length] == '.')
            name[length] = '/';
    const Symbol *symbol = symbol_find(name, length);
    const Class *class = symbol ? loader_find_loaded(loader_from_object(t, args[0].ref), symbol) : NULL;
    return reflect_return(t, result, reflect_mirror(class));
}

/* Null, with nothing thrown, if there is no such class. The launcher calls this too. */
EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name)
{
    JNI_ENTER(env);
    Class *class = NULL;
    return name && loader_try_boot(t, name, &class) ? jni_local(t, reflect_mirror(class)) : NULL;
}

EXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize,
                                      jobject class_loader, jclass caller)
{
    JNI_ENTER(env);
    Loader *loader = loader_from_object(t, jni_ref(t, class_loader));
    Class *class = loader_for_name(t, loader, name);
    Ref domain = caller ? reflect_protection_domain(jni_class(t, caller)) : REF_NULL;
    if (!class || !access_check_package(t, loader, domain, class))
        return NULL;
    return !initialize || class_initialize(t, class) ? jni_local(t, class->mirror) : NULL;
}

/* Returns a local reference, which is all that keeps a hidden class alive. */
static jclass define(Thread *t, ClassDefinition definition, jobject protection_domain, jobject class_data)
{
    const Class *class;
    {
        HANDLE_SCOPE(t);
        definition.protection_domain = handle_new(t, jni_ref(t, protection_domain));
        definition.class_data = handle_new(t, jni_ref(t, class_data));
        class = loader_define(t, &definition);
    }
    return jni_local(t, reflect_mirror(class));
}

EXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject class_loader,
                                        const jbyte *bytes, jsize length, jobject protection_domain,
                                        const char *source)
{
    JNI_ENTER(env);
    ClassDefinition definition = {
        .loader = loader_from_object(t, jni_ref(t, class_loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .source = source,
    };
    return define(t, definition, protection_domain, NULL);
}

/* Null if the arguments of JVM_LookupDefineClass agree with one another. */
static const char *lookup_definition_fault(jclass lookup, jint flags, jobject class_data)
{
    if (!lookup)
        return "Lookup class is null";
    if (flags & DEFINE_HIDDEN)
        return NULL;
    if (class_data)
        return "classData is only applicable for hidden classes";
    if (flags & DEFINE_NESTMATE)
        return "dynamic nestmate is only applicable for hidden classes";
    if (!(flags & DEFINE_STRONG))
        return "an ordinary class must be strongly referenced by its defining loader";
    if (flags & DEFINE_VM_ANNOTATIONS)
        return "vm annotations only allowed for weakly hidden classes";
    return NULL;
}

EXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes,
                                    jsize length, jobject protection_domain, jboolean initialize, jint flags,
                                    jobject class_data)
{
    JNI_ENTER(env);
    const char *fault = lookup_definition_fault(lookup, flags, class_data);
    if (fault) {
        throw_new(t, ILLEGAL_ARGUMENT, "%s", fault);
        return NULL;
    }
    Class *lookup_class = jni_class(t, lookup);
    ClassDefinition definition = {
        .loader = lookup_class->loader,
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .source = class_external_name(lookup_class),
        .nestmate_of = flags & DEFINE_NESTMATE ? lookup_class : NULL,
        .hidden = flags & DEFINE_HIDDEN,
        .strong = flags & DEFINE_STRONG,
        .trusted = flags & DEFINE_VM_ANNOTATIONS,
    };
    jclass defined = define(t, definition, protection_domain, class_data);
    if (!defined)
        return NULL;
    Class *class = jni_class(t, defined);
    if ((!definition.hidden || definition.nestmate_of) && class->package != lookup_class->package) {
        throw_new(t, ILLEGAL_ARGUMENT, "Lookup class and defined class are in different packages");
        return NULL;
    }
    return (initialize ? class_initialize(t, class) : class_link(t, class)) ? defined : NULL;
}

const BuiltinEntry class_loader_builtins[] = {
    {"java/lang/ClassLoader", "findLoadedClass0", NULL, find_loaded_class},
    {NULL},
};
