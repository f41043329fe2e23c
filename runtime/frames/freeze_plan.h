/* Which slots to copy when a continuation freezes a frame that is inside an instruction, or thaws it. Found
 * from its pc in one probe. */
#pragma once

#include "runtime/classes/code.h"

typedef struct {
    uint32_t pc; /* A method-area offset. */
    uint32_t frame_slots;
    uint32_t value_count, ref_count; /* The live slots that are not references, and those that are. */
    uint32_t pinned_count;
    Ref pinned[2];        /* What keeps its code alive. */
    const Method *method; /* Null for an entry frame. */
    uint16_t slots[];     /* The values, then the references. */
} FreezePlan;

/* The caller is running, and the result is valid until it polls. */
const FreezePlan *freeze_plan_at(const uint8_t *pc);

/* With the world stopped, before any code is freed. Calls `visit` for the code of each plan that was asked
 * for since the last time: frames of it may have been frozen too late for the collector to see them. */
void freeze_plans_forget(void (*visit)(const Code *code));
