/* The VM's half of java.lang.foreign.Linker. Where the class library asks for a stub of machine code, it gets
 * a record that says where each argument goes. */
#pragma once

#include "vm/native/native_call.h"

extern const BuiltinEntry downcall_builtins[];
extern const BuiltinEntry upcall_builtins[];
