/* How many locks a frame holds. Frames do not record that, so it is worked out from the bytecode. */
#pragma once

#include "runtime/classes/class.h"

/* The entries on the lock stack of a frame at `bci`, a synchronized method's own included. Exact for code
 * that nests its locks as javac does. */
uint32_t frame_lock_count(const Method *method, uint32_t bci);
