/* Builtins: the native methods that the VM itself implements. vm/boot/builtins.c lists their tables. */
#pragma once

#include "runtime/stacks/thread.h"

/* A native method that the VM implements. It runs with no JNI transition, inside a handle scope. `args` is
 * its frame, receiver first, so `&args[i].ref` is a Handle. */
typedef bool (*Builtin)(Thread *t, Value *args, Value *result);

#define BUILTIN(name)                                                                        \
    static bool name(__attribute__((unused)) Thread *t, __attribute__((unused)) Value *args, \
                     __attribute__((unused)) Value *result)

/* A table of these ends with a null name. A builtin wins over RegisterNatives and library lookup. */
typedef struct {
    const char *class_name, *name;
    const char *descriptor; /* Null matches any. */
    Builtin function;
} BuiltinEntry;

/* For a native that has no work in this VM, such as the registerNatives of a class served by builtins. */
bool builtin_no_work(Thread *t, Value *args, Value *result);
