/* Native method prefixes. An agent wraps a native method by renaming it with a prefix, and giving its old
 * name to a method that calls it. Libraries go on using the old name. Nothing here collects. */
#pragma once

#include "runtime/classes/class.h"

/* Replaces the prefixes that `owner` has set. Agents apply them in the order of their ranks, and then of the
 * list. From any thread. */
void prefixes_set(const void *owner, uint32_t rank, const char *const *prefixes, uint32_t count);

/* For a native method: the wrapper that has its name less the prefixes, or null. */
const Method *prefixes_find_wrapper(const Method *native);
/* The way back, or null. */
Method *prefixes_find_native(const Method *wrapper);
