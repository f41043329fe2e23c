/* Format checks of a class's header, fields and methods (JVMS 4.1, 4.5, 4.6). */
#include "loader/parse/names.h"
#include "loader/parse/pair_set.h"
#include "loader/parse/parser.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
};

static bool has_all(unsigned access, unsigned flags)
{
    return (access & flags) == flags;
}

static bool has_one_visibility(unsigned access)
{
    unsigned visibility = access & VISIBILITY;
    return (visibility & (visibility - 1)) == 0;
}

static bool class_access_is_legal(unsigned access, unsigned version)
{
    bool since_5 = version >= VERSION_JAVA_5;
    if (has_all(access, ACC_ABSTRACT | ACC_FINAL))
        return false;
    if (!(access & ACC_INTERFACE))
        return !(since_5 && (access & ACC_ANNOTATION));
    return (access & ACC_ABSTRACT) && !(since_5 && (access & (ACC_SUPER | ACC_ENUM)));
}

bool check_class_access(Parser *parser, uint16_t access)
{
    unsigned version = parser->file->major_version;
    if ((access & ACC_INTERFACE) && version < VERSION_JAVA_6)
        access |= ACC_ABSTRACT;
    return parser->level < CHECK_RULES || class_access_is_legal(access, version) ||
           parser_fail(parser, "Illegal class modifiers 0x%X", access);
}

static bool field_access_is_legal(const ClassFile *file, unsigned access)
{
    if (!(file->access & ACC_INTERFACE))
        return has_one_visibility(access) && !has_all(access, ACC_FINAL | ACC_VOLATILE);
    unsigned ignored = ACC_SYNTHETIC | (file->major_version < VERSION_JAVA_5 ? ACC_ENUM : 0);
    return (access & ~ignored) == (ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
}

/* The flags that an abstract method may not have. Later versions are stricter, but ACC_STRICT lost its
 * meaning in Java 17. */
static unsigned not_for_abstract(unsigned version)
{
    unsigned flags = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC;
    if (version >= VERSION_JAVA_5)
        flags |= ACC_SYNCHRONIZED | (version < VERSION_JAVA_17 ? ACC_STRICT : 0);
    return flags;
}

static bool interface_method_access_is_legal(unsigned access, unsigned version)
{
    if (version >= VERSION_JAVA_8)
        return ((access & VISIBILITY) == ACC_PUBLIC || (access & VISIBILITY) == ACC_PRIVATE) &&
               !(access & (ACC_NATIVE | ACC_FINAL | ACC_SYNCHRONIZED));
    return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) &&
           (version < VERSION_JAVA_5 || !(access & ACC_PROTECTED));
}

static bool method_access_is_legal(const ClassFile *file, unsigned access, Span name)
{
    unsigned version = file->major_version;
    if (SPAN_IS(name, "<clinit>"))
        return access & ACC_STATIC;
    if ((access & ACC_ABSTRACT) && (access & not_for_abstract(version)))
        return false;
    if (file->access & ACC_INTERFACE)
        return !SPAN_IS(name, "<init>") && interface_method_access_is_legal(access, version);
    unsigned not_for_constructor = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                                   (version >= VERSION_JAVA_5 ? ACC_BRIDGE : 0);
    return has_one_visibility(access) && !((access & not_for_constructor) && SPAN_IS(name, "<init>"));
}

static bool check_field(Parser *parser, const uint8_t **at)
{
    MemberInfo field = class_file_field(*at);
    if (parser->level >= CHECK_RULES && !field_access_is_legal(parser->file, field.access))
        return parser_fail(parser, "Illegal field modifiers 0x%X", field.access);
    AttributeOwner owner = {.kind = OWNER_FIELD, .member = field};
    return check_text(parser, field.name_index, TEXT_FIELD_NAME) &&
           check_text(parser, field.descriptor_index, TEXT_FIELD_DESCRIPTOR) &&
           check_attributes(parser, &owner, field.attributes, at);
}

static bool check_method(Parser *parser, const uint8_t **at)
{
    MemberInfo method = class_file_method(parser->file, *at);
    if (!check_method_signature(parser, method.name_index, method.descriptor_index))
        return false;
    Span name = pool_text_in(parser->pool, method.name_index);
    if (parser->level >= CHECK_RULES && !method_access_is_legal(parser->file, method.access, name))
        return parser_fail(parser, "Method %.*s has illegal modifiers 0x%X", (int)name.length, name.bytes,
                           method.access);
    AttributeOwner owner = {
        .kind = OWNER_METHOD,
        .member = method,
        .argument_slots =
            parser->facts[method.descriptor_index].parameter_slots + !(method.access & ACC_STATIC),
    };
    if (owner.argument_slots > MAX_ARGUMENT_SLOTS)
        return parser_fail(parser, "Too many arguments in method signature");
    return check_attributes(parser, &owner, method.attributes, at);
}

static bool check_unique_member(Parser *parser, PairSet *seen, const uint8_t *member, const char *kind)
{
    const Symbol *name = pool_symbol_in(parser->pool, read_u16(member + 2));
    const Symbol *descriptor = pool_symbol_in(parser->pool, read_u16(member + 4));
    return parser->level < CHECK_RULES || pair_set_add(seen, name, descriptor) ||
           parser_fail(parser, "Duplicate %s name \"%s\" with signature \"%s\"", kind, name->text,
                       descriptor->text);
}

/* `check` moves on to the next member. */
static bool check_members(Parser *parser, const char *kind, const uint8_t *at, uint32_t count,
                          bool (*check)(Parser *, const uint8_t **))
{
    PairSet seen;
    pair_set_init(&seen, count);
    bool valid = true;
    for (uint32_t i = 0; valid && i < count; i++) {
        const uint8_t *member = at;
        valid = check(parser, &at) && check_unique_member(parser, &seen, member, kind);
    }
    pair_set_free(&seen);
    return valid;
}

static bool check_plain_class(Parser *parser, uint32_t index, const char *role)
{
    if (!parser_has(parser, index, POOL_CLASS))
        return parser_fail(parser, "Invalid %s index %u", role, index);
    return class_file_class_name(parser->file, index).bytes[0] != '[' ||
           parser_fail(parser, "Bad %s name", role);
}

static bool check_superclass(Parser *parser)
{
    const ClassFile *file = parser->file;
    if (file->super_index == 0 && SPAN_IS(class_file_class_name(file, file->this_index), "java/lang/Object"))
        return (file->interface_count == 0 && !(file->access & ACC_INTERFACE)) ||
               parser_fail(parser, "java.lang.Object cannot be or implement an interface");
    if (!check_plain_class(parser, file->super_index, "superclass"))
        return false;
    return !(file->access & ACC_INTERFACE) ||
           SPAN_IS(class_file_class_name(file, file->super_index), "java/lang/Object") ||
           parser_fail(parser, "Interfaces must have java.lang.Object as superclass");
}

static bool check_interface(Parser *parser, PairSet *seen, uint32_t index)
{
    if (!check_plain_class(parser, index, "interface"))
        return false;
    const Symbol *name = pool_symbol_in(parser->pool, read_u16(pool_entry_in(parser->pool, index)));
    return parser->level < CHECK_RULES || pair_set_add(seen, name, NULL) ||
           parser_fail(parser, "Duplicate interface name \"%s\"", name->text);
}

static bool check_interfaces(Parser *parser)
{
    PairSet seen;
    pair_set_init(&seen, parser->file->interface_count);
    bool valid = true;
    for (size_t i = 0; valid && i < parser->file->interface_count; i++)
        valid = check_interface(parser, &seen, read_u16(parser->file->interfaces + i * 2));
    pair_set_free(&seen);
    return valid;
}

bool check_class(Parser *parser)
{
    const ClassFile *file = parser->file;
    const uint8_t *end = NULL;
    return check_class_access(parser, file->access) &&
           check_plain_class(parser, file->this_index, "this class") && check_superclass(parser) &&
           check_interfaces(parser) &&
           check_members(parser, "field", file->fields, file->field_count, check_field) &&
           check_members(parser, "method", file->methods, file->method_count, check_method) &&
           check_attributes(parser, &(AttributeOwner){.kind = OWNER_CLASS}, file->attributes, &end);
}
