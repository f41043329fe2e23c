#include "runtime/stack_walk.h"

#include <assert.h>

#include "runtime/code.h"
#include "runtime/upcalls.h"

StackWalk stack_walk_begin(const Thread *thread)
{
    return (StackWalk){.pc = thread->pc, .fp = thread->java_stack.fp};
}

bool stack_walk_next(StackWalk *walk)
{
    if (walk->scope && walk->scope->caller) {
        walk->bci = walk->scope->caller_bci;
        walk->scope = walk->scope->caller;
        walk->method = walk->scope->method;
        return true;
    }
    while (walk->pc) {
        const Code *code = code_at(walk->pc);
        if (!code->method) {
            frame_pop(code, &walk->pc, &walk->fp);
            continue;
        }
        const Site *site = code_site_at(code, walk->pc);
        walk->scope = code->scopes ? code->scopes[site - code->sites] : NULL;
        walk->method = walk->scope ? walk->scope->method : code->method;
        walk->bci = site->bci;
        walk->slots = walk->fp;
        frame_pop(code, &walk->pc, &walk->fp);
        return true;
    }
    return false;
}

Value stack_walk_argument(const StackWalk *walk, unsigned index)
{
    assert(!walk->scope && index < walk->method->argument_count);
    return walk->slots[index];
}

static void visit_frame(Code *code, const uint8_t *pc, Value *fp, GcRootVisitor visit, void *context)
{
    if (code->owner)
        visit(&code->owner, context);
    if (code->constants)
        visit(&code->constants, context);
    const Liveness *liveness = engine_liveness(code);
    uint32_t offset = (uint32_t)(pc - code->instructions);
    uint32_t site = code_first_site(code, offset);
    bool at_start = site < code->site_count && code->sites[site].offset == offset;
    const uint64_t *refs = at_start ? liveness_row(liveness, site, LIVE_REFS)
                                    : liveness_row(liveness, site - 1, LIVE_REFS_ACROSS);
    for (size_t word = 0; word < liveness->words; word++)
        for (uint64_t bits = refs[word]; bits; bits &= bits - 1) {
            Ref *root = &fp[word * 64 + (size_t)__builtin_ctzll(bits)].ref;
            if (*root)
                visit(root, context);
        }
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
