/* The classes, fields and methods of the JDK that the VM uses, found by name at their first use. A missing
 * field or method is fatal, with its name: ask class_declared_field where releases differ. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/upcalls.h"

/* The offset of a declared field, static or injected ones too. The boot class must be loaded already, as it
 * is when the caller holds an instance. Does not collect. */
#define KNOWN_OFFSET(class_name, field_name) CACHED(uint32_t, known_field_offset(class_name, field_name))
uint32_t known_field_offset(const char *class_name, const char *field_name);

/* A boot class if it is loaded, else null. Does not collect. */
#define KNOWN_LOADED_CLASS(name) CACHED(Class *, loader_find_boot_class(SYMBOL(name)))

/* A boot class or array class, loaded and initialised (or being initialised). Can throw. */
#define KNOWN_CLASS(t, name) known_initialized(t, CACHED(Class *, loader_load_boot_class(t, SYMBOL(name))))

/* A method that such a class declares, with the class initialised. Can throw. */
#define KNOWN_METHOD(t, class_name, name, descriptor) \
    known_method_initialized(t, CACHED(Method *, known_method(t, class_name, name, descriptor)))
Method *known_method(Thread *t, const char *class_name, const char *name, const char *descriptor);

static inline Class *known_initialized(Thread *t, Class *class)
{
    return class && (class_is_initialized(class) || class_initialize(t, class)) ? class : NULL;
}

static inline Method *known_method_initialized(Thread *t, Method *method)
{
    return method && known_initialized(t, method->holder) ? method : NULL;
}
