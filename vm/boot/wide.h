/* Handing the process over to libjvm-wide.so: the same VM, compiled for wide references.
 *
 * The program and the JDK's libraries are bound to libjvm.so. So each function that it exports is a *door*,
 * made by doors.py, which leads to this library's function until the hand-over, and to the other's after it.
 */
#pragma once

#include <jni.h>

#include "runtime/options/option_words.h"

/* JNI_CreateJavaVM, for options that have been gathered already. `library` is the caller's embedder_library.
 */
EXPORT jint weft_take_over(JavaVM **pvm, void **penv, const JavaVMInitArgs *arguments,
                           const OptionWords *words, const void *library);

/* Starts the wide VM, and returns as JNI_CreateJavaVM does. After JNI_EINVAL, the doors lead here again. */
jint wide_hand_over(JavaVM **pvm, void **penv, const JavaVMInitArgs *arguments, const OptionWords *words);
