/* The engines, which run threaded code, and the complete form of each instruction. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/code/op.h"
#include "vm/code/sequence.h"

/* Runs from the thread's PC register until its top entry frame is returned to or unwound to. It is first
 * called once with a null thread, and then only prepares itself. */
typedef void EngineRun(Thread *thread);

typedef struct {
    const char *name, *description;
    EngineRun *run;
} Engine;

/* Offers `run_NAME` as -Xdispatch:NAME. The linker gathers the list. */
#define ENGINE(name, description)                                                                        \
    static const Engine *const listed_engine __attribute__((used, section("engines"))) = &(const Engine) \
    {                                                                                                    \
#name, description, run_##name                                                                   \
    }

/* The engine in use. */
extern EngineRun *engine_run __attribute__((visibility("hidden")));

/* Runs the instruction at the thread's PC register, rare paths included, and leaves the thread at whatever
 * comes next. Returns the bits of the result, or `accumulator` if there is none. */
typedef uint64_t CompleteForm(Thread *t, uint64_t accumulator);

#define X(name) CompleteForm complete_##name;
#include "vm/code/complete_list.inc"
#undef X

uint64_t complete_op(Thread *t, uint64_t accumulator, Op op);
