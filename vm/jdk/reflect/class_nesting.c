/* java.lang.Class: inner and enclosing classes, the modifiers that they give, nests and sealed classes. */
#include <stdlib.h>

#include "loader/link/member_access.h"
#include "loader/link/resolve.h"
#include "loader/parse/inner_classes.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/release.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define CLASS "java/lang/Class"

/* The class-file versions that brought these attributes. In earlier files they mean nothing. */
enum {
    ENCLOSING_METHOD_VERSION = 49,
    NEST_VERSION = 55,
    SEALED_VERSION = 61,
};

typedef VECTOR(Class *) ClassList;

static const uint8_t *attribute_since(const Class *class, const char *name, uint16_t major_version)
{
    return class->major_version < major_version ? NULL
                                                : class_find_attribute(class, class->attributes, name).bytes;
}

/* Turns the list into a builtin's result, unless filling it threw, and frees it. */
static bool return_list(Thread *t, Value *result, ClassList *list)
{
    Ref array = t->exception ? REF_NULL : reflect_mirrors(t, list->items, list->count);
    free((void *)list->items);
    return reflect_return(t, result, array);
}

BUILTIN(get_modifiers)
{
    Class *class = mirror_class(args[0].ref);
    uint32_t known = atomic_load_explicit(&class->modifiers, memory_order_relaxed);
    if (!known) {
        known = class_modifiers(class) + 1U;
        atomic_store_explicit(&class->modifiers, known, memory_order_relaxed);
    }
    result->i = (int32_t)known - 1;
    return true;
}

BUILTIN(get_class_access_flags)
{
    if (!args[0].ref)
        return throw_null_pointer(t);
    const Class *class = mirror_class(args[0].ref);
    if (class->primitive)
        result->i = PRIMITIVE_MODIFIERS;
    else
        result->i =
            class_is_array(class) ? 0 : class->access & (ACC_PUBLIC | ACC_SUPER | CLASS_KIND_MODIFIERS);
    return true;
}

/* The minor version is in the upper half. An array has its element's, and a primitive the newest. */
BUILTIN(get_class_file_version)
{
    const Class *class = class_newest(class_element(mirror_class(args[0].ref)));
    result->i = (int32_t)(class->primitive ? release.class_version
                                           : (uint32_t) class->minor_version << 16 | class->major_version);
    return true;
}

BUILTIN(get_simple_binary_name)
{
    const Class *class = reflect_newest(t, mirror_class(args[0].ref));
    InnerEntry entry;
    bool named = inner_entry_of(class, &entry) && entry.simple_name;
    return reflect_return(t, result,
                          named ? reflect_intern(t, pool_symbol(class, entry.simple_name)) : REF_NULL);
}

/* Checks that `outer` lists `inner` as its member, or as a class that is no member. */
static bool check_outer_agrees(Thread *t, Class *outer, const Class *inner, bool member)
{
    InnerEntry entry;
    for (InnerEntries entries = inner_entries(outer); inner_entries_next(&entries, &entry);) {
        bool same_kind = member ? inner_entry_names(outer, entry.outer, outer) : entry.outer == 0;
        if (!same_kind || !inner_entry_names(outer, entry.inner, inner))
            continue;
        const Class *listed = resolve_class(t, outer, entry.inner);
        if (!listed || listed == inner)
            return listed != NULL;
    }
    return throw_new(t, "java/lang/IncompatibleClassChangeError",
                     "%s and %s disagree on InnerClasses attribute", class_external_name(outer),
                     class_external_name(inner));
}

static const uint8_t *enclosing_method_attribute(const Class *class)
{
    return attribute_since(class, "EnclosingMethod", ENCLOSING_METHOD_VERSION);
}

BUILTIN(get_declaring_class)
{
    Class *class = reflect_newest(t, mirror_class(args[0].ref));
    InnerEntry entry;
    if (!inner_entry_of(class, &entry))
        return reflect_return(t, result, REF_NULL);
    bool member = entry.outer != 0;
    const uint8_t *enclosing = enclosing_method_attribute(class);
    if (!member && !enclosing)
        return reflect_return(t, result, REF_NULL);
    Class *outer = resolve_class(t, class, member ? entry.outer : read_u16(enclosing));
    return outer && check_outer_agrees(t, reflect_newest(t, outer), class_original(class), member) &&
           reflect_return(t, result, member ? outer->mirror : REF_NULL);
}

BUILTIN(get_declared_classes)
{
    Class *class = reflect_newest(t, mirror_class(args[0].ref));
    ClassList members = {0};
    InnerEntry entry;
    for (InnerEntries entries = inner_entries(class); inner_entries_next(&entries, &entry);) {
        if (!entry.inner || !inner_entry_names(class, entry.outer, class))
            continue;
        Class *member = resolve_class(t, class, entry.inner);
        if (!member)
            break;
        VECTOR_PUSH(&members, member);
    }
    return return_list(t, result, &members);
}

/* Returns {class, name, descriptor}; the last two are null for a class that an initialiser encloses. */
BUILTIN(get_enclosing_method)
{
    Class *class = reflect_newest(t, mirror_class(args[0].ref));
    const uint8_t *body = enclosing_method_attribute(class);
    if (!body)
        return reflect_return(t, result, REF_NULL);
    Handle info = handle_new(t, reflect_new_array(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), 3));
    if (!*info || !reflect_store_element(t, info, 0, reflect_mirror(resolve_class(t, class, read_u16(body)))))
        return false;
    uint16_t method_index = read_u16(body + 2);
    if (method_index) {
        const uint8_t *name_and_type = pool_entry(class, method_index);
        if (!reflect_store_element(t, info, 1, reflect_pool_string(t, class, read_u16(name_and_type))) ||
            !reflect_store_element(t, info, 2, reflect_pool_string(t, class, read_u16(name_and_type + 2))))
            return false;
    }
    return reflect_return(t, result, *info);
}

BUILTIN(get_nest_host)
{
    return reflect_return(t, result, reflect_mirror(class_nest_host(t, mirror_class(args[0].ref))));
}

BUILTIN(are_nest_mates)
{
    const Class *first = class_nest_host(t, mirror_class(args[0].ref));
    const Class *second = first ? class_nest_host(t, mirror_class(args[1].ref)) : NULL;
    result->i = first == second;
    return second != NULL;
}

/* Appends the classes of `table`, a count and as many Class entries, leaving out those that do not resolve
 * and, with `nest_only`, those whose nest host is not `holder`. Stops at a VirtualMachineError. */
static void append_resolvable(Thread *t, ClassList *list, Class *holder, const uint8_t *table, bool nest_only)
{
    for (size_t i = 0; i < read_u16(table) && !t->exception; i++) {
        Class *class = resolve_class(t, holder, read_u16(table + 2 + 2 * i));
        if (!class && !exception_is(t, "java/lang/VirtualMachineError"))
            exception_take(t);
        if (class && !class_is_array(class) && (!nest_only || class_nest_host(t, class) == holder))
            VECTOR_PUSH(list, class);
    }
}

BUILTIN(get_nest_members)
{
    Class *host = class_nest_host(t, mirror_class(args[0].ref));
    if (!host)
        return false;
    ClassList members = {0};
    VECTOR_PUSH(&members, host);
    const uint8_t *table = attribute_since(host, "NestMembers", NEST_VERSION);
    if (table)
        append_resolvable(t, &members, host, table, true);
    return return_list(t, result, &members);
}

BUILTIN(get_permitted_subclasses)
{
    Class *class = reflect_newest(t, mirror_class(args[0].ref));
    const uint8_t *table = attribute_since(class, "PermittedSubclasses", SEALED_VERSION);
    if (!table)
        return reflect_return(t, result, REF_NULL);
    ClassList subclasses = {0};
    append_resolvable(t, &subclasses, class, table, false);
    return return_list(t, result, &subclasses);
}

const BuiltinEntry class_nesting_builtins[] = {
    {CLASS, "getModifiers", NULL, get_modifiers},
    {CLASS, "getClassAccessFlagsRaw0", NULL, get_class_access_flags},
    {CLASS, "getClassFileVersion0", NULL, get_class_file_version},
    {CLASS, "getSimpleBinaryName0", NULL, get_simple_binary_name},
    {CLASS, "getDeclaringClass0", NULL, get_declaring_class},
    {CLASS, "getDeclaredClasses0", NULL, get_declared_classes},
    {CLASS, "getEnclosingMethod0", NULL, get_enclosing_method},
    {CLASS, "getNestHost0", NULL, get_nest_host},
    {CLASS, "getNestMembers0", NULL, get_nest_members},
    {CLASS, "getPermittedSubclasses0", NULL, get_permitted_subclasses},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", NULL, get_class_access_flags},
    {"jdk/internal/reflect/Reflection", "areNestMates", NULL, are_nest_mates},
    {NULL},
};
