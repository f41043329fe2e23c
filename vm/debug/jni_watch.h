/* Watched fields that native code reads and writes. */
#pragma once

/* Puts a function in front of each of JNI's field accessors, so that a VM without a debugger tests nothing.
 */
void jni_watch_install(void);
