/* The techniques that -Xopt turns on and off. None changes what a program can observe. */
#pragma once

#include <stdbool.h>

/* X(NAME, name, what it does) */
#define PASSES(X)                                                                                  \
    X(FORWARD, "forward", "merge loads, constants and stores into the instructions that use them") \
    X(REDECODE, "redecode", "optimise hot methods; the passes down to `fuse` need it")             \
    X(INLINE, "inline", "inline calls, behind guards where needed")                                \
    X(FOLD, "fold", "fold constants, and drop checks and loads that repeat")                       \
    X(PRUNE, "prune", "leave out paths that have never run")                                       \
    X(ESCAPE, "escape", "allocate no object that stays inside hot code")                           \
    X(DELAY, "delay", "allocate an object only where it leaves hot code")                          \
    X(RANGES, "ranges", "decide tests from the ranges that integers lie in")                       \
    X(REFINE, "refine", "fold again once loops are known, and once objects are replaced")          \
    X(SINK, "sink", "leave a cast or a null check to the path on which a guard fails")             \
    X(HOIST, "hoist", "move what does not change out of loops")                                    \
    X(LOOPS, "loops", "invert loops, and copy short blocks to save jumps")                         \
    X(VECTOR, "vector", "run many rounds of a loop over arrays at once")                           \
    X(PRODUCTS, "products", "join a floating-point product with the sum that takes it")            \
    X(OSR, "osr", "enter hot code from a running loop")                                            \
    X(ACCUMULATE, "accumulate", "pass results to the next instruction in a CPU register")          \
    X(HOLD, "hold", "keep the object whose fields are being used in a CPU register")               \
    X(LEAN, "lean", "store no result that only the next instruction reads; poll only in loops")    \
    X(COPIES, "copies", "give the busiest instructions copies of their handlers")                  \
    X(FUSE, "fuse", "run sequences of instructions in one handler")                                \
    X(INTRINSICS, "intrinsics", "replace leaves of the class library with instructions and C")     \
    X(INDY, "indy", "link lambdas, concatenation and record methods without method handles")

typedef enum {
#define X(NAME, name, description) PASS_##NAME,
    PASSES(X)
#undef X
    PASS_COUNT
} Pass;

typedef struct {
    bool on[PASS_COUNT];
    bool hot;    /* Treat every method as hot almost at once, and optimise in the calling thread. */
    bool verify; /* Check the graph after each pass. */
    /* A debugger may stop any frame and read its locals (docs/debugging.md). Set before any code is made. */
    bool debuggable;
    const char *census; /* The file that a census goes to, or null. */
} Passes;

extern Passes passes __attribute__((visibility("hidden")));

/* `text` is what follows -Xopt:, or null. Returns null, or what is wrong with it. */
const char *passes_parse(const char *text);
