/* Verification by type inference (JVMS 4.10.2), which the JDK's libverify does, and the functions through
 * which it inspects a class. It checks each pool index and its tag before it asks about the entry. The texts
 * that it gets are symbols, so there is nothing to release. */
#include <dlfcn.h>

#include "loader/load/by_name.h"
#include "loader/parse/resolved.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"
#include "vm/native/env.h"
#include "vm/native/native_frame.h"

#define VERIFY_ERROR "java/lang/VerifyError"
#define HANDLER_BYTES 8

typedef enum {
    INFERENCE_REFUSED,
    INFERENCE_ACCEPTED,
    INFERENCE_OUT_OF_MEMORY,
    INFERENCE_BAD_FORMAT,
} InferenceResult;

/* Returns an InferenceResult. */
typedef jboolean (*InferenceVerifier)(JNIEnv *env, jclass class, char *message, jint message_bytes,
                                      jint major_version);

/* libverify knows a class by its mirror, which all its versions share. It reads the methods in native state,
 * while an agent may be changing them, so it gets a copy. */
typedef struct Subject {
    const Class *version;
    Method *methods;
    const struct Subject *outer;
} Subject;

static _Thread_local const Subject *subject;

static InferenceVerifier open_verifier(void)
{
    AUTO_FREE char *path = xasprintf("%s/lib/libverify.so", options.java_home);
    void *library = dlopen(path, RTLD_LAZY);
    return library ? (InferenceVerifier)dlsym(library, "VerifyClassForMajorVersion") : NULL;
}

/* In native state. */
static InferenceResult run_verifier(JNIEnv *env, const Class *class, jclass mirror, char *message,
                                    size_t message_bytes)
{
    InferenceVerifier verifier = CACHED(InferenceVerifier, open_verifier());
    if (!verifier) {
        (void)snprintf(message, message_bytes, "Could not link verifier: %s", dlerror());
        return INFERENCE_REFUSED;
    }
    return verifier(env, mirror, message, (jint)message_bytes, class->major_version);
}

bool verify_by_inference(Thread *t, Class *class)
{
    if (class_newest(class) != class)
        return true; /* Another thread has linked it. */
    char message[1024] = "";
    size_t methods_bytes = class->method_count * sizeof(Method);
    AUTO_FREE Method *methods = memcpy(xmalloc(methods_bytes + 1), class->methods, methods_bytes);
    Subject own = {class, methods, subject};
    subject = &own;
    NativeFrame *frame = native_frame_push(t, FRAME_PUSHED, t->handles.top);
    jclass mirror = jni_local(t, class->mirror);
    thread_enter_native(t);
    InferenceResult result = run_verifier(jni_env(t), class, mirror, message, sizeof(message));
    thread_leave_native(t);
    subject = own.outer;
    native_frames_unwind(t, frame->previous);
    if (t->exception)
        return false;
    if (result == INFERENCE_OUT_OF_MEMORY)
        return throw_out_of_memory(t, message);
    return result == INFERENCE_ACCEPTED ||
           throw_new(t, result == INFERENCE_BAD_FORMAT ? "java/lang/ClassFormatError" : VERIFY_ERROR, "%s",
                     message);
}

/* The class's record does not move, so it is read in native state. */
static const Class *class_of(JNIEnv *env, jclass class)
{
    JNI_ENTER(env);
    const Class *named = jni_class(t, class);
    return subject && named == class_original(subject->version) ? subject->version : named;
}

static const Method *method_of(JNIEnv *env, jclass class, jint index)
{
    const Class *holder = class_of(env, class);
    return subject && holder == subject->version ? &subject->methods[index] : &holder->methods[index];
}

static MethodBody body_of(JNIEnv *env, jclass class, jint index)
{
    const Method *method = method_of(env, class, index);
    return method->code_attribute ? method_body(method) : (MethodBody){0};
}

EXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from)
{
    JNI_ENTER(env);
    AUTO_RELEASE const Symbol *symbol = symbol_hold_text(name, strlen(name));
    Class *class = loader_load(t, jni_class(t, from)->loader, symbol);
    return class && (!initialize || class_initialize(t, class)) ? jni_local(t, class->mirror) : NULL;
}

EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass first, jclass second)
{
    return class_of(env, first)->package == class_of(env, second)->package;
}

EXPORT void JVM_ReleaseUTF(const char *text)
{
    (void)text;
}

EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass class)
{
    return class_of(env, class)->name->text;
}

EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass class)
{
    const ConstantPool *pool = class_of(env, class)->pool;
    return pool ? (jint)pool->count : 0;
}

EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass class, unsigned char *tags)
{
    const ConstantPool *pool = class_of(env, class)->pool;
    for (uint32_t index = 0; pool && index < pool->count; index++)
        tags[index] = pool_tag_in(pool, index);
}

EXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass class)
{
    const Class *holder = class_of(env, class);
    uint32_t count = holder->field_count;
    while (count > 0 && (holder->fields[count - 1].flags & FIELD_INJECTED))
        count--;
    return (jint)count;
}

EXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass class, jint index)
{
    return class_of(env, class)->fields[index].access;
}

EXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass class)
{
    return class_of(env, class)->method_count;
}

EXPORT jint JVM_GetMethodIxModifiers(JNIEnv *env, jclass class, jint index)
{
    return method_of(env, class, index)->access;
}

EXPORT const char *JVM_GetMethodIxNameUTF(JNIEnv *env, jclass class, jint index)
{
    return method_of(env, class, index)->name->text;
}

EXPORT const char *JVM_GetMethodIxSignatureUTF(JNIEnv *env, jclass class, jint index)
{
    return method_of(env, class, index)->descriptor->text;
}

EXPORT jboolean JVM_IsConstructorIx(JNIEnv *env, jclass class, jint index)
{
    return method_of(env, class, index)->name == SYMBOL("<init>");
}

EXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv *env, jclass class, jint index)
{
    return method_of(env, class, index)->attributes == NULL;
}

/* In local slots, the receiver's included. */
EXPORT jint JVM_GetMethodIxArgsSize(JNIEnv *env, jclass class, jint index)
{
    const Method *method = method_of(env, class, index);
    jint slots = method->argument_count;
    for (const char *p = method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        slots += *p == TYPE_LONG || *p == TYPE_DOUBLE;
    return slots;
}

EXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv *env, jclass class, jint index)
{
    return body_of(env, class, index).max_locals;
}

EXPORT jint JVM_GetMethodIxMaxStack(JNIEnv *env, jclass class, jint index)
{
    return body_of(env, class, index).max_stack;
}

EXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv *env, jclass class, jint index)
{
    return (jint)body_of(env, class, index).length;
}

EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass class, jint index, unsigned char *code)
{
    MethodBody body = body_of(env, class, index);
    if (body.length > 0)
        memcpy(code, body.bytecode, body.length);
}

EXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv *env, jclass class, jint index)
{
    return body_of(env, class, index).handler_count;
}

typedef struct {
    jint start, end, handler, catch_type;
} ExceptionTableEntry;

EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass class, jint index, jint position,
                                               ExceptionTableEntry *entry)
{
    const uint8_t *row = method_body(method_of(env, class, index)).handlers + position * HANDLER_BYTES;
    *entry = (ExceptionTableEntry){read_u16(row), read_u16(row + 2), read_u16(row + 4), read_u16(row + 6)};
}

static Span declared_exceptions(JNIEnv *env, jclass class, jint index)
{
    const Method *method = method_of(env, class, index);
    return class_find_attribute(class_of(env, class), method->attributes, "Exceptions");
}

EXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv *env, jclass class, jint index)
{
    Span list = declared_exceptions(env, class, index);
    return list.bytes ? read_u16(list.bytes) : 0;
}

EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass class, jint index, unsigned short *indexes)
{
    Span list = declared_exceptions(env, class, index);
    for (uint32_t at = 2; at < list.length; at += 2)
        *indexes++ = read_u16(list.bytes + at);
}

/* A hidden class's own entry does not hold its full name. */
static const char *class_name_at(const Class *class, uint32_t index)
{
    return (resolve_class_if_done(class, index) == class ? class->name : pool_class_name(class, index))->text;
}

EXPORT const char *JVM_GetCPClassNameUTF(JNIEnv *env, jclass class, jint index)
{
    return class_name_at(class_of(env, class), index);
}

static PoolMember member_of(JNIEnv *env, jclass class, jint index)
{
    return pool_member(class_of(env, class), index);
}

EXPORT const char *JVM_GetCPMethodClassNameUTF(JNIEnv *env, jclass class, jint index)
{
    const Class *holder = class_of(env, class);
    return class_name_at(holder, read_u16(pool_entry(holder, index)));
}

EXPORT const char *JVM_GetCPFieldClassNameUTF(JNIEnv *env, jclass class, jint index)
{
    return JVM_GetCPMethodClassNameUTF(env, class, index);
}

EXPORT const char *JVM_GetCPMethodNameUTF(JNIEnv *env, jclass class, jint index)
{
    return member_of(env, class, index).name->text;
}

EXPORT const char *JVM_GetCPMethodSignatureUTF(JNIEnv *env, jclass class, jint index)
{
    return member_of(env, class, index).descriptor->text;
}

EXPORT const char *JVM_GetCPFieldSignatureUTF(JNIEnv *env, jclass class, jint index)
{
    return member_of(env, class, index).descriptor->text;
}

/* These two give the modifiers of the member if `holder` declares it, and otherwise -1. */

EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass class, jint index, jclass holder)
{
    PoolMember member = member_of(env, class, index);
    const Field *field = class_declared_field(class_of(env, holder), member.name, member.descriptor);
    return field && !(field->flags & FIELD_INJECTED) ? field->access : -1;
}

EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass class, jint index, jclass holder)
{
    PoolMember member = member_of(env, class, index);
    const Method *method = class_declared_method(class_of(env, holder), member.name, member.descriptor);
    return method ? method->access : -1;
}
