/* The builtins of each file in this folder. */
#pragma once

#include "vm/native/native_call.h"

extern const BuiltinEntry access_controller_builtins[];
extern const BuiltinEntry accessor_builtins[];
extern const BuiltinEntry assertion_builtins[];
extern const BuiltinEntry caller_builtins[];
extern const BuiltinEntry class_builtins[];
extern const BuiltinEntry class_loader_builtins[];
extern const BuiltinEntry class_nesting_builtins[];
extern const BuiltinEntry constant_pool_builtins[];
extern const BuiltinEntry member_builtins[];
extern const BuiltinEntry module_builtins[];
extern const BuiltinEntry record_component_builtins[];
extern const BuiltinEntry reflect_array_builtins[];
extern const BuiltinEntry stack_trace_builtins[];
extern const BuiltinEntry stack_walker_builtins[];
