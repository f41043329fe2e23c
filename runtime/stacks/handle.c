#include "runtime/stacks/handle.h"

#include <stdlib.h>

/* With the header and the end mark, 2 KB. */
#define FIRST_CAPACITY 506

static HandleBlock *block_new(size_t capacity)
{
    HandleBlock *block = xcalloc(1, sizeof *block + (capacity + 1) * sizeof(Ref));
    block->capacity = capacity;
    block->entries[capacity] = HANDLE_BLOCK_END;
    return block;
}

void handle_stack_reset(HandleStack *stack)
{
    if (!stack->first)
        stack->first = block_new(FIRST_CAPACITY);
    for (HandleBlock *spare; (spare = stack->first->next); free(spare))
        stack->first->next = spare->next;
    stack->top = stack->first->entries;
}

void handle_stack_visit(const HandleStack *stack, GcRootVisitor visit, void *context)
{
    size_t left = handle_stack_depth(stack, stack->top);
    for (HandleBlock *block = stack->first; left > 0; block = block->next) {
        size_t count = left < block->capacity ? left : block->capacity;
        for (size_t i = 0; i < count; i++)
            if (block->entries[i])
                visit(&block->entries[i], context);
        left -= count;
    }
}

Handle handle_new_slow(Thread *t, Ref ref)
{
    HandleBlock *full = t->handles.first;
    while (t->handles.top != full->entries + full->capacity)
        full = full->next;
    if (!full->next)
        full->next = block_new(2 * full->capacity);
    t->handles.top = full->next->entries;
    *t->handles.top = ref;
    return t->handles.top++;
}
