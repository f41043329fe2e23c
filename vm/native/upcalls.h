/* What the folders from vm/native up to vm/jvmti ask of those above them: their only calls upward. */
#pragma once

#include <jni.h>

#include "vm/native/builtin.h"

/* Defined in vm/boot. */

/* The builtin that serves a native method, or null. Does not collect. */
Builtin builtin_find(const Method *method);
/* The process's one JavaVM. */
JavaVM *jni_java_vm(void);

/* Defined in vm/debug. */

/* Sets `passes.debuggable`, before any class is loaded. */
void debug_enable(void);
/* Clears the breakpoints in a class that is about to be redefined. With the world stopped. */
void debug_class_redefined(Thread *t, const Class *class);

/* Defined in vm/jvmti. */

/* A function that some agent's library exports, or null. From any thread. */
void *agents_find_symbol(const char *name);
/* Whether an agent has started the java.lang.Thread for work of its own. Programs do not see those. */
bool agents_own_thread(Ref object);

/* Defined in vm/jni. */

/* Whether the VM serves that JNI version. */
bool jni_version_is_supported(jint version);
