/* The classes and members of the library that the engine must treat specially. */
#include <string.h>

#include "loader/load/array_classes.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/known.h"
#include "runtime/upcalls.h"
#include "vm/code/library_offsets.h"
#include "vm/code/upcalls.h"

LibraryOffsets library_offsets;

bool library_prepare_offsets(Thread *t)
{
    if (!library_offsets.boolean_array) {
        Class *booleans = class_array_of(t, class_primitive(TYPE_BOOLEAN));
        Class *objects = booleans ? class_array_of(t, booleans->super) : NULL;
        if (!objects)
            return false;
        library_offsets.object_array = class_id(objects);
        library_offsets.boolean_array = class_id(booleans);
    }
    if (!library_offsets.referent && KNOWN_LOADED_CLASS("java/lang/ref/Reference"))
        library_offsets.referent = KNOWN_OFFSET("java/lang/ref/Reference", "referent");
    return true;
}

static bool span_starts_with(Span span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.bytes, prefix, strlen(prefix)) == 0;
}

bool library_takes_appendix(const Class *holder, uint32_t index)
{
    Span name = pool_text(holder, read_u16(pool_entry(holder, read_u16(pool_entry(holder, index)))));
    if (!span_starts_with(name, "java/lang/invoke/"))
        return false;
    const Symbol *method = pool_member(holder, index).name;
    return method == SYMBOL("invoke") || method == SYMBOL("invokeExact") ||
           span_starts_with(name, "java/lang/invoke/VarHandle");
}

void library_prepare_linkers(void)
{
    if (KNOWN_LOADED_CLASS("java/lang/invoke/LambdaForm")) {
        library_offsets.handle_form = KNOWN_OFFSET("java/lang/invoke/MethodHandle", "form");
        library_offsets.form_entry = KNOWN_OFFSET("java/lang/invoke/LambdaForm", "vmentry");
    }
    library_offsets.member_target = KNOWN_OFFSET("java/lang/invoke/MemberName", "vmTarget");
}

bool library_is_referent(const Field *field)
{
    return field->name == SYMBOL("referent") &&
           field->holder == KNOWN_LOADED_CLASS("java/lang/ref/Reference");
}

/* System.setOut and its kin write final fields, and CallSite.target is final only in name. */
bool library_rewrites_finals(const Class *class)
{
    return class == KNOWN_LOADED_CLASS("java/lang/System") ||
           class == KNOWN_LOADED_CLASS("java/lang/invoke/CallSite");
}

/* Reflection may write an ordinary final field. The JDK treats these as beyond its reach. */
bool library_trusts_finals(const Class *class)
{
    static const char *const prefixes[] = {"java/lang/invoke/",     "sun/invoke/",
                                           "jdk/internal/misc/",    "jdk/internal/foreign/",
                                           "jdk/internal/reflect/", "java/util/concurrent/atomic/Atomic"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (class->flags & CLASS_TRUSTED && strncmp(class->name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return class == KNOWN_LOADED_CLASS("java/lang/String");
}

bool library_is_raw_accessor(const Method *method)
{
    static const char *const verbs[] = {"copy", "setMemory"};
    if (strcmp(method->holder->name->text, "jdk/internal/misc/Unsafe") != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (text_after(method->name->text, verbs[i]))
            return true;
    return false;
}
