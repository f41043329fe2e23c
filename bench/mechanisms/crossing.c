/* The native methods of Crossing.java. */
#include <jni.h>

JNIEXPORT jint Java_mechanisms_Crossing_identity(JNIEnv *env, jclass class, jint value)
{
    return value;
}

JNIEXPORT jlong Java_mechanisms_Crossing_addMany(JNIEnv *env, jclass class, jint a, jlong b, jdouble c,
                                                 jobject d, jint e, jlong f, jfloat g, jint h, jint i, jint j)
{
    return d ? a + b + (jlong)c + e + f + (jlong)g + h + i + j : 0;
}

JNIEXPORT jlong Java_mechanisms_Crossing_callBack(JNIEnv *env, jclass class, jint count)
{
    jmethodID method = (*env)->GetStaticMethodID(env, class, "fromNative", "(I)I");
    jlong sum = 0;
    for (jint i = 0; i < count; i++)
        sum += (*env)->CallStaticIntMethod(env, class, method, i);
    return sum;
}

JNIEXPORT jlong Java_mechanisms_Crossing_readField(JNIEnv *env, jobject self, jint count)
{
    jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "number", "I");
    jlong sum = 0;
    for (jint i = 0; i < count; i++)
        sum += (*env)->GetIntField(env, self, field);
    return sum;
}

static jlong sum_of(const jint *elements, jsize length)
{
    jlong sum = 0;
    for (jsize i = 0; i < length; i++)
        sum += elements[i];
    return sum;
}

JNIEXPORT jlong Java_mechanisms_Crossing_sumElements(JNIEnv *env, jclass class, jintArray array)
{
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    jlong sum = sum_of(elements, (*env)->GetArrayLength(env, array));
    (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
    return sum;
}

JNIEXPORT jlong Java_mechanisms_Crossing_sumCritical(JNIEnv *env, jclass class, jintArray array)
{
    jsize length = (*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jlong sum = sum_of(elements, length);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    return sum;
}

JNIEXPORT jstring Java_mechanisms_Crossing_copyString(JNIEnv *env, jclass class, jstring text)
{
    const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
    jstring copy = (*env)->NewStringUTF(env, bytes);
    (*env)->ReleaseStringUTFChars(env, text, bytes);
    return copy;
}
