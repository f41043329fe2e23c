/* Natives that an agent has renamed, and what JVMTI says of a redefined class. */
#include <jvmti.h>

static jvmtiEnv *jvmti;
static jmethodID early_id;

JNIEXPORT jint Java_Wrapped_found(JNIEnv *env, jclass class, jint value)
{
    return value + 1;
}

static jint registered(JNIEnv *env, jclass class, jint value)
{
    return value + 2;
}

JNIEXPORT jint Java_Changed_get(JNIEnv *env, jclass class)
{
    return -1;
}

JNIEXPORT void Java_Main_start(JNIEnv *env, jclass main, jclass wrapped, jclass changed)
{
    JavaVM *vm;
    (*env)->GetJavaVM(env, &vm);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11);
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_set_native_method_prefix = 1,
                                                          .can_redefine_classes = 1,
                                                          .can_get_bytecodes = 1,
                                                          .can_get_constant_pool = 1});
    (*jvmti)->SetNativeMethodPrefixes(jvmti, 3, (char *[]){"inner_", "unused_", "outer_"});
    (*env)->RegisterNatives(env, wrapped, &(JNINativeMethod){"registered", "(I)I", registered}, 1);
    early_id = (*env)->GetStaticMethodID(env, changed, "get", "()I");
}

JNIEXPORT jint Java_Main_redefine(JNIEnv *env, jclass main, jclass class, jbyteArray file)
{
    jbyte *bytes = (*env)->GetByteArrayElements(env, file, NULL);
    jvmtiClassDefinition definition = {class, (*env)->GetArrayLength(env, file), (unsigned char *)bytes};
    jvmtiError error = (*jvmti)->RedefineClasses(jvmti, 1, &definition);
    (*env)->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
    return error;
}

JNIEXPORT jint Java_Main_callByEarlyId(JNIEnv *env, jclass main, jclass class)
{
    return (*env)->CallStaticIntMethod(env, class, early_id);
}

static jbyteArray array_of(JNIEnv *env, unsigned char *bytes, jint length)
{
    jbyteArray array = (*env)->NewByteArray(env, length);
    (*env)->SetByteArrayRegion(env, array, 0, length, (jbyte *)bytes);
    (*jvmti)->Deallocate(jvmti, bytes);
    return array;
}

JNIEXPORT jbyteArray Java_Main_bytecodes(JNIEnv *env, jclass main)
{
    jint length = 0;
    unsigned char *bytes = NULL;
    return (*jvmti)->GetBytecodes(jvmti, early_id, &length, &bytes) ? NULL : array_of(env, bytes, length);
}

JNIEXPORT jbyteArray Java_Main_pool(JNIEnv *env, jclass main, jclass class)
{
    jint count = 0, length = 0;
    unsigned char *bytes = NULL;
    return (*jvmti)->GetConstantPool(jvmti, class, &count, &length, &bytes) ? NULL
                                                                            : array_of(env, bytes, length);
}

JNIEXPORT jboolean Java_Main_isObsolete(JNIEnv *env, jclass main, jint depth)
{
    jmethodID method = NULL;
    jlocation location = 0;
    jboolean obsolete = JNI_FALSE;
    (*jvmti)->GetFrameLocation(jvmti, NULL, depth, &method, &location);
    (*jvmti)->IsMethodObsolete(jvmti, method, &obsolete);
    return obsolete;
}
