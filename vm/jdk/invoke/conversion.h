/* The conversions that LambdaMetafactory applies to arguments and results. */
#pragma once

#include "vm/jdk/invoke/class_writer.h"

/* As Class.isAssignableFrom, from the other side. */
static inline bool conversion_is_assignable(const Class *from, const Class *to)
{
    return from == to || (!from->primitive && !to->primitive && class_is_subtype(from, to));
}

/* Whether `from` converts to `to` by widening, boxing or unboxing, or if `may_cast` by a cast too. Void
 * converts only to itself. Also false if loading a wrapper class throws. */
bool conversion_exists(Thread *t, const Class *from, const Class *to, bool may_cast);

/* Converts the value on top of the stack; to void, that drops it. False if no code can. */
MUST_USE bool conversion_emit(ClassWriter *w, const Class *from, const Class *to);
/* Boxes it, unless `type` is TYPE_REF. */
void conversion_emit_box(ClassWriter *w, BasicType type);
