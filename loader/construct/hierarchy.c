/* Among the secondary supertypes of a class or interface, every type comes after its own supertypes, in the
 * order in which a depth-first walk finishes them. Method selection and initialisation rely on that. */
#include "loader/construct/hierarchy.h"

#include <assert.h>
#include <string.h>

#include "loader/parse/pair_set.h"
#include "runtime/upcalls.h"

/* `parent` is null for Object and the primitives. */
static void build_display(Class *class, const Class *parent, bool may_be_primary)
{
    unsigned depth = 0;
    if (parent) {
        memcpy(class->display, parent->display, sizeof(class->display));
        depth = parent->display_index + 1U;
    }
    class->display_index = may_be_primary && depth < CLASS_DISPLAY_SIZE ? (uint8_t)depth : CLASS_DISPLAY_SIZE;
    if (class->display_index < CLASS_DISPLAY_SIZE)
        class->display[depth] = class_id(class);
}

static void add_secondary(Class *class, uint32_t *secondaries, uint32_t id)
{
    secondaries[class->secondary_count++] = id;
    class->secondary_filter |= class_filter_bit(id);
}

static void finish_secondaries(Class *class, uint32_t *secondaries)
{
    if (class->display_index == CLASS_DISPLAY_SIZE)
        add_secondary(class, secondaries, class_id(class));
    class->secondaries = secondaries;
}

static void merge_secondaries(Class *class)
{
    size_t most = class->super->secondary_count + 1;
    for (uint32_t i = 0; i < class->interface_count; i++)
        most += class->interfaces[i]->secondary_count;
    uint32_t *secondaries = xmalloc(most * sizeof(uint32_t));
    PairSet seen;
    pair_set_init(&seen, most);
    for (uint32_t i = 0; i <= class->interface_count; i++) {
        const Class *direct = i == 0 ? class->super : class->interfaces[i - 1];
        assert(i == 0 || direct->secondaries[direct->secondary_count - 1] == class_id(direct));
        for (uint32_t j = 0; j < direct->secondary_count; j++)
            if (pair_set_add(&seen, class_from_id(direct->secondaries[j]), NULL))
                add_secondary(class, secondaries, direct->secondaries[j]);
    }
    pair_set_free(&seen);
    finish_secondaries(class, xrealloc(secondaries, (class->secondary_count + (size_t)1) * sizeof(uint32_t)));
}

void hierarchy_build(Class *class)
{
    const Class *super = class->super;
    build_display(class, super, !class_is_interface(class));
    if (!super)
        return;
    if (class->interface_count > 0 || class->display_index == CLASS_DISPLAY_SIZE) {
        merge_secondaries(class);
    } else {
        class->secondaries = super->secondaries;
        class->secondary_count = super->secondary_count;
        class->secondary_filter = super->secondary_filter;
    }
}

void hierarchy_build_array(Class *class, const Class *parent, const uint32_t *supertypes, uint32_t count)
{
    build_display(class, parent, class->component->display_index < CLASS_DISPLAY_SIZE);
    uint32_t *secondaries = xmalloc((count + (size_t)1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        if (class_from_id(supertypes[i])->display_index == CLASS_DISPLAY_SIZE)
            add_secondary(class, secondaries, supertypes[i]);
    finish_secondaries(class, secondaries);
}

static bool is_virtual(const Method *method)
{
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && method->name != SYMBOL("<init>");
}

static bool is_visible_everywhere(const Method *method)
{
    return method->access & (ACC_PUBLIC | ACC_PROTECTED);
}

/* A slot is open, so that a class of any package may fill it, once a public or protected method has held it
 * (JVMS 5.4.5). A package-private method takes over open slots, but never counts one as its own: calls that
 * resolve to it must not reach methods of other packages. So the occupant tells whether a slot is open. */
static bool slot_is_open(const Method *occupant, uint32_t slot)
{
    return is_visible_everywhere(occupant) || occupant->vtable_index != (int32_t)slot;
}

Method *vtable_build(Class *class)
{
    if (class_is_interface(class))
        return NULL;
    uint32_t length = class->super ? class->super->vtable_length : 0;
    for (uint32_t slot = 0; slot < length; slot++) {
        Method *inherited = class->vtable[slot] = class->super->vtable[slot];
        Method *own = class_declared_method(class, inherited->name, inherited->descriptor);
        if (!own || !is_virtual(own))
            continue;
        bool open = slot_is_open(inherited, slot);
        if (!open && inherited->holder->package != class->package)
            continue;
        if (inherited->access & ACC_FINAL)
            return inherited;
        class->vtable[slot] = own;
        if (is_visible_everywhere(own) || !open)
            own->vtable_index = (int32_t)slot;
    }
    for (uint32_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->vtable_index == NO_VTABLE_INDEX && is_virtual(method)) {
            method->vtable_index = (int32_t)length;
            class->vtable[length++] = method;
        }
    }
    class->vtable_length = length;
    return NULL;
}

void vtable_announce(Thread *t, const Class *class)
{
    /* While another thread is still dropping code, a method that is marked may yet be relied on. */
    static _Atomic unsigned in_progress;
    if (class_is_interface(class) || !class->super)
        return;
    for (uint32_t slot = 0; slot < class->super->vtable_length; slot++) {
        Method *inherited = class->super->vtable[slot];
        if (class->vtable[slot] == inherited || (inherited->overridden && in_progress == 0))
            continue;
        in_progress++;
        inherited->overridden = true;
        engine_method_overridden(t, inherited);
        in_progress--;
    }
}
