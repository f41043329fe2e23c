/* Nothing here recurses, so the depth of a hierarchy does not matter. */
#include "loader/construct/lookup.h"

#include <stdlib.h>

#include "loader/registry/linkage_errors.h"

static Field *visible_field(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Field *field = class_declared_field(class, name, descriptor);
    return field && !(field->flags & FIELD_INJECTED) ? field : NULL;
}

/* An interface's secondary supertypes are itself and its superinterfaces. */
static bool interface_has_field(const Class *interface, const Symbol *name, const Symbol *descriptor)
{
    for (uint32_t i = 0; i < interface->secondary_count; i++)
        if (visible_field(class_from_id(interface->secondaries[i]), name, descriptor))
            return true;
    return false;
}

Field *lookup_field(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    while (class) {
        Field *field = visible_field(class, name, descriptor);
        if (field)
            return field;
        uint32_t i = 0;
        while (i < class->interface_count && !interface_has_field(class->interfaces[i], name, descriptor))
            i++;
        class = i < class->interface_count ? class->interfaces[i] : class->super;
    }
    return NULL;
}

/* The method that the secondary supertype at `position` passes on to its subtypes, if it is an interface. */
static Method *interface_method_at(const Class *class, uint32_t position, const Symbol *name,
                                   const Symbol *descriptor)
{
    const Class *interface = class_from_id(class->secondaries[position]);
    Method *method =
        class_is_interface(interface) ? class_declared_method(interface, name, descriptor) : NULL;
    return method && !(method->access & (ACC_STATIC | ACC_PRIVATE)) ? method : NULL;
}

/* An interface comes before its subinterfaces, so only those after it can hide its method. */
static bool is_maximally_specific(const Class *class, uint32_t position, const Method *method)
{
    for (uint32_t later = position + 1; later < class->secondary_count; later++) {
        const Method *other = interface_method_at(class, later, method->name, method->descriptor);
        if (other && class_is_subtype(other->holder, method->holder))
            return false;
    }
    return true;
}

/* The maximally specific methods of a class's superinterfaces. */
typedef struct {
    Method *concrete, *rival; /* The first two that are not abstract. */
    Method *abstract;         /* The first that is. */
} Candidates;

static Candidates find_candidates(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Candidates found = {0};
    for (uint32_t i = 0; i < class->secondary_count && !found.rival; i++) {
        Method *method = interface_method_at(class, i, name, descriptor);
        if (!method || !is_maximally_specific(class, i, method))
            continue;
        if (!(method->access & ACC_ABSTRACT))
            *(found.concrete ? &found.rival : &found.concrete) = method;
        else if (!found.abstract)
            found.abstract = method;
    }
    return found;
}

Method *lookup_method(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Method *method = class_declared_method(class, name, descriptor);
    if (method || name->text[0] == '<')
        return method;
    for (const Class *super = class->super; super; super = super->super) {
        method = class_declared_method(super, name, descriptor);
        /* An interface has only the public instance methods of Object. */
        if (method &&
            (!class_is_interface(class) || (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
            return method;
    }
    Candidates candidates = find_candidates(class, name, descriptor);
    return candidates.concrete ? candidates.concrete : candidates.abstract;
}

typedef enum {
    SELECTION_FOUND,
    SELECTION_NOT_IMPLEMENTED, /* The receiver is not of the method's interface. */
    SELECTION_NOT_PUBLIC,
    SELECTION_ABSTRACT,
    SELECTION_AMBIGUOUS,
} SelectionOutcome;

typedef struct {
    SelectionOutcome outcome;
    Method *method, *rival; /* Either may be null unless the outcome needs it. */
} Selection;

static Selection selection_of(Method *method)
{
    return (Selection){method && !(method->access & ACC_ABSTRACT) ? SELECTION_FOUND : SELECTION_ABSTRACT,
                       method};
}

/* The nearest method of a class or its superclasses that could implement `resolved`. */
static Method *instance_method_of_classes(const Class *class, const Method *resolved)
{
    do {
        Method *method = class_declared_method(class, resolved->name, resolved->descriptor);
        if (method && !(method->access & (ACC_STATIC | ACC_PRIVATE)))
            return method;
        class = class->super;
    } while (class);
    return NULL;
}

static Selection select_for_interface(const Class *receiver, const Method *resolved)
{
    if (!class_is_subtype(receiver, resolved->holder))
        return (Selection){SELECTION_NOT_IMPLEMENTED};
    Method *method = instance_method_of_classes(receiver, resolved);
    if (method)
        return method->access & ACC_PUBLIC ? selection_of(method) : (Selection){SELECTION_NOT_PUBLIC, method};
    Candidates candidates = find_candidates(receiver, resolved->name, resolved->descriptor);
    if (candidates.rival)
        return (Selection){SELECTION_AMBIGUOUS, candidates.concrete, candidates.rival};
    return selection_of(candidates.concrete ? candidates.concrete : candidates.abstract);
}

static Selection select_for(const Class *receiver, Method *resolved)
{
    if (resolved->vtable_index != NO_VTABLE_INDEX) {
        /* The test keeps an ill-typed call from reading past the table. */
        if (unlikely((uint32_t)resolved->vtable_index >= receiver->vtable_length))
            return (Selection){SELECTION_NOT_IMPLEMENTED};
        return selection_of(receiver->vtable[resolved->vtable_index]);
    }
    if (class_is_interface(resolved->holder) && !(resolved->access & (ACC_PRIVATE | ACC_STATIC)))
        return select_for_interface(receiver, resolved);
    return selection_of(resolved);
}

Method *select_method_quietly(const Class *receiver, Method *resolved)
{
    Selection selection = select_for(receiver, resolved);
    return selection.outcome == SELECTION_FOUND ? selection.method : NULL;
}

static void throw_abstract(Thread *t, const Class *receiver, const Method *resolved, const Method *selected)
{
    AUTO_FREE char *name = method_external_name_of(NULL, resolved->name, resolved->descriptor);
    Buffer message = {0};
    buffer_printf(
        &message,
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' "
        "of %s %s.",
        class_external_name(receiver), resolved->access & ACC_ABSTRACT ? "abstract " : "", name,
        describe_kind(resolved->holder), class_external_name(resolved->holder));
    if (selected && selected != resolved) {
        AUTO_FREE char *selected_name = method_external_name(selected);
        buffer_printf(&message, " Selected method is 'abstract %s'.", selected_name);
    }
    throw_new(t, "java/lang/AbstractMethodError", "%s", message.bytes);
    free(message.bytes);
}

Method *select_method(Thread *t, Class *receiver, Method *resolved)
{
    Selection selection = select_for(receiver, resolved);
    switch (selection.outcome) {
    case SELECTION_FOUND:
        return selection.method;
    case SELECTION_NOT_IMPLEMENTED:
        throw_new(t, INCOMPATIBLE_CHANGE_ERROR, "Class %s does not implement the requested interface %s",
                  class_external_name(receiver), class_external_name(resolved->holder));
        break;
    case SELECTION_NOT_PUBLIC: {
        AUTO_FREE char *name = method_external_name_of(receiver, resolved->name, resolved->descriptor);
        throw_new(t, ILLEGAL_ACCESS_ERROR, "'%s'", name);
        break;
    }
    case SELECTION_ABSTRACT:
        throw_abstract(t, receiver, resolved, selection.method);
        break;
    case SELECTION_AMBIGUOUS:
        throw_new(t, INCOMPATIBLE_CHANGE_ERROR, "Conflicting default methods: %s.%s %s.%s",
                  selection.method->holder->name->text, resolved->name->text,
                  selection.rival->holder->name->text, resolved->name->text);
        break;
    }
    return NULL;
}
