/* Tags, walks of the heap and the heap's events, as lines of text. */
#include <jvmti.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static jvmtiEnv *jvmti;
static char text[1 << 16];
static _Atomic long starts, finishes, freed, samples;
static jclass sampled_class;

static void __attribute__((format(printf, 1, 2))) say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = strlen(text);
    (void)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
}

static jstring said(JNIEnv *env, jvmtiError error)
{
    if (error)
        say("error %d\n", error);
    jstring result = (*env)->NewStringUTF(env, text);
    text[0] = 0;
    return result;
}

static void JNICALL on_start(jvmtiEnv *env)
{
    starts++;
}

static void JNICALL on_finish(jvmtiEnv *env)
{
    finishes++;
}

static void JNICALL on_free(jvmtiEnv *env, jlong tag)
{
    freed += tag;
}

static void JNICALL on_sample(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object, jclass class,
                              jlong size)
{
    jlong true_size = 0;
    (*env)->GetObjectSize(env, object, &true_size);
    samples += (*jni)->IsSameObject(jni, class, sampled_class) && (*jni)->IsInstanceOf(jni, object, class) &&
               size == true_size;
}

JNIEXPORT jint Java_Main_start(JNIEnv *env, jclass main)
{
    JavaVM *vm;
    (*env)->GetJavaVM(env, &vm);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11);
    jvmtiError refusal = (*jvmti)->SetTag(jvmti, main, 1);
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = 1,
                                                          .can_generate_object_free_events = 1,
                                                          .can_generate_garbage_collection_events = 1,
                                                          .can_generate_sampled_object_alloc_events = 1});
    jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = on_start,
                                     .GarbageCollectionFinish = on_finish,
                                     .ObjectFree = on_free,
                                     .SampledObjectAlloc = on_sample};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    for (int event = JVMTI_EVENT_GARBAGE_COLLECTION_START; event <= JVMTI_EVENT_OBJECT_FREE; event++)
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
    return refusal;
}

JNIEXPORT void Java_Main_sample(JNIEnv *env, jclass main, jclass class, jint interval, jboolean on)
{
    sampled_class = (*env)->NewGlobalRef(env, class);
    (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
    (*jvmti)->SetEventNotificationMode(jvmti, on ? JVMTI_ENABLE : JVMTI_DISABLE,
                                       JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
}

JNIEXPORT jint Java_Main_end(JNIEnv *env, jclass main)
{
    return (*jvmti)->DisposeEnvironment(jvmti);
}

JNIEXPORT jlong Java_Main_count(JNIEnv *env, jclass main, jint which)
{
    return (long[]){starts, finishes, freed, samples}[which];
}

JNIEXPORT void Java_Main_tag(JNIEnv *env, jclass main, jobject object, jlong tag)
{
    (*jvmti)->SetTag(jvmti, object, tag);
}

JNIEXPORT jlong Java_Main_tagOf(JNIEnv *env, jclass main, jobject object)
{
    jlong tag = -1;
    (*jvmti)->GetTag(jvmti, object, &tag);
    return tag;
}

JNIEXPORT jobjectArray Java_Main_withTag(JNIEnv *env, jclass main, jlong tag)
{
    jint count = 0;
    jobject *objects = NULL;
    (*jvmti)->GetObjectsWithTags(jvmti, 1, &tag, &count, &objects, NULL);
    jobjectArray array = (*env)->NewObjectArray(env, count, (*env)->FindClass(env, "java/lang/Object"), NULL);
    for (jint i = 0; i < count; i++)
        (*env)->SetObjectArrayElement(env, array, i, objects[i]);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)objects);
    return array;
}

/* Reports the edges between tagged objects, and the locals that hold one. It stops at the tag in `data`. */
static jint JNICALL on_edge(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                            jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag,
                            jint length, void *data)
{
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && *tag == 1)
        say("local %d at depth %d of thread %ld\n", info->stack_local.slot, info->stack_local.depth,
            info->stack_local.thread_tag);
    else if (referrer_tag && *referrer_tag && kind != JVMTI_HEAP_REFERENCE_CONSTANT_POOL)
        say("%ld (class %ld) -> %ld (class %ld): kind %d, index %d, length %d\n", *referrer_tag,
            referrer_class_tag, *tag, class_tag, kind, info ? info->field.index : -1, length);
    return *tag == *(jlong *)data ? 0 : JVMTI_VISIT_OBJECTS;
}

static jint JNICALL on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                             jlong *tag, jvalue value, jvmtiPrimitiveType type, void *data)
{
    if (*tag < 4 || *tag >= 100)
        say("%ld: kind %d, index %d, %c %g\n", *tag, kind, info->field.index, type,
            type == 'D'   ? value.d
            : type == 'S' ? value.s
            : type == 'J' ? (double)value.j
                          : value.i);
    return 0;
}

static jint JNICALL on_array(jlong class_tag, jlong size, jlong *tag, jint count, jvmtiPrimitiveType type,
                             const void *elements, void *data)
{
    say("%ld: %d of %c, the last %d\n", *tag, count, type, ((const jint *)elements)[count - 1]);
    return 0;
}

static jint JNICALL on_string(jlong class_tag, jlong size, jlong *tag, const jchar *chars, jint length,
                              void *data)
{
    say("%ld: %d characters, the last %x\n", *tag, length, chars[length - 1]);
    return 0;
}

/* Adds `data` to the tag, or with 0 aborts. */
static jint JNICALL on_object(jlong class_tag, jlong size, jlong *tag, jint length, void *data)
{
    say("object of class %ld\n", class_tag);
    *tag += *(jlong *)data;
    return *(jlong *)data ? 0 : JVMTI_VISIT_ABORT;
}

JNIEXPORT jstring Java_Main_follow(JNIEnv *env, jclass main, jobject start, jlong stop, jboolean values)
{
    jvmtiHeapCallbacks edges = {.heap_reference_callback = on_edge};
    jvmtiHeapCallbacks primitives = {.primitive_field_callback = on_field,
                                     .array_primitive_value_callback = on_array,
                                     .string_primitive_value_callback = on_string};
    return said(env, (*jvmti)->FollowReferences(jvmti, JVMTI_HEAP_FILTER_UNTAGGED, NULL, start,
                                                values ? &primitives : &edges, &stop));
}

JNIEXPORT jstring Java_Main_iterate(JNIEnv *env, jclass main, jclass class, jint filter, jlong step)
{
    jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = on_object};
    return said(env, (*jvmti)->IterateThroughHeap(jvmti, filter, class, &callbacks, &step));
}

static jvmtiIterationControl JNICALL on_old_object(jlong class_tag, jlong size, jlong *tag, void *data)
{
    say("%s %ld\n", (const char *)data, *tag);
    return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl JNICALL on_old_root(jvmtiHeapRootKind kind, jlong class_tag, jlong size,
                                                 jlong *tag, void *data)
{
    if (kind == JVMTI_HEAP_ROOT_THREAD && *tag)
        say("thread %ld\n", *tag);
    return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl JNICALL on_old_local(jvmtiHeapRootKind kind, jlong class_tag, jlong size,
                                                  jlong *tag, jlong thread_tag, jint depth, jmethodID method,
                                                  jint slot, void *data)
{
    if (kind == JVMTI_HEAP_ROOT_STACK_LOCAL && *tag == 1)
        say("local %d at depth %d of thread %ld\n", slot, depth, thread_tag);
    return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl JNICALL on_old_edge(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size,
                                                 jlong *tag, jlong referrer_tag, jint index, void *data)
{
    if (*tag && referrer_tag && kind != JVMTI_REFERENCE_CONSTANT_POOL)
        say("%ld -> %ld: kind %d, index %d\n", referrer_tag, *tag, kind, index);
    return *tag && *tag < 100 ? JVMTI_ITERATION_CONTINUE : JVMTI_ITERATION_IGNORE;
}

JNIEXPORT jstring Java_Main_old(JNIEnv *env, jclass main, jobject start, jclass class)
{
    return said(env, (*jvmti)->IterateOverObjectsReachableFromObject(jvmti, start, on_old_edge, NULL) ?:
                     (*jvmti)->IterateOverReachableObjects(jvmti, on_old_root, on_old_local, NULL, NULL) ?:
                     (*jvmti)->IterateOverHeap(jvmti, JVMTI_HEAP_OBJECT_TAGGED, on_old_object, "tagged") ?:
                     (*jvmti)->IterateOverInstancesOfClass(jvmti, class, JVMTI_HEAP_OBJECT_EITHER, on_old_object,
                                                           "instance"));
}
