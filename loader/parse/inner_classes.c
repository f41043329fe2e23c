#include "loader/parse/inner_classes.h"

#include "loader/parse/resolved.h"
#include "runtime/classes/pool.h"

#define VISIBILITY (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)

InnerEntries inner_entries(const Class *class)
{
    const uint8_t *body = class_find_attribute(class, class->attributes, "InnerClasses").bytes;
    return body ? (InnerEntries){body + 2, read_u16(body)} : (InnerEntries){NULL, 0};
}

bool inner_entries_next(InnerEntries *entries, InnerEntry *entry)
{
    if (entries->remaining == 0)
        return false;
    const uint8_t *bytes = entries->next;
    *entry = (InnerEntry){read_u16(bytes), read_u16(bytes + 2), read_u16(bytes + 4), read_u16(bytes + 6)};
    entries->next += 8;
    entries->remaining--;
    return true;
}

bool inner_entry_names(const Class *holder, uint16_t index, const Class *class)
{
    if (index == 0)
        return false;
    if (class->flags & CLASS_HIDDEN)
        return resolve_class_if_done(holder, index) == class;
    return span_equals(pool_text(holder, read_u16(pool_entry(holder, index))), class->name->text,
                       class->name->length);
}

bool inner_entry_of(const Class *class, InnerEntry *entry)
{
    for (InnerEntries entries = inner_entries(class); inner_entries_next(&entries, entry);)
        if (inner_entry_names(class, entry->inner, class))
            return true;
    return false;
}

static uint16_t element_modifiers(const Class *class)
{
    if (class->primitive)
        return PRIMITIVE_MODIFIERS;
    InnerEntry entry;
    uint16_t modifiers = inner_entry_of(class, &entry)
                             ? entry.access & (VISIBILITY | ACC_STATIC | CLASS_KIND_MODIFIERS)
                             : class->access & (ACC_PUBLIC | CLASS_KIND_MODIFIERS);
    /* Old compilers left this flag off interfaces. */
    return modifiers & ACC_INTERFACE ? modifiers | ACC_ABSTRACT : modifiers;
}

uint16_t class_modifiers(const Class *class)
{
    uint16_t modifiers = element_modifiers(class_element(class));
    return class_is_array(class) ? (modifiers & VISIBILITY) | ACC_FINAL | ACC_ABSTRACT : modifiers;
}
