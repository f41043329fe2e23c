/* The JNI functions under -Xcheck:jni. Each checks its arguments and then calls the plain one. */
#include <string.h>

#include "vm/jni/check.h"
#include "vm/jni/jni_functions.h"

/* Runs statements that use `t`. */
#define CHECK(allows, ...)                    \
    do {                                      \
        Thread *t = check_enter(env, allows); \
        __VA_ARGS__;                          \
        thread_enter_native(t);               \
    } while (0)

#define SPREAD(...) __VA_OPT__(, ) __VA_ARGS__

/* A function that needs nothing after the plain one. Its parameters and arguments are those after `env`. */
#define CHECKED(Type, name, allows, parameters, arguments, ...) \
    static Type checked_##name(JNIEnv *env SPREAD parameters)   \
    {                                                           \
        CHECK(allows, __VA_ARGS__);                             \
        return jni_##name(env SPREAD arguments);                \
    }

#define STRICT(Type, name, ...) CHECKED(Type, name, ALLOWS_NOTHING, __VA_ARGS__)
#define LENIENT(Type, name, ...) CHECKED(Type, name, ALLOWS_EXCEPTION, __VA_ARGS__)

/* clang-format off */
STRICT(jint, GetVersion, (), ())
STRICT(jint, GetJavaVM, (JavaVM **vm), (vm))
STRICT(jint, RegisterNatives, (jclass class, const JNINativeMethod *methods, jint count), (class, methods, count),
       check_mirror(t, class, false))
STRICT(jint, UnregisterNatives, (jclass class), (class), check_mirror(t, class, false))

STRICT(jclass, DefineClass, (const char *name, jobject loader, const jbyte *bytes, jsize length),
       (name, loader, bytes, length), check_reference(t, loader))
STRICT(jclass, FindClass, (const char *name), (name))
STRICT(jclass, GetSuperclass, (jclass class), (class), check_mirror(t, class, true))
STRICT(jboolean, IsAssignableFrom, (jclass from, jclass to), (from, to),
       check_mirror(t, from, true), check_mirror(t, to, true))
STRICT(jobject, GetModule, (jclass class), (class), check_reference(t, class))

#define CHECKED_LOOKUP(Type, function)                                                                    \
    STRICT(Type, function, (jclass class, const char *name, const char *type), (class, name, type), \
           check_mirror(t, class, false))

CHECKED_LOOKUP(jmethodID, GetMethodID)
CHECKED_LOOKUP(jmethodID, GetStaticMethodID)
CHECKED_LOOKUP(jfieldID, GetFieldID)
CHECKED_LOOKUP(jfieldID, GetStaticFieldID)
STRICT(jmethodID, FromReflectedMethod, (jobject method), (method), check_object(t, method))
STRICT(jfieldID, FromReflectedField, (jobject field), (field), check_object(t, field))
STRICT(jobject, ToReflectedMethod, (jclass class, jmethodID id, jboolean is_static), (class, id, is_static),
       check_class_call(t, class, id, is_static))
STRICT(jobject, ToReflectedField, (jclass class, jfieldID id, jboolean is_static), (class, id, is_static),
       check_mirror(t, class, false))

STRICT(jint, Throw, (jthrowable thrown), (thrown), check_throwable_class(t, object_class(check_object(t, thrown))))
STRICT(jint, ThrowNew, (jclass class, const char *message), (class, message),
       check_throwable_class(t, check_mirror(t, class, false)))
LENIENT(jthrowable, ExceptionOccurred, (), (), check_expect_inquiry(env, NULL))
LENIENT(jboolean, ExceptionCheck, (), (), check_expect_inquiry(env, NULL))
LENIENT(void, ExceptionClear, (), (), check_expect_inquiry(env, NULL))
LENIENT(void, ExceptionDescribe, (), (), check_expect_inquiry(env, NULL))
LENIENT(void, FatalError, (const char *message), (message))

LENIENT(jint, PushLocalFrame, (jint capacity), (capacity))
LENIENT(jobject, PopLocalFrame, (jobject result), (result), check_reference(t, result))
STRICT(jint, EnsureLocalCapacity, (jint capacity), (capacity))
STRICT(jobject, NewLocalRef, (jobject object), (object), check_reference(t, object))
LENIENT(void, DeleteLocalRef, (jobject object), (object), check_reference_type(t, object, JNILocalRefType))
LENIENT(jboolean, IsSameObject, (jobject first, jobject second), (first, second),
        check_reference_is_live(t, first), check_reference_is_live(t, second))
STRICT(jobjectRefType, GetObjectRefType, (jobject object), (object))

STRICT(jobject, AllocObject, (jclass class), (class), check_mirror(t, class, false))
STRICT(jclass, GetObjectClass, (jobject object), (object), check_object(t, object))
STRICT(jboolean, IsInstanceOf, (jobject object, jclass class), (object, class),
       check_reference(t, object), check_mirror(t, class, true))
STRICT(jint, MonitorEnter, (jobject object), (object), check_reference(t, object))
LENIENT(jint, MonitorExit, (jobject object), (object), check_reference(t, object))

STRICT(jstring, NewString, (const jchar *chars, jsize length), (chars, length))
STRICT(jstring, NewStringUTF, (const char *text), (text))
STRICT(jsize, GetStringLength, (jstring string), (string), check_string(t, string))
STRICT(jsize, GetStringUTFLength, (jstring string), (string), check_string(t, string))
STRICT(void, GetStringRegion, (jstring string, jsize start, jsize count, jchar *chars),
       (string, start, count, chars), check_string(t, string))
STRICT(void, GetStringUTFRegion, (jstring string, jsize start, jsize count, char *text),
       (string, start, count, text), check_string(t, string))
CHECKED(const jchar *, GetStringCritical, ALLOWS_CRITICAL, (jstring string, jboolean *is_copy), (string, is_copy),
        check_string(t, string), check_count_critical(1))
CHECKED(void, ReleaseStringCritical, ALLOWS_CRITICAL | ALLOWS_EXCEPTION, (jstring string, const jchar *chars),
        (string, chars), check_string(t, string), check_count_critical(-1))

STRICT(jsize, GetArrayLength, (jarray array), (array), check_array(t, array))
STRICT(jobjectArray, NewObjectArray, (jsize length, jclass class, jobject initial), (length, class, initial),
       check_mirror(t, class, false), check_reference(t, initial))
STRICT(jobject, GetObjectArrayElement, (jobjectArray array, jsize index), (array, index),
       check_array_of(t, array, TYPE_REF))
STRICT(void, SetObjectArrayElement, (jobjectArray array, jsize index, jobject value), (array, index, value),
       check_array_of(t, array, TYPE_REF), check_reference(t, value))
CHECKED(void *, GetPrimitiveArrayCritical, ALLOWS_CRITICAL, (jarray array, jboolean *is_copy), (array, is_copy),
        check_primitive_array(t, array), check_count_critical(1))
CHECKED(void, ReleasePrimitiveArrayCritical, ALLOWS_CRITICAL | ALLOWS_EXCEPTION,
        (jarray array, void *elements, jint mode), (array, elements, mode),
        check_primitive_array(t, array), check_count_critical(-1))

STRICT(jobject, NewDirectByteBuffer, (void *address, jlong capacity), (address, capacity))
STRICT(void *, GetDirectBufferAddress, (jobject buffer), (buffer), check_reference(t, buffer))
STRICT(jlong, GetDirectBufferCapacity, (jobject buffer), (buffer), check_reference(t, buffer))
/* clang-format on */

#define CHECKED_GLOBALS(Kind, type)                                                                     \
    static jobject checked_New##Kind##Ref(JNIEnv *env, jobject object)                                  \
    {                                                                                                   \
        CHECK(ALLOWS_NOTHING, check_reference(t, object));                                              \
        jobject global = jni_New##Kind##Ref(env, object);                                               \
        check_note_deleted(global, false);                                                              \
        return global;                                                                                  \
    }                                                                                                   \
    LENIENT(void, Delete##Kind##Ref, (jobject object), (object), check_reference_type(t, object, type), \
            check_note_deleted(object, true))

CHECKED_GLOBALS(Global, JNIGlobalRefType)
CHECKED_GLOBALS(WeakGlobal, JNIWeakGlobalRefType)

/* `terminated_bytes` is the size of `copy`. */
#define CHECKED_STRING_COPIES(Name, Type, terminated_bytes)                                     \
    static const Type *checked_GetString##Name(JNIEnv *env, jstring string, jboolean *is_copy)  \
    {                                                                                           \
        CHECK(ALLOWS_NOTHING, check_string(t, string));                                         \
        const Type *copy = jni_GetString##Name(env, string, is_copy);                           \
        return copy ? check_lend((void *)copy, terminated_bytes, "ReleaseString" #Name) : NULL; \
    }                                                                                           \
    LENIENT(void, ReleaseString##Name, (jstring string, const Type *chars), (string, chars),    \
            chars = chars ? check_take_back(t, chars, "ReleaseString" #Name, false) : NULL)

CHECKED_STRING_COPIES(Chars, jchar, ((size_t)jni_GetStringLength(env, string) + 1) * sizeof(jchar))
CHECKED_STRING_COPIES(UTFChars, char, strlen(copy) + 1)

#define CHECKED_ARRAYS(Name, Type, basic_type, member)                                                 \
    STRICT(jarray, New##Name##Array, (jsize length), (length))                                         \
    STRICT(void, Get##Name##ArrayRegion, (jarray array, jsize start, jsize count, Type * buffer),      \
           (array, start, count, buffer), check_array_of(t, array, basic_type))                        \
    STRICT(void, Set##Name##ArrayRegion, (jarray array, jsize start, jsize count, const Type *buffer), \
           (array, start, count, buffer), check_array_of(t, array, basic_type))                        \
    static Type *checked_Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy)        \
    {                                                                                                  \
        size_t length;                                                                                 \
        CHECK(ALLOWS_NOTHING, length = (size_t)array_length(check_array_of(t, array, basic_type)));    \
        return check_lend(jni_Get##Name##ArrayElements(env, array, is_copy), length * sizeof(Type),    \
                          "Release" #Name "ArrayElements");                                            \
    }                                                                                                  \
    LENIENT(void, Release##Name##ArrayElements, (jarray array, Type * elements, jint mode),            \
            (array, elements, mode), check_array_of(t, array, basic_type),                             \
            elements = check_take_back(t, elements, "Release" #Name "ArrayElements", mode == JNI_COMMIT))

JNI_PRIMITIVE_TYPES(CHECKED_ARRAYS)

#define CHECKED_FIELDS_WITH(Name, Type, basic_type, check_value)                                      \
    STRICT(Type, Get##Name##Field, (jobject object, jfieldID id), (object, id),                       \
           check_instance_field(t, object, id, basic_type))                                           \
    STRICT(void, Set##Name##Field, (jobject object, jfieldID id, Type value), (object, id, value),    \
           check_instance_field(t, object, id, basic_type), check_value)                              \
    STRICT(Type, GetStatic##Name##Field, (jclass class, jfieldID id), (class, id),                    \
           check_static_field(t, class, id, basic_type))                                              \
    STRICT(void, SetStatic##Name##Field, (jclass class, jfieldID id, Type value), (class, id, value), \
           check_static_field(t, class, id, basic_type), check_value)

#define CHECKED_FIELDS(Name, Type, basic_type, member) CHECKED_FIELDS_WITH(Name, Type, basic_type, (void)0)

JNI_PRIMITIVE_TYPES(CHECKED_FIELDS)
CHECKED_FIELDS_WITH(Object, jobject, TYPE_REF, check_reference(t, value))

/* What is left to do once a call has its result, whatever type that has. */
typedef struct {
    JNIEnv *env;
    const char *function; /* Null if the result itself tells of an exception. */
} JavaCall;

static void end_java_call(const JavaCall *call)
{
    check_expect_inquiry(call->env, call->function);
}

#define JAVA_CALL(function) \
    __attribute__((cleanup(end_java_call))) JNI_UNUSED JavaCall call_ = {env, function}

/* The three forms of one function. Its parameters and arguments are those between `env` and the method. */
#define CHECKED_FORMS(Type, name, tells, parameters, arguments, ...)                                \
    static Type checked_##name(JNIEnv *env SPREAD parameters, jmethodID id, ...)                    \
    {                                                                                               \
        jvalue array[UINT8_MAX];                                                                    \
        va_list list;                                                                               \
        va_start(list, id);                                                                         \
        CHECK(ALLOWS_NOTHING, __VA_ARGS__, check_arguments_in_list(t, id, list, array));            \
        va_end(list);                                                                               \
        JAVA_CALL(tells ? NULL : #name);                                                            \
        return jni_##name##A(env SPREAD arguments, id, array);                                      \
    }                                                                                               \
    static Type checked_##name##V(JNIEnv *env SPREAD parameters, jmethodID id, va_list list)        \
    {                                                                                               \
        jvalue array[UINT8_MAX];                                                                    \
        CHECK(ALLOWS_NOTHING, __VA_ARGS__, check_arguments_in_list(t, id, list, array));            \
        JAVA_CALL(tells ? NULL : #name "V");                                                        \
        return jni_##name##A(env SPREAD arguments, id, array);                                      \
    }                                                                                               \
    static Type checked_##name##A(JNIEnv *env SPREAD parameters, jmethodID id, const jvalue *array) \
    {                                                                                               \
        CHECK(ALLOWS_NOTHING, __VA_ARGS__, check_arguments_in_array(t, id, array));                 \
        JAVA_CALL(tells ? NULL : #name "A");                                                        \
        return jni_##name##A(env SPREAD arguments, id, array);                                      \
    }

#define CHECKED_CALLS(Name, Type, ...)                                                       \
    CHECKED_FORMS(Type, Call##Name##Method, false, (jobject object), (object),               \
                  check_instance_call(t, object, id))                                        \
    CHECKED_FORMS(Type, CallNonvirtual##Name##Method, false, (jobject object, jclass class), \
                  (object, class), check_instance_call(t, object, id),                       \
                  check_class_call(t, class, id, false))                                     \
    CHECKED_FORMS(Type, CallStatic##Name##Method, false, (jclass class), (class),            \
                  check_class_call(t, class, id, true))

JNI_PRIMITIVE_TYPES(CHECKED_CALLS)
CHECKED_CALLS(Object, jobject, )
CHECKED_CALLS(Void, void, )
CHECKED_FORMS(jobject, NewObject, true, (jclass class), (class), check_class_call(t, class, id, false))

void check_install(struct JNINativeInterface_ *table)
{
#define INSTALL(name) table->name = checked_##name;
    JNI_FUNCTIONS(INSTALL)
#undef INSTALL
}
