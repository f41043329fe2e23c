/* Makes a class's Field and Method records from its file.
 *
 * The VM adds these fields to the JDK's classes, for KNOWN_OFFSET to find:
 *   Class        vmProtectionDomain, vmSigners, vmConstants, vmArrayClass (references)
 *   ClassLoader  vmLoader (Loader *), vmOriginal, vmNewestModule (references)
 *   Module       vmModule (Module *), vmOlderModule (a reference)
 *   MemberName   vmTarget (Method * or Field *); so has ResolvedMethodName
 *   StackChunk   vmWords, vmRefs (arrays), vmRefCount, vmLockCount (ints), vmWaiter (a pointer) */
#pragma once

#include "loader/parse/class_file.h"
#include "runtime/classes/class.h"

/* How many fields the VM adds to the boot class of that name. */
uint32_t members_injected_count(const Symbol *class_name);
/* Fills in the fields and methods, and the flags that follow from them. */
void members_build(Class *class, const ClassFile *file);
