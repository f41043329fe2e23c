/* Format checks of the constant pool (JVMS 4.4). */
#include "loader/parse/member_use.h"
#include "loader/parse/names.h"
#include "loader/parse/parser.h"

static bool text_suits(Parser *parser, uint32_t index, TextUse use)
{
    Span text = pool_text_in(parser->pool, index);
    bool names = parser->level >= CHECK_NAMES;
    NameRule rule =
        names && parser->file->major_version < VERSION_JAVA_5 ? NAMES_IDENTIFIERS : NAMES_UNQUALIFIED;
    switch (use) {
    case TEXT_CLASS_NAME:
        /* An array's name is read as a descriptor, whatever the level. */
        return (!names && text.length > 0 && text.bytes[0] != '[') || name_is_class(text, rule);
    case TEXT_FIELD_NAME:
        return !names || name_is_field(text, rule);
    case TEXT_METHOD_NAME:
        return !names || name_is_method(text, rule);
    case TEXT_FIELD_DESCRIPTOR:
        return descriptor_is_field(text, rule);
    default: {
        int32_t slots = descriptor_parameter_slots(text, rule);
        parser->facts[index].parameter_slots = (uint16_t)(slots < UINT16_MAX ? slots : UINT16_MAX);
        return slots >= 0;
    }
    }
}

bool check_text_slow(Parser *parser, uint32_t index, TextUse use)
{
    static const char *const descriptions[] = {
        [TEXT_CLASS_NAME] = "class name",
        [TEXT_FIELD_NAME] = "field name",
        [TEXT_METHOD_NAME] = "method name",
        [TEXT_FIELD_DESCRIPTOR] = "field signature",
        [TEXT_METHOD_DESCRIPTOR] = "method signature",
    };
    if (!text_suits(parser, index, use)) {
        Span text = pool_text_in(parser->pool, index);
        return parser_fail(parser, "Illegal %s \"%.*s\"", descriptions[use], (int)text.length, text.bytes);
    }
    parser->facts[index].valid_uses |= use;
    return true;
}

static bool text_starts_with(const Parser *parser, uint32_t index, char first)
{
    Span text = pool_text_in(parser->pool, index);
    return text.length > 0 && text.bytes[0] == first;
}

bool check_method_signature(Parser *parser, uint32_t name_index, uint32_t descriptor_index)
{
    if (!check_text(parser, name_index, TEXT_METHOD_NAME) ||
        !check_text(parser, descriptor_index, TEXT_METHOD_DESCRIPTOR))
        return false;
    if (parser->level < CHECK_RULES || !text_starts_with(parser, name_index, '<'))
        return true;
    Span name = pool_text_in(parser->pool, name_index);
    Span descriptor = pool_text_in(parser->pool, descriptor_index);
    bool takes_nothing = SPAN_IS(name, "<clinit>") && parser->file->major_version >= VERSION_JAVA_7;
    if (takes_nothing ? SPAN_IS(descriptor, "()V") : descriptor_returns_void(descriptor))
        return true;
    return parser_fail(parser, "Method \"%.*s\" has illegal signature \"%.*s\"", (int)name.length, name.bytes,
                       (int)descriptor.length, descriptor.bytes);
}

static bool check_version(Parser *parser, PoolTag tag, unsigned first_version)
{
    return parser->file->major_version >= first_version ||
           parser_fail(parser, "Class file version does not support constant tag %u", tag);
}

/* Checks that an entry names entries of the right kinds. */
static bool check_links(Parser *parser, uint32_t index)
{
    const uint8_t *entry = pool_entry_in(parser->pool, index);
    PoolTag tag = pool_tag_in(parser->pool, index);
    switch (tag) {
    case POOL_INVALID:
    case POOL_INTEGER:
    case POOL_FLOAT:
    case POOL_LONG:
    case POOL_DOUBLE:
        return true;
    case POOL_UTF8:
        return utf8_is_valid(pool_text_in(parser->pool, index),
                             parser->file->major_version < VERSION_JAVA_4) ||
               parser_fail(parser, "Illegal UTF8 string in constant pool");
    case POOL_CLASS:
    case POOL_STRING:
        return check_index(parser, read_u16(entry), POOL_UTF8);
    case POOL_FIELDREF:
    case POOL_METHODREF:
    case POOL_INTERFACE_METHODREF:
        return check_index(parser, read_u16(entry), POOL_CLASS) &&
               check_index(parser, read_u16(entry + 2), POOL_NAME_AND_TYPE);
    case POOL_NAME_AND_TYPE:
        return check_index(parser, read_u16(entry), POOL_UTF8) &&
               check_index(parser, read_u16(entry + 2), POOL_UTF8);
    case POOL_METHOD_HANDLE:
    case POOL_METHOD_TYPE:
        return check_version(parser, tag, VERSION_JAVA_7);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        if (read_u16(entry) >= parser->bootstrap_methods_used)
            parser->bootstrap_methods_used = read_u16(entry) + 1U;
        return check_version(parser, tag, tag == POOL_DYNAMIC ? VERSION_JAVA_11 : VERSION_JAVA_7) &&
               check_index(parser, read_u16(entry + 2), POOL_NAME_AND_TYPE);
    default:
        return parser_fail(parser, "Unknown constant tag %u", tag);
    }
}

static bool check_name_and_type(Parser *parser, const uint8_t *entry, bool is_method)
{
    if (is_method)
        return check_method_signature(parser, read_u16(entry), read_u16(entry + 2));
    return check_text(parser, read_u16(entry), TEXT_FIELD_NAME) &&
           check_text(parser, read_u16(entry + 2), TEXT_FIELD_DESCRIPTOR);
}

static const uint8_t *name_and_type_of(const Parser *parser, uint32_t member_index)
{
    return pool_entry_in(parser->pool, read_u16(pool_entry_in(parser->pool, member_index) + 2));
}

static Span member_name(const Parser *parser, uint32_t member_index)
{
    return pool_text_in(parser->pool, read_u16(name_and_type_of(parser, member_index)));
}

/* HotSpot lets a call name more arguments than JVMS 4.3.3 allows, but the engine relies on that limit. */
static bool check_callee(Parser *parser, uint32_t index)
{
    const uint8_t *name_and_type = name_and_type_of(parser, index);
    return check_name_and_type(parser, name_and_type, true) &&
           (parser->facts[read_u16(name_and_type + 2)].parameter_slots <= MAX_ARGUMENT_SLOTS ||
            parser_fail(parser, "Too many arguments at constant pool index %u", index));
}

static bool handle_may_name(const Parser *parser, unsigned use, PoolTag tag)
{
    switch (use) {
    case USE_GET_FIELD:
    case USE_GET_STATIC:
    case USE_PUT_FIELD:
    case USE_PUT_STATIC:
        return tag == POOL_FIELDREF;
    case USE_INVOKE_VIRTUAL:
    case USE_NEW_INVOKE_SPECIAL:
        return tag == POOL_METHODREF;
    case USE_INVOKE_STATIC:
    case USE_INVOKE_SPECIAL:
        return tag == POOL_METHODREF ||
               (tag == POOL_INTERFACE_METHODREF && parser->file->major_version >= VERSION_JAVA_8);
    case USE_INVOKE_INTERFACE:
        return tag == POOL_INTERFACE_METHODREF;
    default:
        return false;
    }
}

static bool check_method_handle(Parser *parser, uint32_t index)
{
    const uint8_t *entry = pool_entry_in(parser->pool, index);
    unsigned use = entry[0];
    uint32_t member = read_u16(entry + 1);
    if (!handle_may_name(parser, use, pool_tag_in(parser->pool, member)))
        return parser_fail(parser, "Bad method handle kind at constant pool index %u", index);
    if (use >= USE_INVOKE_VIRTUAL &&
        SPAN_IS(member_name(parser, member), "<init>") != (use == USE_NEW_INVOKE_SPECIAL))
        return parser_fail(parser, "Bad method name at constant pool index %u", index);
    return true;
}

/* Checks the text that an entry leads to. All links are checked already. */
static bool check_contents(Parser *parser, uint32_t index)
{
    const uint8_t *entry = pool_entry_in(parser->pool, index);
    switch (pool_tag_in(parser->pool, index)) {
    case POOL_CLASS:
        return check_text(parser, read_u16(entry), TEXT_CLASS_NAME);
    case POOL_NAME_AND_TYPE:
        return check_name_and_type(parser, entry, text_starts_with(parser, read_u16(entry + 2), '('));
    case POOL_FIELDREF:
    case POOL_DYNAMIC:
        return check_name_and_type(parser, name_and_type_of(parser, index), false);
    case POOL_METHODREF:
        if (SPAN_IS(member_name(parser, index), "<clinit>"))
            return parser_fail(parser, "Bad method name at constant pool index %u", index);
        return check_callee(parser, index);
    case POOL_INTERFACE_METHODREF:
    case POOL_INVOKE_DYNAMIC:
        return check_callee(parser, index);
    case POOL_METHOD_HANDLE:
        return check_method_handle(parser, index);
    case POOL_METHOD_TYPE:
        return check_text(parser, read_u16(entry), TEXT_METHOD_DESCRIPTOR);
    default:
        return true;
    }
}

bool check_pool(Parser *parser)
{
    for (uint32_t index = 1; index < parser->pool->count; index++)
        if (!check_links(parser, index))
            return false;
    for (uint32_t index = 1; index < parser->pool->count; index++)
        if (!check_contents(parser, index))
            return false;
    return true;
}
