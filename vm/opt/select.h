/* The last step for optimised code, and the only one for first-level code that is warm. */
#pragma once

#include "runtime/code.h"

/* Chooses accumulator forms and fused handlers. For published code, the caller holds the patch lock. */
void select_handlers(Code *code);
