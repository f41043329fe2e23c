#include "vm/debug/frame.h"

#include <string.h>

#include "runtime/objects/object.h"
#include "vm/code/optimized.h"

/* The part of the site's exit state that is about the walk's method, or null. */
static const ExitState *find_state(const StackWalk *walk)
{
    const Code *code = code_at(walk->frame_pc);
    const Site *site = code_site_at(code, walk->frame_pc);
    const ExitState *state = site->link ? exit_state_of(code, site) : NULL;
    int above = 0;
    for (const ExitState *counted = state; counted; counted = counted->caller)
        above++;
    for (const Scope *scope = walk->scope; scope; scope = scope->caller)
        above--;
    for (; state && above > 0; above--)
        state = state->caller;
    return state && above == 0 && state->code && state->code->method == walk->method ? state : NULL;
}

jvmtiError source_frame_find(Subject *subject, jint depth, SourceFrame *frame)
{
    StackWalk *walk = &frame->walk;
    JVMTI_CHECK(subject_find_frame(subject, depth, walk));
    frame->height = subject_frame_count(subject) - (uint32_t)depth;
    frame->state = walk->scope ? find_state(walk) : NULL;
    JVMTI_REQUIRE(!(walk->method->access & ACC_NATIVE) && (frame->state || !walk->scope), OPAQUE_FRAME);
    frame->code = frame->state ? (Code *)frame->state->code : code_at(walk->frame_pc);
    return JVMTI_ERROR_NONE;
}

uint32_t frame_height(const Thread *t)
{
    uint32_t height = 0;
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);)
        height++;
    return height;
}

BasicType descriptor_kind(const char *descriptor)
{
    BasicType type = descriptor_type(descriptor);
    return type_size_shift(type) < type_size_shift(TYPE_INT) ? TYPE_INT : type;
}

static bool has_supertype_named(const Class *class, const char *name, size_t length)
{
    if (class->name->length == length && memcmp(class->name->text, name, length) == 0)
        return true;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (has_supertype_named(class->interfaces[i], name, length))
            return true;
    return class->super && has_supertype_named(class->super, name, length);
}

static bool class_fits(const Class *class, const char *descriptor)
{
    if (*descriptor == '[')
        return class_is_array(class) && class_fits(class->component, descriptor + 1);
    if (*descriptor != TYPE_REF || class->primitive)
        return class->primitive == *descriptor;
    return has_supertype_named(class, descriptor + 1, strcspn(descriptor + 1, ";"));
}

bool object_fits(Ref object, const char *descriptor)
{
    return !object || class_fits(object_class(object), descriptor);
}
