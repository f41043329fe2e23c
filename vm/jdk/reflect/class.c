/* java.lang.Class: what a class is. Its members and its relatives have files of their own. */
#include <string.h>

#include "loader/load/array_classes.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"
#include "vm/native/env.h"

#define CLASS "java/lang/Class"

/* Every native that libjava would register is a builtin. */
BUILTIN(register_natives)
{
    return true;
}

BUILTIN(get_class)
{
    result->ref = object_class(args[0].ref)->mirror;
    return true;
}

BUILTIN(is_assignable_from)
{
    if (!args[1].ref)
        return throw_null_pointer(t);
    result->i =
        args[0].ref == args[1].ref || class_is_subtype(mirror_class(args[1].ref), mirror_class(args[0].ref));
    return true;
}

BUILTIN(is_interface)
{
    result->i = class_is_interface(mirror_class(args[0].ref));
    return true;
}

/* For libverify. */
EXPORT jboolean JVM_IsInterface(JNIEnv *env, jclass class)
{
    JNI_ENTER(env);
    return class_is_interface(jni_class(t, class));
}

BUILTIN(is_array)
{
    result->i = class_is_array(mirror_class(args[0].ref));
    return true;
}

BUILTIN(is_primitive)
{
    result->i = mirror_class(args[0].ref)->primitive != 0;
    return true;
}

BUILTIN(is_hidden)
{
    result->i = (mirror_class(args[0].ref)->flags & CLASS_HIDDEN) != 0;
    return true;
}

BUILTIN(is_record)
{
    result->i = (mirror_class(args[0].ref)->flags & CLASS_RECORD) != 0;
    return true;
}

BUILTIN(init_class_name)
{
    return reflect_return(t, result, reflect_class_name(t, mirror_class(args[0].ref)));
}

BUILTIN(get_superclass)
{
    const Class *class = mirror_class(args[0].ref);
    result->ref = class_is_interface(class) ? REF_NULL : reflect_mirror(class->super);
    return true;
}

static Ref array_interfaces(Thread *t)
{
    Class *cloneable = KNOWN_CLASS(t, "java/lang/Cloneable");
    Class *serializable = cloneable ? KNOWN_CLASS(t, "java/io/Serializable") : NULL;
    return serializable ? reflect_mirrors(t, (Class *[]){cloneable, serializable}, 2) : REF_NULL;
}

BUILTIN(get_interfaces)
{
    const Class *class = mirror_class(args[0].ref);
    if (class_is_array(class))
        return reflect_return(t, result, array_interfaces(t));
    return reflect_return(t, result, reflect_mirrors(t, class->interfaces, class->interface_count));
}

BUILTIN(get_signers)
{
    Ref signers = object_get_ref(args[0].ref, KNOWN_OFFSET(CLASS, "vmSigners"));
    return reflect_return(t, result, signers ? object_clone(t, signers) : REF_NULL);
}

BUILTIN(set_signers)
{
    if (mirror_class(args[0].ref)->pool)
        object_set_ref(t, args[0].ref, KNOWN_OFFSET(CLASS, "vmSigners"), args[1].ref);
    return true;
}

BUILTIN(get_protection_domain)
{
    if (!args[0].ref)
        return throw_null_pointer(t);
    result->ref = reflect_protection_domain(mirror_class(args[0].ref));
    return true;
}

BUILTIN(get_primitive_class)
{
    AUTO_FREE char *name = string_to_utf8(args[0].ref);
    for (const char *type = "ZBCSIJFDV"; *type; type++) {
        const Class *class = class_primitive((BasicType)*type);
        if (strcmp(class->name->text, name) == 0)
            return reflect_return(t, result, class->mirror);
    }
    return throw_new(t, "java/lang/ClassNotFoundException", "%s", name);
}

BUILTIN(get_generic_signature)
{
    const Class *class = reflect_newest(t, mirror_class(args[0].ref));
    return reflect_return(t, result, reflect_signature(t, class, class->attributes));
}

BUILTIN(get_raw_annotations)
{
    const Class *class = reflect_newest(t, mirror_class(args[0].ref));
    return reflect_return(t, result, reflect_annotations(t, class, class->attributes));
}

BUILTIN(get_raw_type_annotations)
{
    const Class *class = reflect_newest(t, mirror_class(args[0].ref));
    return reflect_return(t, result, reflect_type_annotations(t, class, class->attributes));
}

const BuiltinEntry class_builtins[] = {
    {"java/lang/Object", "getClass", NULL, get_class},
    {CLASS, "registerNatives", NULL, register_natives},
    {"java/lang/ClassLoader", "registerNatives", NULL, register_natives},
    {CLASS, "isAssignableFrom", NULL, is_assignable_from},
    {CLASS, "isInterface", NULL, is_interface},
    {CLASS, "isArray", NULL, is_array},
    {CLASS, "isPrimitive", NULL, is_primitive},
    {CLASS, "isHidden", NULL, is_hidden},
    {CLASS, "isRecord0", NULL, is_record},
    {CLASS, "initClassName", NULL, init_class_name},
    {CLASS, "getSuperclass", NULL, get_superclass},
    {CLASS, "getInterfaces0", NULL, get_interfaces},
    {CLASS, "getSigners", NULL, get_signers},
    {CLASS, "setSigners", NULL, set_signers},
    {CLASS, "getProtectionDomain0", NULL, get_protection_domain},
    {"java/security/AccessController", "getProtectionDomain", NULL, get_protection_domain},
    {CLASS, "getPrimitiveClass", NULL, get_primitive_class},
    {CLASS, "getGenericSignature0", NULL, get_generic_signature},
    {CLASS, "getRawAnnotations", NULL, get_raw_annotations},
    {CLASS, "getRawTypeAnnotations", NULL, get_raw_type_annotations},
    {NULL},
};
