/* Making the next code for an entrance: by one of the pack's plans if that is possible, and else in the
 * ordinary way. */
#pragma once

#include "vm/optimize/optimizer.h"
#include "vm/pack/pack_file.h"

typedef struct {
    Code *code; /* Ready to be installed, or null. As with `optimize`, the caller must not poll first. */
    PackedMethods later_plans; /* Those after the one that was followed, or all if none was. */
} Attempt;

/* May collect. */
Attempt attempt_code(Thread *t, Job *job, PackedMethods plans, bool any_will_do);
