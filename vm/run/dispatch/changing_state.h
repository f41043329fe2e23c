/* For an engine that keeps the rest of its state in the file's registers too. Include this first. */
#pragma once

#include "vm/run/dispatch/fixed_state.h"

FILE_REGISTER(const uint8_t *pc, PC);
FILE_REGISTER(union Value *fp, FP);
FILE_REGISTER(uint64_t accumulator, ACCUMULATOR);
FILE_REGISTER(uint64_t held_object, HELD);
FILE_REGISTER(float float_accumulator, FLOAT);
FILE_REGISTER(double double_accumulator, DOUBLE);

#define WITH_STATE(thread, handlers_value, ...) \
    WITH_FIXED_STATE(                           \
        thread, handlers_value,                 \
        WITH_REGISTER(pc, t->pc,                \
                      WITH_REGISTER(fp, t->java_stack.fp, WITH_REGISTER(accumulator, 0, __VA_ARGS__))))
