/* The parts of the management table that lie outside management.c. libmanagement calls each in native
 * state. */
#pragma once

#include <jni.h>

/* There is one pool, the heap, and one manager, its collector, so these ignore which bean is asking. */
jobjectArray management_memory_pools(JNIEnv *env);
jobjectArray management_memory_managers(JNIEnv *env);
jobject management_heap_usage(JNIEnv *env);

/* An option of the VM, in the layout that libmanagement_ext reads. */
typedef struct {
    jstring name; /* Null for a name that is not an option. */
    jvalue value;
    jint type, origin;
    unsigned attributes;
    void *reserved[2];
} ManagedFlag;

jint management_flag_count(void);
jobjectArray management_flag_names(JNIEnv *env);
/* Describes the options in `wanted`, or all if it is null, up to `capacity`. Returns how many it found. */
jint management_flags(JNIEnv *env, jobjectArray wanted, ManagedFlag *flags, jint capacity);
