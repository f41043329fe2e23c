/* The annotations by which the JDK speaks to the VM. */
#pragma once

#include "runtime/pool.h"

/* Each takes the body of a RuntimeVisibleAnnotations attribute, and reads as far as it is well formed. */
uint16_t annotations_method_flags(const ConstantPool *pool, Span body);
uint8_t annotations_field_flags(const ConstantPool *pool, Span body);
