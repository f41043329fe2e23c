/* Copies of the handlers, which the build adds to the engines that dispatch by offset
 * (generator/replicate.py).
 *
 * A CPU predicts a jump that has one target from a large table, and any other from a small one, which the
 * hot code of a big program overflows. A site that has a copy to itself always dispatches to the same place.
 * But copies compete for the instruction cache, so only sites that run very often get one. */
#pragma once

#include <stdint.h>

/* For each handler and one more, the index of its first copy; then each copy's offset from the first handler.
 * Null if the engine has none. */
extern const int32_t *engine_copies __attribute__((visibility("hidden")));

/* The cell of the copy that was given out longest ago, or the handler's own. */
uint32_t copies_take_cell(uint32_t handler);
