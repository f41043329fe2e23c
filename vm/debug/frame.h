/* A frame as the source has it, in code of either level. Nothing here collects. */
#pragma once

#include "vm/code/exit_state.h"
#include "vm/jvmti/subject.h"

typedef struct {
    StackWalk walk;
    uint32_t height; /* The frames from the bottom up to this one. It stays the same while the frame lasts. */
    Code *code;      /* Its first-level code. */
    const ExitState *state; /* Null unless it is in optimised code. */
} SourceFrame;

/* A native method's frame is opaque, and so is optimised code at a site without an exit state. */
MUST_USE jvmtiError source_frame_find(Subject *subject, jint depth, SourceFrame *frame);
/* Of the top frame of `t`. */
uint32_t frame_height(const Thread *t);

/* Its type, with those narrower than an int counted as that. JVMTI has a function for each such kind. */
BasicType descriptor_kind(const char *descriptor);
/* Whether a variable of that type may hold the object, which is judged by names and loads nothing. */
bool object_fits(Ref object, const char *descriptor);
