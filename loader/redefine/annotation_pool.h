/* The pool that the annotations of a redefined class index, as reflection sees it.
 *
 * The JDK takes an annotation's bytes when it makes a Method or a Field, and may parse them much later, with
 * the one pool that it knows of the class. So an index must keep its meaning whatever versions follow. That
 * pool is the one that the class was loaded with, and after it the other constants that annotations have
 * needed since. Nothing here collects. */
#pragma once

#include "runtime/classes/class.h"

/* Turns the indexes in a copy of an attribute of `version` into those of that pool. `name` is that of one of
 * the attributes that hold annotations. */
void annotation_pool_translate(const Class *version, const char *name, uint8_t *body, uint32_t length);
/* An entry past the class's own pool, from its tag on, or an absent one. It lives as long as the class. */
Span annotation_pool_added_entry(const Class *class, uint32_t index);
