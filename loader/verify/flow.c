/* Where control meets a stack map frame: by falling through, by a jump, and by an exception. A comparison of
 * the locals is repeated only after they have changed. */
#include "loader/verify/type_checker.h"
#include "runtime/stacks/thread.h"

#define HANDLER_BYTES 8

static bool find_instructions(TypeChecker *v)
{
    static const uint8_t fixed_lengths[256] = {
#define X(NAME, name, length, pops, pushes) length,
        BYTECODES(X)
#undef X
    };
    const uint8_t *code = v->body.bytecode;
    uint32_t end = v->body.length;
    VECTOR_RESERVE(&v->positions, end);
    CodePosition *positions = memset(v->positions.items, 0, end * sizeof(CodePosition));
    for (uint32_t bci = 0; bci < end;) {
        uint32_t length = fixed_lengths[code[bci]];
        if (unlikely(length == 0 || bci + length > end)) {
            length = bytecode_length(code, bci, end);
            if (length == 0) {
                v->bci = bci;
                return refuse(v, "Bad instruction");
            }
        }
        positions[bci].length = (uint16_t)length;
        bci += length;
    }
    return true;
}

static bool read_handler(TypeChecker *v, const uint8_t *row)
{
    const CodePosition *positions = v->positions.items;
    CatchRange handler = {.caught = VT_THROWABLE, .end = read_u16(row + 2), .target = read_u16(row + 4)};
    if (!positions[read_u16(row)].length || (handler.end < v->body.length && !positions[handler.end].length))
        return refuse_format(v, "Illegal exception table range %u to %u", read_u16(row), handler.end);
    if (!positions[handler.target].length)
        return refuse_format(v, "Illegal exception table handler_pc %u", handler.target);
    if (read_u16(row + 6) != 0)
        handler.caught = type_of_class(v, read_u16(row + 6));
    if (!is_assignable(v, handler.caught, VT_THROWABLE)) {
        v->bci = handler.target;
        return refuse_assignment(v, "Catch type is not a subclass of Throwable", "stack", 0, handler.caught,
                                 VT_THROWABLE);
    }
    VECTOR_PUSH(&v->handlers, handler);
    return true;
}

bool flow_begin(TypeChecker *v)
{
    v->bci = v->handlers.count = v->active_handlers.count = 0;
    v->falls_through = true;
    if (!find_instructions(v))
        return false;
    for (size_t i = 0; i < v->body.handler_count; i++)
        if (!read_handler(v, v->body.handlers + i * HANDLER_BYTES))
            return false;
    for (size_t i = v->handlers.count; i-- > 0;) {
        CodePosition *start = &v->positions.items[read_u16(v->body.handlers + i * HANDLER_BYTES)];
        v->handlers.items[i].next_with_same_start = start->first_handler;
        start->first_handler = (uint16_t)(i + 1);
    }
    return true;
}

static void expand(TypeChecker *v, uint32_t list)
{
    if (v->expanded_list == list)
        return;
    const LocalList *lists = v->lists.items;
    v->expanded_list = list;
    v->expanded.count = lists[list].length;
    for (uint32_t i = v->expanded.count; i > 0; list = lists[list].previous)
        v->expanded.items[--i] = lists[list].type;
}

void flow_adopt(TypeChecker *v, const StackMapFrame *frame)
{
    expand(v, frame->locals);
    uint32_t count = v->expanded.count;
    if (count < v->locals.count)
        memset(v->locals.items + count, 0, (v->locals.count - count) * sizeof(VerifyType));
    memcpy(v->locals.items, v->expanded.items, count * sizeof(VerifyType));
    v->locals.count = count;
    for (uint32_t i = 0; i < frame->depth; i++)
        v->stack.items[i] = v->frame_stacks.items[frame->stack_start + i];
    v->stack.count = frame->depth;
    v->this_uninitialized = v->lists.items[frame->locals].has_uninitialized_this;
    flow_locals_changed(v);
    v->matched_list = frame->locals;
}

/* A way into the frame at `target`, with the current locals and this stack. */
typedef struct {
    const char *kind;
    uint32_t target;
    const VerifyType *stack;
    uint32_t depth;
} Edge;

static COLD char *describe_edge(const Edge *edge)
{
    return xasprintf("Inconsistent stackmap frames at %s %u", edge->kind, edge->target);
}

static COLD bool refuse_edge(TypeChecker *v, const Edge *edge, const char *reason)
{
    AUTO_FREE char *cause = describe_edge(edge);
    return refuse(v, "%s: %s", cause, reason);
}

static bool match_types(TypeChecker *v, const Edge *edge, const char *place, const VerifyType *actual,
                        const VerifyType *wanted, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!is_assignable(v, actual[i], wanted[i])) {
            AUTO_FREE char *cause = describe_edge(edge);
            return refuse_assignment(v, cause, place, i, actual[i], wanted[i]);
        }
    }
    return true;
}

static bool match_frame(TypeChecker *v, const Edge *edge)
{
    uint32_t number = v->positions.items[edge->target].frame;
    if (number == 0)
        return refuse(v, "Expecting a stackmap frame at %s %u", edge->kind, edge->target);
    const StackMapFrame *frame = &v->frames.items[number - 1];
    if (frame->depth != edge->depth)
        return refuse_edge(v, edge, "the stack sizes differ");
    if (v->matched_list != frame->locals) {
        expand(v, frame->locals);
        if (!match_types(v, edge, "locals", v->locals.items, v->expanded.items, v->expanded.count))
            return false;
        v->matched_list = frame->locals;
    }
    if (edge->depth > 0 &&
        !match_types(v, edge, "stack", edge->stack, v->frame_stacks.items + frame->stack_start, edge->depth))
        return false;
    return !v->this_uninitialized || v->lists.items[frame->locals].has_uninitialized_this ||
           refuse_edge(v, edge, "`this` may not be initialized");
}

static bool check_handler(TypeChecker *v, const CatchRange *handler)
{
    return match_frame(v, &(Edge){"exception handler", handler->target, &handler->caught, 1});
}

bool flow_check_handlers(TypeChecker *v)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < v->active_handlers.count; i++) {
        const CatchRange *handler = &v->handlers.items[v->active_handlers.items[i]];
        if (handler->end <= v->bci)
            continue;
        if (!check_handler(v, handler))
            return false;
        v->active_handlers.items[kept++] = v->active_handlers.items[i];
    }
    v->active_handlers.count = kept;
    v->handlers_stale = false;
    return true;
}

bool flow_enter_slow(TypeChecker *v)
{
    CodePosition position = v->positions.items[v->bci];
    if (position.frame) {
        if (v->falls_through && !match_frame(v, &(Edge){"offset", v->bci, v->stack.items, v->stack.count}))
            return false;
        flow_adopt(v, &v->frames.items[position.frame - 1]);
    } else if (!v->falls_through) {
        return refuse(v, "Expecting a stack map frame");
    }
    v->falls_through = true;
    if (v->handlers_stale && !flow_check_handlers(v))
        return false;
    for (uint32_t number = position.first_handler; number;) {
        const CatchRange *handler = &v->handlers.items[number - 1];
        if (!check_handler(v, handler))
            return false;
        VECTOR_PUSH(&v->active_handlers, (uint16_t)(number - 1));
        number = handler->next_with_same_start;
    }
    return true;
}

bool flow_check_jump(TypeChecker *v, int64_t target)
{
    if (target < 0 || target >= v->body.length)
        return refuse(v, "Branch target %lld is outside the code", (long long)target);
    return match_frame(v, &(Edge){"branch target", (uint32_t)target, v->stack.items, v->stack.count});
}
