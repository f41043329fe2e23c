/* jdk.internal.reflect.ConstantPool. Its `constantPoolOop` is the class's mirror, and its natives take
 * (this, constantPoolOop, index). */
#include "loader/construct/lookup.h"
#include "loader/link/resolve.h"
#include "loader/load/by_name.h"
#include "loader/parse/resolved.h"
#include "loader/redefine/annotation_pool.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "vm/jdk/reflect/member.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define CONSTANT_POOL "jdk/internal/reflect/ConstantPool"

#define ANY_TAG UINT32_MAX
enum {
    METHOD_TAGS = 1U << POOL_METHODREF | 1U << POOL_INTERFACE_METHODREF,
    MEMBER_TAGS = METHOD_TAGS | 1U << POOL_FIELDREF,
};

typedef struct {
    Class *class;
    uint32_t index;
} AskedEntry;

static bool read_entry(Thread *t, const Value *args, uint32_t tags, AskedEntry *entry)
{
    *entry = (AskedEntry){mirror_class(args[1].ref), (uint32_t)args[2].i};
    return reflect_check_pool_entry(t, entry->class, args[2].i, tags);
}

/* One of the two indexes that a member reference or a NameAndType holds. */
static uint16_t entry_operand(AskedEntry entry, size_t position)
{
    return read_u16(pool_entry(entry.class, entry.index) + 2 * position);
}

BUILTIN(get_constant_pool)
{
    if (!mirror_class(args[0].ref)->pool)
        return reflect_return(t, result, REF_NULL);
    Ref pool = reflect_new_object(t, KNOWN_CLASS(t, CONSTANT_POOL));
    if (pool)
        object_set_ref(t, pool, KNOWN_OFFSET(CONSTANT_POOL, "constantPoolOop"), args[0].ref);
    return reflect_return(t, result, pool);
}

BUILTIN(get_size)
{
    result->i = (int32_t)mirror_class(args[1].ref)->pool->count;
    return true;
}

BUILTIN(get_tag)
{
    AskedEntry entry;
    if (!read_entry(t, args, ANY_TAG, &entry))
        return false;
    result->i = (int32_t)pool_tag(entry.class, entry.index);
    return true;
}

/* Without `load`, a class that is not loaded yet is null and nothing is thrown. */
static Class *class_at(Thread *t, Class *class, uint32_t index, bool load)
{
    if (load)
        return resolve_class(t, class, index);
    Class *resolved = resolve_class_if_done(class, index);
    return resolved ? resolved : loader_find_loaded(class->loader, pool_class_name(class, index));
}

static bool return_class(Thread *t, const Value *args, bool load, Value *result)
{
    AskedEntry entry;
    return read_entry(t, args, 1U << POOL_CLASS, &entry) &&
           reflect_return(t, result, reflect_mirror(class_at(t, entry.class, entry.index, load)));
}

static bool return_member(Thread *t, const Value *args, uint32_t tags, bool load, Value *result)
{
    AskedEntry entry;
    if (!read_entry(t, args, tags, &entry))
        return false;
    PoolMember member = pool_member(entry.class, entry.index);
    const Class *owner = class_at(t, entry.class, member.owner, load);
    if (!owner)
        return reflect_return(t, result, REF_NULL);
    if (tags == METHOD_TAGS) {
        Method *method = lookup_method(owner, member.name, member.descriptor);
        return method
                   ? reflect_return(t, result, reflect_new_executable(t, method))
                   : throw_new(t, "java/lang/RuntimeException", "Unable to look up method in target class");
    }
    Field *field = lookup_field(owner, member.name, member.descriptor);
    return field ? reflect_return(t, result, reflect_new_field(t, field))
                 : throw_new(t, "java/lang/RuntimeException", "Unable to look up field in target class");
}

BUILTIN(get_class)
{
    return return_class(t, args, true, result);
}

BUILTIN(get_class_if_loaded)
{
    return return_class(t, args, false, result);
}

BUILTIN(get_method)
{
    return return_member(t, args, METHOD_TAGS, true, result);
}

BUILTIN(get_method_if_loaded)
{
    return return_member(t, args, METHOD_TAGS, false, result);
}

BUILTIN(get_field)
{
    return return_member(t, args, 1U << POOL_FIELDREF, true, result);
}

BUILTIN(get_field_if_loaded)
{
    return return_member(t, args, 1U << POOL_FIELDREF, false, result);
}

BUILTIN(get_class_index)
{
    AskedEntry entry;
    if (!read_entry(t, args, MEMBER_TAGS, &entry))
        return false;
    result->i = entry_operand(entry, 0);
    return true;
}

BUILTIN(get_name_and_type_index)
{
    AskedEntry entry;
    if (!read_entry(t, args, MEMBER_TAGS | 1U << POOL_INVOKE_DYNAMIC, &entry))
        return false;
    result->i = entry_operand(entry, 1);
    return true;
}

static bool return_names(Thread *t, const char *const *names, int32_t count, Value *result)
{
    return reflect_return(t, result, string_array_new(t, names, count));
}

BUILTIN(get_member_info)
{
    AskedEntry entry;
    if (!read_entry(t, args, MEMBER_TAGS, &entry))
        return false;
    PoolMember member = pool_member(entry.class, entry.index);
    const char *names[] = {pool_class_name(entry.class, member.owner)->text, member.name->text,
                           member.descriptor->text};
    return return_names(t, names, COUNT_OF(names), result);
}

BUILTIN(get_name_and_type_info)
{
    AskedEntry entry;
    if (!read_entry(t, args, 1U << POOL_NAME_AND_TYPE, &entry))
        return false;
    const char *names[] = {pool_symbol(entry.class, entry_operand(entry, 0))->text,
                           pool_symbol(entry.class, entry_operand(entry, 1))->text};
    return return_names(t, names, COUNT_OF(names), result);
}

/* A number or a text, from its tag on. Annotations use these, so a redefined class may have more of them. */
static const uint8_t *read_plain_entry(Thread *t, const Value *args, PoolTag tag)
{
    const uint8_t *added = annotation_pool_added_entry(mirror_class(args[1].ref), (uint32_t)args[2].i).bytes;
    if (added && *added == tag)
        return added;
    AskedEntry entry;
    return read_entry(t, args, 1U << tag, &entry) ? pool_entry(entry.class, entry.index) - 1 : NULL;
}

static bool return_number(Thread *t, const Value *args, PoolTag tag, Value *result)
{
    const uint8_t *entry = read_plain_entry(t, args, tag);
    if (entry)
        *result = pool_number_of(entry);
    return entry != NULL;
}

BUILTIN(get_int)
{
    return return_number(t, args, POOL_INTEGER, result);
}

BUILTIN(get_long)
{
    return return_number(t, args, POOL_LONG, result);
}

BUILTIN(get_float)
{
    return return_number(t, args, POOL_FLOAT, result);
}

BUILTIN(get_double)
{
    return return_number(t, args, POOL_DOUBLE, result);
}

BUILTIN(get_string)
{
    AskedEntry entry;
    if (!read_entry(t, args, 1U << POOL_STRING, &entry))
        return false;
    RefSlot *slot = resolve_string(t, entry.class, entry.index);
    return slot && reflect_return(t, result, gc_load(slot));
}

BUILTIN(get_utf8)
{
    const uint8_t *entry = read_plain_entry(t, args, POOL_UTF8);
    return entry && reflect_return(t, result,
                                   string_from_utf8_length(t, (const char *)entry + 3, read_u16(entry + 1)));
}

const BuiltinEntry constant_pool_builtins[] = {
    {"java/lang/Class", "getConstantPool", NULL, get_constant_pool},
    {CONSTANT_POOL, "getSize0", NULL, get_size},
    {CONSTANT_POOL, "getTagAt0", NULL, get_tag},
    {CONSTANT_POOL, "getClassAt0", NULL, get_class},
    {CONSTANT_POOL, "getClassAtIfLoaded0", NULL, get_class_if_loaded},
    {CONSTANT_POOL, "getMethodAt0", NULL, get_method},
    {CONSTANT_POOL, "getMethodAtIfLoaded0", NULL, get_method_if_loaded},
    {CONSTANT_POOL, "getFieldAt0", NULL, get_field},
    {CONSTANT_POOL, "getFieldAtIfLoaded0", NULL, get_field_if_loaded},
    {CONSTANT_POOL, "getClassRefIndexAt0", NULL, get_class_index},
    {CONSTANT_POOL, "getNameAndTypeRefIndexAt0", NULL, get_name_and_type_index},
    {CONSTANT_POOL, "getMemberRefInfoAt0", NULL, get_member_info},
    {CONSTANT_POOL, "getNameAndTypeRefInfoAt0", NULL, get_name_and_type_info},
    {CONSTANT_POOL, "getIntAt0", NULL, get_int},
    {CONSTANT_POOL, "getLongAt0", NULL, get_long},
    {CONSTANT_POOL, "getFloatAt0", NULL, get_float},
    {CONSTANT_POOL, "getDoubleAt0", NULL, get_double},
    {CONSTANT_POOL, "getStringAt0", NULL, get_string},
    {CONSTANT_POOL, "getUTF8At0", NULL, get_utf8},
    {NULL},
};
