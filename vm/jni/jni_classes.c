/* JNI: finding and defining classes, and naming their members. */
#include <string.h>

#include "loader/construct/lookup.h"
#include "loader/load/by_name.h"
#include "loader/load/define.h"
#include "loader/registry/loaders.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/upcalls.h"
#include "vm/jdk/reflect/member.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/native_frame.h"

#define MAX_NAME_BYTES 65535

static jclass local_class(Thread *t, const Class *class)
{
    return class ? jni_local(t, class->mirror) : NULL;
}

/* The boot loader until start-up has made the system loader. */
static Loader *system_loader(Thread *t)
{
    Class *class = KNOWN_LOADED_CLASS("java/lang/ClassLoader");
    if (!class)
        return loader_boot();
    return loader_from_object(t, object_get_ref(class->mirror, KNOWN_OFFSET("java/lang/ClassLoader", "scl")));
}

/* The loader of the running native method; in JNI_OnLoad, that of the class that asked for the library. */
static Loader *calling_loader(Thread *t)
{
    const NativeFrame *frame = t->native_stack.top;
    if (!frame || !frame->method)
        return system_loader(t);
    const Class *caller = frame->method->holder;
    if (caller->loader != loader_boot() || caller->name != SYMBOL("jdk/internal/loader/NativeLibraries"))
        return caller->loader;
    Method *ask =
        KNOWN_METHOD(t, "jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;");
    Value requester = {0};
    if (!ask || !engine_invoke(t, ask, &requester, &requester))
        return NULL;
    return requester.ref ? mirror_class(requester.ref)->loader : system_loader(t);
}

jclass jni_FindClass(JNIEnv *env, const char *name)
{
    JNI_ENTER_THROWING(env);
    size_t length = name ? strlen(name) : 0;
    if (!name || length > MAX_NAME_BYTES) {
        throw_new(t, "java/lang/NoClassDefFoundError",
                  name ? "Class name is too long" : "No class name given");
        return NULL;
    }
    /* Libraries also spell a class as its descriptor. */
    bool is_descriptor = length > 2 && name[0] == 'L' && name[length - 1] == ';';
    AUTO_RELEASE const Symbol *symbol =
        is_descriptor ? symbol_hold_text(name + 1, length - 2) : symbol_hold_text(name, length);
    Loader *loader = calling_loader(t);
    Class *class = loader ? loader_load(t, loader, symbol) : NULL;
    return local_class(t, known_initialized(t, class));
}

jclass jni_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length)
{
    JNI_ENTER_THROWING(env);
    ClassDefinition definition = {
        .loader = loader_from_object(t, jni_ref(t, loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = length < 0 ? 0 : (size_t)length,
    };
    return local_class(t, loader_define(t, &definition));
}

jclass jni_GetSuperclass(JNIEnv *env, jclass class)
{
    JNI_ENTER(env);
    const Class *subclass = jni_class(t, class);
    return class_is_interface(subclass) ? NULL : local_class(t, subclass->super);
}

jboolean jni_IsAssignableFrom(JNIEnv *env, jclass from, jclass to)
{
    JNI_ENTER(env);
    const Class *source = jni_class(t, from);
    const Class *target = jni_class(t, to);
    return source == target || (!source->primitive && !target->primitive && class_is_subtype(source, target));
}

jobject jni_GetModule(JNIEnv *env, jclass class)
{
    JNI_ENTER_THROWING(env);
    Ref mirror = jni_require(t, class);
    if (!mirror)
        return NULL;
    if (object_class(mirror) != KNOWN_LOADED_CLASS("java/lang/Class")) {
        throw_new(t, "java/lang/IllegalArgumentException", "Invalid class");
        return NULL;
    }
    return jni_local(t, object_get_ref(mirror, KNOWN_OFFSET("java/lang/Class", "module")));
}

static const Symbol *existing_symbol(const char *text)
{
    return symbol_find(text, strlen(text));
}

/* `static_bit` is ACC_STATIC or 0. */
static jmethodID find_method(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                             unsigned static_bit)
{
    JNI_ENTER_THROWING(env);
    Class *class = known_initialized(t, jni_class(t, holder));
    if (!class)
        return NULL;
    const Symbol *name_symbol = existing_symbol(name);
    const Symbol *descriptor_symbol = existing_symbol(descriptor);
    Method *method = NULL;
    /* Constructors and class initialisers are not inherited. */
    if (name_symbol && descriptor_symbol && !class->primitive)
        method = name[0] == '<' ? class_declared_method(class, name_symbol, descriptor_symbol)
                                : lookup_method(class, name_symbol, descriptor_symbol);
    if (method && (method->access & ACC_STATIC) == static_bit)
        return (jmethodID)method;
    throw_new(t, "java/lang/NoSuchMethodError", "%sL%s;.%s%s", static_bit ? "static " : "", class->name->text,
              name, descriptor);
    return NULL;
}

jmethodID jni_GetMethodID(JNIEnv *env, jclass class, const char *name, const char *descriptor)
{
    return find_method(env, class, name, descriptor, 0);
}

jmethodID jni_GetStaticMethodID(JNIEnv *env, jclass class, const char *name, const char *descriptor)
{
    return find_method(env, class, name, descriptor, ACC_STATIC);
}

static jfieldID find_field(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                           unsigned static_bit)
{
    JNI_ENTER_THROWING(env);
    Class *class = known_initialized(t, jni_class(t, holder));
    if (!class)
        return NULL;
    const Symbol *name_symbol = existing_symbol(name);
    const Symbol *descriptor_symbol = existing_symbol(descriptor);
    /* A field of the other kind hides nothing. */
    for (const Class *from = class; from && name_symbol && descriptor_symbol; from = from->super) {
        Field *field = lookup_field(from, name_symbol, descriptor_symbol);
        if (!field)
            break;
        if ((field->access & ACC_STATIC) == static_bit)
            return known_initialized(t, field->holder) ? (jfieldID)field : NULL;
    }
    throw_new(t, "java/lang/NoSuchFieldError", "%s.%s %s", class_external_name(class), name, descriptor);
    return NULL;
}

jfieldID jni_GetFieldID(JNIEnv *env, jclass class, const char *name, const char *descriptor)
{
    return find_field(env, class, name, descriptor, 0);
}

jfieldID jni_GetStaticFieldID(JNIEnv *env, jclass class, const char *name, const char *descriptor)
{
    return find_field(env, class, name, descriptor, ACC_STATIC);
}

jmethodID jni_FromReflectedMethod(JNIEnv *env, jobject executable)
{
    JNI_ENTER_THROWING(env);
    Method *method = reflect_method_of(jni_ref(t, executable));
    if (!method)
        throw_null_pointer(t);
    return (jmethodID)known_method_initialized(t, method);
}

jfieldID jni_FromReflectedField(JNIEnv *env, jobject reflected)
{
    JNI_ENTER_THROWING(env);
    Field *field = reflect_field_of(jni_ref(t, reflected));
    if (!field)
        throw_null_pointer(t);
    return field && known_initialized(t, field->holder) ? (jfieldID)field : NULL;
}

jobject jni_ToReflectedMethod(JNIEnv *env, JNI_UNUSED jclass class, jmethodID method,
                              JNI_UNUSED jboolean is_static)
{
    JNI_ENTER_THROWING(env);
    return jni_local(t, reflect_new_executable(t, (Method *)method));
}

jobject jni_ToReflectedField(JNIEnv *env, JNI_UNUSED jclass class, jfieldID field,
                             JNI_UNUSED jboolean is_static)
{
    JNI_ENTER_THROWING(env);
    return jni_local(t, reflect_new_field(t, (Field *)field));
}
