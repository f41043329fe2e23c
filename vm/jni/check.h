/* -Xcheck:jni: the rules that native code must keep. Breaking one that would corrupt memory prints the Java
 * stack and aborts; breaking any other is a warning. The messages are those that users know from HotSpot. */
#pragma once

#include "vm/native/env.h"

/* Replaces the functions in a table with ones that check their arguments first. */
void check_install(struct JNINativeInterface_ *table);

/* What a function may be called in spite of. */
typedef enum {
    ALLOWS_NOTHING = 0,
    ALLOWS_EXCEPTION = 1, /* One that is pending, or may be. */
    ALLOWS_CRITICAL = 2,  /* Being inside a critical section. */
} CheckAllows;

/* Checks the caller's state, and makes the thread running as jni_enter does. */
Thread *check_enter(JNIEnv *env, CheckAllows allows);

/* These are called in native state. */

/* After a function that ran Java, native code has to ask about an exception. Null says that it has. */
void check_expect_inquiry(JNIEnv *env, const char *function);
void check_count_critical(int change);
/* The reference is global or weak. */
void check_note_deleted(jobject object, bool deleted);

/* The rest take a running thread, and do not collect. */

/* These two allow null. The first does not keep a weak reference's object alive. */
void check_reference_is_live(Thread *t, jobject object);
Ref check_reference(Thread *t, jobject object);
Ref check_object(Thread *t, jobject object);
void check_reference_type(Thread *t, jobject object, jobjectRefType type);
Class *check_mirror(Thread *t, jclass class, bool may_be_primitive);
void check_throwable_class(Thread *t, const Class *class);
void check_string(Thread *t, jstring string);
Ref check_array(Thread *t, jarray array);
Ref check_primitive_array(Thread *t, jarray array);
Ref check_array_of(Thread *t, jarray array, BasicType element);

void check_instance_field(Thread *t, jobject object, jfieldID id, BasicType type);
void check_static_field(Thread *t, jclass class, jfieldID id, BasicType type);
void check_instance_call(Thread *t, jobject object, jmethodID id);
/* For a call that names a class. `is_static` is what the method must be. */
void check_class_call(Thread *t, jclass class, jmethodID id, bool is_static);
/* Also copies them to `array`. */
void check_arguments_in_list(Thread *t, jmethodID id, va_list list, jvalue *array);
void check_arguments_in_array(Thread *t, jmethodID id, const jvalue *array);

/* Returns a second copy of what the VM has copied for native code, between guards. `kind` names the function
 * that must release it. Null for null. In any state. */
void *check_lend(void *copy, size_t size_bytes, const char *kind);
/* Checks the guards, writes the contents back and returns the VM's copy. Unless `keep`, ends the loan. */
void *check_take_back(Thread *t, const void *lent, const char *kind, bool keep);
