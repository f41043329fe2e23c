#include "runtime/frames/stack_walk.h"

#include <assert.h>

#include "runtime/classes/code.h"
#include "runtime/frames/live_slots.h"

StackWalk stack_walk_begin(const Thread *thread)
{
    return (StackWalk){.pc = thread->pc, .fp = thread->java_stack.fp, .mount = thread->mount};
}

const Mount *thread_virtual_mount(const Thread *thread)
{
    const Mount *mount = thread->mount;
    while (mount && !mount->is_virtual)
        mount = mount->outer;
    return mount;
}

/* Continuation.enterSpecial belongs to the entry frame above it, and no program expects to see it. */
static void pass_enter_frame(StackWalk *walk)
{
    const Code *code = code_at(walk->pc);
    assert(code->method->name == SYMBOL("enterSpecial"));
    frame_pop(code, &walk->pc, &walk->fp);
}

StackWalk stack_walk_begin_carrier(const Thread *thread)
{
    const Mount *mount = thread_virtual_mount(thread);
    if (!mount)
        return stack_walk_begin(thread);
    StackWalk walk = {
        .pc = frame_return_pc(mount->entry + ENTRY_FRAME_SLOTS), .fp = mount->entry, .mount = mount->outer};
    frame_pop(code_at(walk.pc), &walk.pc, &walk.fp);
    pass_enter_frame(&walk);
    return walk;
}

StackWalk stack_walk_begin_frozen(Handle continuation)
{
    return (StackWalk){.continuation = continuation, .frozen = frozen_top(frozen_chunk(*continuation))};
}

static inline void enter_frame(StackWalk *walk, const Code *code, const uint8_t *pc, const Value *slots)
{
    const Site *site = code_site_at(code, pc);
    walk->scope = code->scopes ? code->scopes[site - code->sites] : NULL;
    walk->method = walk->scope ? walk->scope->method : code->method;
    walk->bci = site->bci;
    walk->frame_pc = pc;
    walk->slots = slots;
}

static void pass_entry_frame(StackWalk *walk, const Code *code)
{
    const Mount *mount = walk->mount;
    bool ends_continuation = mount && walk->fp == mount->entry;
    frame_pop(code, &walk->pc, &walk->fp);
    if (!ends_continuation)
        return;
    walk->continuation = mount->continuation;
    walk->frozen = frozen_top(frozen_chunk(*mount->continuation));
    walk->mount = mount->outer;
    if (mount->is_virtual)
        walk->pc = NULL;
    else
        pass_enter_frame(walk);
}

bool stack_walk_is_inlined(const StackWalk *walk)
{
    return walk->scope && walk->scope->caller;
}

bool stack_walk_next(StackWalk *walk)
{
    if (stack_walk_is_inlined(walk)) {
        walk->bci = walk->scope->caller_bci;
        walk->scope = walk->scope->caller;
        walk->method = walk->scope->method;
        return true;
    }
    while (likely(!walk->frozen.words)) {
        if (!walk->pc)
            return false;
        const Code *code = code_at(walk->pc);
        if (code->method) {
            enter_frame(walk, code, walk->pc, walk->fp);
            frame_pop(code, &walk->pc, &walk->fp);
            return true;
        }
        pass_entry_frame(walk, code);
    }
    const uint8_t *pc = frozen_next(frozen_chunk(*walk->continuation), &walk->frozen);
    enter_frame(walk, code_at(pc), pc, NULL);
    return true;
}

bool stack_walk_reads_arguments(const Method *method)
{
    const Symbol *holder = method->holder->name;
    if (method->name == SYMBOL("runWith"))
        return holder == SYMBOL("java/lang/Thread") || holder == SYMBOL("java/lang/ScopedValue$Carrier");
    return method->name == SYMBOL("executePrivileged") && holder == SYMBOL("java/security/AccessController");
}

Ref stack_walk_argument(const StackWalk *walk, unsigned index)
{
    assert(!walk->scope && index < walk->method->argument_count);
    return stack_walk_slot(walk, index, true).ref;
}

Value stack_walk_slot(const StackWalk *walk, uint32_t slot, bool is_ref)
{
    return walk->slots
               ? walk->slots[slot]
               : frozen_slot(frozen_chunk(*walk->continuation), walk->frozen, walk->frame_pc, slot, is_ref);
}

void stack_walk_set_slot(Thread *t, const StackWalk *walk, uint32_t slot, bool is_ref, Value value)
{
    if (walk->slots)
        ((Value *)walk->slots)[slot] = value;
    else
        frozen_set_slot(t, frozen_chunk(*walk->continuation), walk->frozen, walk->frame_pc, slot, is_ref,
                        value);
}

static void visit_frame(Code *code, const uint8_t *pc, Value *fp, GcRootVisitor visit, void *context)
{
    if (code->owner)
        visit(&code->owner, context);
    if (code->constants)
        visit(&code->constants, context);
    for (LiveWalk live = live_refs_at(code, pc); live_walk_next(&live);)
        if (fp[live.slot].ref)
            visit(&fp[live.slot].ref, context);
}

void stack_visit_roots(Thread *thread, GcRootVisitor visit, void *context)
{
    Value *fp = thread->java_stack.fp;
    for (const uint8_t *pc = thread->pc; pc;) {
        Code *code = code_at(pc);
        if (code->method)
            visit_frame(code, pc, fp, visit, context);
        frame_pop(code, &pc, &fp);
    }
}
