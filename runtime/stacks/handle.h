/* Handles keep references alive and current across a collection. */
#pragma once

#include "gc/host.h"
#include "runtime/base/util.h"
#include "runtime/stacks/thread.h"

/* Any root of the calling thread: an entry of its handle stack, or a builtin's argument. `*handle` is the
 * current reference, possibly null, and may be assigned. */
typedef Ref *Handle;

/* A handle stack is a chain of these, each twice as long as the one before. Those before the top's are full,
 * and those after it wait to be used again. */
typedef struct HandleBlock {
    struct HandleBlock *next;
    size_t capacity;
    Ref entries[]; /* And then HANDLE_BLOCK_END, so that the top alone is the state of the stack. */
} HandleBlock;

/* No object lies so near to null. */
#define HANDLE_BLOCK_END ((Ref)1)

/* Makes a stack empty, and gives back all but its first block. A zeroed one gets that block. */
void handle_stack_reset(HandleStack *stack);
/* Visits the entries that are not null. */
void handle_stack_visit(const HandleStack *stack, GcRootVisitor visit, void *context);

/* How many entries lie below that address in the stack; SIZE_MAX if it is not of the stack's memory. */
static inline size_t handle_stack_depth(const HandleStack *stack, const void *address)
{
    size_t below = 0;
    for (const HandleBlock *block = stack->first; block; block = block->next) {
        size_t index = ((uintptr_t)address - (uintptr_t)block->entries) / sizeof(Ref);
        if (likely(index <= block->capacity))
            return below + index;
        below += block->capacity;
    }
    return SIZE_MAX;
}

static inline bool handle_stack_holds(const HandleStack *stack, const void *address)
{
    return handle_stack_depth(stack, address) < handle_stack_depth(stack, stack->top);
}

typedef struct {
    Thread *thread;
    Ref *top;
} HandleScope;

static inline void handle_scope_leave(HandleScope *scope)
{
    scope->thread->handles.top = scope->top;
}

/* Releases, on every way out of the block, the handles made after it. */
#define HANDLE_SCOPE(t) \
    __attribute__((cleanup(handle_scope_leave), unused)) HandleScope handle_scope_ = {(t), (t)->handles.top}

Handle handle_new_slow(Thread *t, Ref ref) __attribute__((returns_nonnull)) COLD;

/* Does not collect. */
static inline Handle handle_new(Thread *t, Ref ref)
{
    if (unlikely(*t->handles.top == HANDLE_BLOCK_END))
        return handle_new_slow(t, ref);
    *t->handles.top = ref;
    return t->handles.top++;
}
