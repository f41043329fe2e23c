/* Handles keep references alive and current across a collection. */
#pragma once

#include "runtime/thread.h"
#include "runtime/util.h"

/* Any root of the calling thread: an entry of its handle stack, or a builtin's argument. `*handle` is the
 * current reference, possibly null, and may be assigned. */
typedef Ref *Handle;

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

/* Does not collect. Successive handles are adjacent. */
static inline Handle handle_new(Thread *t, Ref ref)
{
    if (unlikely(t->handles.top == t->handles.end))
        fatal("a thread holds too many local references");
    *t->handles.top = ref;
    return t->handles.top++;
}
