/* What the VM and a pack know of each other. A pack serves only the build that made it, so all of this may
 * change freely. docs/packs.md explains the design.
 *
 * A pack has a C function for each piece of optimised code. Its values are C variables, and it calls other
 * such functions as C does, so the Java frames of a chain of them are not written. Invariant: nothing that
 * can collect, throw or walk the stack happens inside that chain. For any such thing the innermost function
 * writes its frame and *leaves*, and each of its callers writes its own frame and leaves too. The Java stack
 * is then just as threaded code would have it, and the engine goes on. It enters the functions again one by
 * one, as it returns to them. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/objects/object.h"
#include "runtime/stacks/thread.h"
#include "vm/code/library_offsets.h"
#include "vm/code/upcalls.h"

/* Why a function has ended. Unless it has returned, the thread's PC register is at the instruction concerned.
 */
typedef enum {
    PACK_RETURNED,
    PACK_CALLED,  /* The start of a callee that has no function. */
    PACK_POLLS,   /* A loop's or a method's start. */
    PACK_IS_RARE, /* It needs its complete form. */
    /* After these the frame holds only what the site's exit state reads. */
    PACK_MET_NULL,
    PACK_THROWS, /* And the inputs, with which its complete form is certain to throw. */
    PACK_DECLINES,
} PackEnd;

#define PACK_END_BITS 3

typedef struct {
    uint64_t result;
    uint64_t end; /* A PackEnd. */
} PackOutcome;

/* Further arguments are in the callee's frame. */
#define PACK_REGISTER_ARGUMENTS 5

/* Only a pack calls these, so their convention is its own. Each returns a PackOutcome. It takes the
 * instructions of the Code that it runs, from which it reads all that differs between runs, and then the
 * arguments. With PACK_RESUMES added, the frame is written and the first argument is the offset of one of its
 * entries. */
typedef void PackFunction(void);

#define PACK_RESUMES 1

typedef struct {
    uint64_t key;  /* method_key */
    uint32_t site; /* Of its entrance. */
    uint32_t plan_count, shape_count, entry_count;
    const uint32_t *plan, *shape;
    const uint32_t *entries; /* The offsets at which the function can resume. */
    PackFunction *function;
} PackedMethod;

/* For raw_leaf: a fault in memory outside the heap makes the leaf decline. */
Value raw_access_call_leaf(Leaf leaf, Value a, Value b, Value c, Value d, Value e, Value f);

/* The VM's functions that the common paths of instructions call. None of them polls. */
#define PACK_IMPORTS(X)        \
    X(array_copy_quickly)      \
    X(gc_compare_exchange)     \
    X(gc_load_slow)            \
    X(gc_load_weak)            \
    X(gc_log_overwritten_slow) \
    X(object_clone_quickly)    \
    X(object_identity_hash)    \
    X(raw_access_call_leaf)

typedef struct {
    uint8_t *heap_base, *method_area;
    const LibraryOffsets *offsets;
#define X(name) __typeof__(name) *imported_##name;
    PACK_IMPORTS(X)
#undef X
} PackImports;

/* A pack exports one of these, as PACK_SYMBOL. */
typedef struct {
    /* Sorted by key and site. Those of one entrance are in the order in which the recorded run needed them.
     */
    const PackedMethod *methods;
    uint32_t method_count;
    void (*start)(const PackImports *imports);
    /* Runs a function for the thread's top frame. */
    PackOutcome (*resume)(Thread *t, PackFunction *function, const uint8_t *instructions, uint32_t offset);
    PackFunction *leave_at_call; /* Stands in for the function of code that has none. */
    /* For the handler of SIGBUS: if the fault is in a raw access of this pack, makes that take its rare path.
     */
    bool (*recover)(void *signal_context);
} Pack;

#define PACK_SYMBOL "weft_pack"
#define PACK_REF_BITS (8 << REF_SIZE_SHIFT)
/* A note at the start of the file has this and the build's id. Then come, each after a space, the
 * cpu_level that it needs and its PACK_REF_BITS. */
#define PACK_LABEL "weft-pack of build "
