/* JNI: strings. Native code always gets a copy, since most strings are not stored as UTF-16. */
#include <stdlib.h>

#include "runtime/base/c_heap.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "vm/jni/jni_functions.h"

jstring jni_NewString(JNIEnv *env, const jchar *chars, jsize length)
{
    JNI_ENTER_THROWING(env);
    if (length < 0) {
        throw_new(t, "java/lang/NegativeArraySizeException", "%d", length);
        return NULL;
    }
    return jni_local(t, length ? string_from_utf16(t, chars, length) : string_from_utf8(t, ""));
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text)
{
    JNI_ENTER_THROWING(env);
    return text ? jni_local(t, string_from_utf8(t, text)) : NULL;
}

jsize jni_GetStringLength(JNIEnv *env, jstring string)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, string);
    return ref ? string_length(ref) : 0;
}

jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, string);
    return ref ? (jlong)string_get_utf8(ref, 0, string_length(ref), NULL) : 0;
}

jsize jni_GetStringUTFLength(JNIEnv *env, jstring string)
{
    jlong length = jni_GetStringUTFLengthAsLong(env, string);
    return length < INT32_MAX ? (jsize)length : INT32_MAX;
}

const jchar *jni_GetStringChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, string);
    if (!ref)
        return NULL;
    int32_t length = string_length(ref);
    jchar *chars = jni_allocate_copy(t, ((size_t)length + 1) * sizeof(jchar), is_copy);
    if (chars) {
        string_get_chars(ref, 0, length, chars);
        chars[length] = 0;
    }
    return chars;
}

const char *jni_GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, string);
    if (!ref)
        return NULL;
    int32_t length = string_length(ref);
    char *text = jni_allocate_copy(t, string_get_utf8(ref, 0, length, NULL) + 1, is_copy);
    if (text)
        text[string_get_utf8(ref, 0, length, text)] = '\0';
    return text;
}

void jni_ReleaseStringChars(JNI_UNUSED JNIEnv *env, JNI_UNUSED jstring string, const jchar *chars)
{
    process_free((void *)chars);
}

void jni_ReleaseStringUTFChars(JNI_UNUSED JNIEnv *env, JNI_UNUSED jstring string, const char *text)
{
    process_free((void *)text);
}

const jchar *jni_GetStringCritical(JNIEnv *env, jstring string, jboolean *is_copy)
{
    return jni_GetStringChars(env, string, is_copy);
}

void jni_ReleaseStringCritical(JNIEnv *env, jstring string, const jchar *chars)
{
    jni_ReleaseStringChars(env, string, chars);
}

/* The string, or null with an exception pending if the region does not lie within it. */
static Ref string_with_region(Thread *t, jstring string, jsize start, jsize count)
{
    Ref ref = jni_require(t, string);
    if (!ref || (start >= 0 && count >= 0 && start <= string_length(ref) - count))
        return ref;
    throw_new(t, "java/lang/StringIndexOutOfBoundsException", NULL);
    return REF_NULL;
}

void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize count, jchar *chars)
{
    JNI_ENTER_THROWING(env);
    Ref ref = string_with_region(t, string, start, count);
    if (ref && count > 0)
        string_get_chars(ref, start, count, chars);
}

/* The JDK's libraries count on the NUL, which the specification does not promise. */
void jni_GetStringUTFRegion(JNIEnv *env, jstring string, jsize start, jsize count, char *text)
{
    JNI_ENTER_THROWING(env);
    Ref ref = string_with_region(t, string, start, count);
    if (ref && text)
        text[string_get_utf8(ref, start, count, text)] = '\0';
}
