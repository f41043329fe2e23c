/* The annotations by which the JDK speaks to the VM. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/classes/pool.h"

/* Each takes the body of a RuntimeVisibleAnnotations attribute, and reads as far as it is well formed. */
uint16_t annotations_method_flags(const ConstantPool *pool, Span body);
uint8_t annotations_field_flags(const ConstantPool *pool, Span body);

/* Whether an attribute of `class`, or of one of its members, holds annotations that the VM honours. */
static inline bool annotations_are_for_vm(const Class *class, uint32_t name_index)
{
    return (class->flags & CLASS_TRUSTED) &&
           SPAN_IS(pool_text_in(class->pool, name_index), "RuntimeVisibleAnnotations");
}

/* Whether the class itself is @Contended. */
bool annotations_class_is_contended(const Class *class);
/* The pool index of the name of a @Contended field's group, or 0 if it is in none. */
uint32_t annotations_contended_group(const Field *field);
