/* The builtin tables of this folder. */
#pragma once

#include "vm/native/native_call.h"

extern const BuiltinEntry collection_builtins[];
extern const BuiltinEntry dump_snapshot_builtins[];
extern const BuiltinEntry float_builtins[];
extern const BuiltinEntry object_builtins[];
extern const BuiltinEntry perf_builtins[];
extern const BuiltinEntry reference_builtins[];
extern const BuiltinEntry scoped_memory_access_builtins[];
extern const BuiltinEntry string_builtins[];
extern const BuiltinEntry system_builtins[];
extern const BuiltinEntry thread_builtins[];
extern const BuiltinEntry thread_list_builtins[];
extern const BuiltinEntry unsafe_builtins[];
extern const BuiltinEntry unsafe_access_builtins[];
extern const BuiltinEntry virtual_thread_builtins[];
extern const BuiltinEntry vm_builtins[];

/* For a native that has no work in this VM, such as the registerNatives of a class served by builtins. */
bool builtin_no_work(Thread *t, Value *args, Value *result);
