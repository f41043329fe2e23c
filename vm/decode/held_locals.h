/* Which local variables keep their objects alive although nothing will read them again.
 *
 * Programs rely on what HotSpot's interpreter does: a lock file in a local of `main` stays locked. A local
 * holds its object where every path has stored a reference in it last, so it lets go when it is overwritten,
 * also by a number, and where paths meet of which one has not set it. */
#pragma once

#include "vm/decode/live_sets.h"

/* For each site of first-level code of a method with bytecode, the slots of those locals before it runs. The
 * caller frees the array. */
LiveSet *held_locals_find(const Code *code, LiveSets *sets);
