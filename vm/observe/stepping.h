/* What the engines of -Xstats and -Xtrace share. Each is a loop that runs one complete form at a time, so it
 * needs no handlers of its own, and the real engines need no hooks. Their cells are the handlers' numbers. */
#pragma once

#include "vm/run/run.h"

typedef struct {
    uint16_t first_op; /* The instruction whose cell it stands in. */
    uint16_t length;   /* How many instructions it fuses. */
} HandlerShape;

/* By handler, after stepping_prepare. */
extern HandlerShape *handler_shapes __attribute__((visibility("hidden")));

void stepping_prepare(void);

static inline Op op_in_cell(const uint8_t *pc)
{
    return handler_shapes[cell_at(pc)].first_op;
}
