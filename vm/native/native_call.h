/* Native methods: the VM's own builtins, and JNI functions in libraries. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/code/upcalls.h"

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

/* Each folder of vm that has builtins lists its tables in a null-terminated array. */
extern const BuiltinEntry *const service_builtins[];
extern const BuiltinEntry *const reflect_builtins[];
extern const BuiltinEntry *const invoke_builtins[];

/* Loads libjava, whose natives boot classes need first. Returns null, or the reason for failing. */
MUST_USE const char *native_init(void);
