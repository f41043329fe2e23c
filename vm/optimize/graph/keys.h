/* Numbers that name a class or a method in every run of a program. A key is only a hint: two classes may have
 * the same one, so nothing may rely on it for a right result. */
#pragma once

#include "runtime/classes/class.h"

uint64_t class_key(const Class *class);
uint64_t method_key(const Method *method);

/* Makes a linked class known to class_with_key. */
void keys_enrol_class(Class *class);
/* Among such classes that are subtypes of `super`, oldest first, the one after `skipped` others; or null. The
 * result is valid until the caller polls. */
Class *class_with_key(uint64_t key, const Class *super, unsigned skipped);
/* In the pause that unloads classes. */
void keys_forget_dead_classes(void);
