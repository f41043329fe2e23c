#include "vm/tier/rebuild.h"

#include <assert.h>
#include <string.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/object.h"
#include "vm/code/op.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"

static Value fetch(const StateValue *value, const Value *fp, Handle const *objects)
{
    switch (value->source) {
    case SOURCE_CONSTANT:
        return (Value){value->bits};
    case SOURCE_CONSTANT_REF:
        return (Value){gc_load((RefSlot *)value->bits)};
    case SOURCE_OBJECT:
        return (Value){objects ? *objects[value->bits] : REF_NULL};
    default:
        return fp[value->bits];
    }
}

/* False with an exception pending. */
static bool build_objects(Thread *t, const ExitState *first, Handle *objects)
{
    static const BasicType types[] = {
        [WIDTH_I8] = TYPE_BYTE, [WIDTH_U16] = TYPE_CHAR, [WIDTH_I16] = TYPE_SHORT,
        [WIDTH_I32] = TYPE_INT, [WIDTH_I64] = TYPE_LONG, [WIDTH_REF] = TYPE_REF};
    const ExitState *state = first;
    for (; !state->code; state = state->caller) {
        assert(state->object < MAX_REPLACED_OBJECTS);
        objects[state->object] = handle_new(t, object_new(t, class_from_id(state->site)));
        if (!*objects[state->object])
            return false;
    }
    for (const ExitState *record = first; record != state; record = record->caller)
        for (const StateValue *field = record->values; field < record->values + record->count; field++)
            object_set(t, *objects[record->object], field->to, types[field->width],
                       fetch(field, t->java_stack.fp, objects));
    return true;
}

/* Writes the frames of `state` and its callers, outermost first, and returns the slot at which its own
 * starts. */
static uint32_t write_frames(const ExitState *state, const Value *fp, Handle const *objects, Value *frames)
{
    uint32_t start = 0;
    const ExitState *caller = state->caller;
    if (caller) {
        start = write_frames(caller, fp, objects, frames) + caller->code->frame_slots;
        frames[start - 1].bits =
            (uintptr_t)(caller->code->instructions + caller->code->sites[caller->site + 1].offset);
    }
    /* After an exception, the site's map may name slots that no handler needs. */
    memset(frames + start, 0, state->code->frame_slots * sizeof(Value));
    for (const StateValue *value = state->values; value < state->values + state->count; value++)
        frames[start + value->to] = fetch(value, fp, objects);
    return start;
}

void exit_rebuild_frames(Thread *t, const ExitState *state)
{
    HANDLE_SCOPE(t);
    Handle objects[MAX_REPLACED_OBJECTS];
    /* Once there is an exception, only a debugger could miss them: see vm/optimize/improve/escape.c. */
    bool has_objects = (!t->exception || passes.debuggable) && build_objects(t, state, objects);
    while (!state->code)
        state = state->caller;
    Value frames[MAX_UNCHECKED_FRAME_SLOTS];
    uint32_t start = write_frames(state, t->java_stack.fp, has_objects ? objects : NULL, frames);
    assert(t->java_stack.fp + start + state->code->frame_slots <=
           t->java_stack.limit + JAVA_STACK_SLACK_SLOTS + JAVA_STACK_RESERVE_SLOTS / 2);
    memcpy(t->java_stack.fp, frames, (start + state->code->frame_slots) * sizeof(Value));
    t->java_stack.fp += start;
    t->pc = state->code->instructions + state->code->sites[state->site].offset;
    if (unlikely(passes.debuggable))
        debug_frames_rebuilt(t);
}
