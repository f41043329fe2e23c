#include <jni.h>
#include <stdio.h>
#include <string.h>

#define J(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static jint registered(JNIEnv *env, jclass cls)
{
    return 77;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved)
{
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JNINativeMethod method = {"registered", "()I", registered};
    return J(RegisterNatives, J(FindClass, "Main"), &method, 1) == 0 ? JNI_VERSION_1_8 : -1;
}

JNIEXPORT jdouble Java_Main_most(JNIEnv *env, jclass cls, jint a, jint b, jint c, jint d, jint e, jint f,
                                 jint g, jint h, jint i, jint j, jint k, jint l, jint m, jint n, jfloat x,
                                 jintArray array)
{
    const jint digits[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, J(GetArrayLength, array)};
    jdouble number = 0;
    for (size_t at = 0; at < sizeof digits / sizeof *digits; at++)
        number = number * 10 + digits[at];
    return number + x;
}

JNIEXPORT jint Java_Main_awaitStage(JNIEnv *env, jobject self, jint wanted)
{
    jfieldID field = J(GetFieldID, J(GetObjectClass, self), "stage", "I");
    jint backward_steps = 0;
    for (jint stage = 0; stage != wanted;) {
        jint now = J(GetIntField, self, field);
        backward_steps += now < stage;
        stage = now;
    }
    return backward_steps;
}

JNIEXPORT jstring Java_Main_many(JNIEnv *env, jclass cls, jboolean z, jbyte b, jchar c, jshort s, jint i,
                                 jlong j, jfloat f1, jdouble d1, jstring text, jfloat f2, jdouble d2,
                                 jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5,
                                 jbyte b2, jintArray array, jfloat f6, jlong j2)
{
    char out[256];
    snprintf(out, sizeof out, "%d %d %d %d %d %lld %g %g %d %g %g %g %g %g %g %g %g %d %d %g %lld", z, b, c,
             s, i, (long long)j, f1, d1, J(GetStringLength, text), f2, d2, f3, d3, f4, d4, f5, d5, b2,
             J(GetArrayLength, array), f6, (long long)j2);
    return J(NewStringUTF, out);
}

JNIEXPORT jbyte Java_Main_toByte(JNIEnv *env, jclass cls, jint x)
{
    return x;
}
JNIEXPORT jchar Java_Main_toChar(JNIEnv *env, jclass cls, jint x)
{
    return x;
}
JNIEXPORT jshort Java_Main_toShort(JNIEnv *env, jclass cls, jint x)
{
    return x;
}
JNIEXPORT jfloat Java_Main_half(JNIEnv *env, jclass cls, jfloat x)
{
    return x / 2;
}
JNIEXPORT jint Java_Main_over__I(JNIEnv *env, jclass cls, jint x)
{
    return x;
}
JNIEXPORT jint Java_Main_over___3Ljava_lang_String_2(JNIEnv *env, jclass cls, jarray x)
{
    return J(GetArrayLength, x);
}
JNIEXPORT jint Java_Main_under_1sc_000f6re(JNIEnv *env, jclass cls)
{
    return 3;
}

JNIEXPORT jstring Java_Main_callBack(JNIEnv *env, jobject self, jint style)
{
    jmethodID id =
        J(GetMethodID, J(GetObjectClass, self), "target", "(BJFCDLjava/lang/Object;Z)Ljava/lang/String;");
    if (style == 0)
        return J(CallObjectMethod, self, id, (jbyte)-1, (jlong)1 << 40, 0.5f, (jchar)65535, -2.0, self,
                 JNI_TRUE);
    jvalue v[7];
    memset(v, 0x5a, sizeof v); /* only the member that matches each parameter may be read */
    v[0].b = -1, v[1].j = (jlong)1 << 40, v[2].f = 0.5f, v[3].c = 65535, v[4].d = -2, v[5].l = self,
    v[6].z = 0;
    return J(CallObjectMethodA, self, id, v);
}

JNIEXPORT jboolean Java_Main_locked(JNIEnv *env, jobject self)
{
    return J(CallBooleanMethod, self, J(GetMethodID, J(GetObjectClass, self), "holds", "()Z"));
}

JNIEXPORT jint Java_Main_kindOf(JNIEnv *env, jclass cls, jobject target, jboolean exact)
{
    jmethodID id = J(GetMethodID, cls, "kind", "()I");
    return exact ? J(CallNonvirtualIntMethod, target, cls, id) : J(CallIntMethod, target, id);
}

JNIEXPORT void Java_Main_fields(JNIEnv *env, jobject self)
{
    jclass cls = J(GetObjectClass, self);
    jfieldID total = J(GetFieldID, cls, "total", "J"), small = J(GetFieldID, cls, "small", "B");
    jfieldID ratio = J(GetStaticFieldID, cls, "ratio", "D");
    J(SetLongField, self, total, J(GetLongField, self, total) + J(GetByteField, self, small));
    J(SetByteField, self, small, -128);
    J(SetStaticDoubleField, cls, ratio, J(GetStaticDoubleField, cls, ratio) * 2);
    J(SetObjectField, self, J(GetFieldID, cls, "name", "Ljava/lang/String;"), J(NewStringUTF, "new"));
}

JNIEXPORT jstring Java_Main_strings(JNIEnv *env, jclass cls, jstring s)
{
    char out[128];
    const char *utf = J(GetStringUTFChars, s, NULL);
    jstring again = J(NewStringUTF, utf);
    const jchar *a = J(GetStringChars, s, NULL), *b = J(GetStringChars, again, NULL);
    int n = sprintf(out, "length=%d same=%d bytes=", J(GetStringUTFLength, s),
                    !memcmp(a, b, 2 * J(GetStringLength, s)));
    for (const char *p = utf; *p; p++)
        n += sprintf(out + n, "%02x", *p & 255);
    J(ReleaseStringChars, s, a);
    J(ReleaseStringChars, again, b);
    J(ReleaseStringUTFChars, s, utf);
    return J(NewStringUTF, out);
}

JNIEXPORT jint Java_Main_raise(JNIEnv *env, jclass cls, jint mode)
{
    jint cell;
    switch (mode) {
    case 0:
        J(ThrowNew, J(FindClass, "java/io/IOException"), "from C");
        break;
    case 1:
        J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, "fail", "()V"));
        break;
    case 2: {
        J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, "fail", "()V"));
        jthrowable pending = J(ExceptionOccurred);
        J(ExceptionClear);
        return J(IsInstanceOf, pending, J(FindClass, "java/lang/RuntimeException")) && !J(ExceptionCheck);
    }
    case 3:
        J(FindClass, "no/Such");
        break;
    case 4:
        J(GetMethodID, cls, "fail", "()V");
        break;
    case 5:
        J(GetFieldID, cls, "total", "I");
        break;
    case 6:
        J(GetIntArrayRegion, J(NewIntArray, 2), 2, 1, &cell);
        break;
    }
    return -1;
}

JNIEXPORT jint Java_Main_descend(JNIEnv *env, jclass cls, jint depth)
{
    jintArray mine = J(NewIntArray, depth);
    jint below = J(CallStaticIntMethod, cls, J(GetStaticMethodID, cls, "up", "(I)I"), depth);
    return J(ExceptionCheck) || J(GetArrayLength, mine) != depth ? -1000 : below;
}
