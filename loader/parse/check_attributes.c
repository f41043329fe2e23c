/* Format checks of attributes (JVMS 4.7). The contents of annotations and stack maps are left to their
 * readers, and an attribute is ignored where it is out of place or newer than its class file. */
#include "loader/parse/pair_set.h"
#include "loader/parse/parser.h"

typedef struct {
    Parser *parser;
    const AttributeOwner *owner;
    const char *name;
    Span body;
} ParsedAttribute;

/* The rules that something else refers to. */
enum {
    RULE_CODE,
    RULE_CONSTANT_VALUE,
    RULE_BOOTSTRAP_METHODS,
    RULE_NEST_HOST,
    RULE_NEST_MEMBERS,
    RULE_LOCALS,
    RULE_LOCAL_TYPES,
};

static size_t find_rule(Parser *parser, uint32_t name_index);

static bool fail_length(const ParsedAttribute *attribute)
{
    return parser_fail(attribute->parser, "Wrong %s attribute length %u", attribute->name,
                       attribute->body.length);
}

static bool check_length(const ParsedAttribute *attribute, size_t length)
{
    return attribute->body.length == length || fail_length(attribute);
}

/* The body is a count, then that many rows. */
static bool check_rows(const ParsedAttribute *attribute, size_t row_bytes)
{
    if (attribute->body.length < 2)
        return fail_length(attribute);
    return check_length(attribute, 2 + read_u16(attribute->body.bytes) * row_bytes);
}

static bool check_reference(const ParsedAttribute *attribute, const uint8_t *at, PoolTag tag)
{
    return parser_has(attribute->parser, read_u16(at), tag) ||
           parser_fail(attribute->parser, "Invalid constant pool index %u in %s attribute", read_u16(at),
                       attribute->name);
}

static bool check_optional_reference(const ParsedAttribute *attribute, const uint8_t *at, PoolTag tag)
{
    return read_u16(at) == 0 || check_reference(attribute, at, tag);
}

static bool check_empty(const ParsedAttribute *attribute)
{
    return check_length(attribute, 0);
}

static bool check_one_text(const ParsedAttribute *attribute)
{
    return check_length(attribute, 2) && check_reference(attribute, attribute->body.bytes, POOL_UTF8);
}

static bool check_one_class(const ParsedAttribute *attribute)
{
    return check_length(attribute, 2) && check_reference(attribute, attribute->body.bytes, POOL_CLASS);
}

static bool check_class_list(const ParsedAttribute *attribute)
{
    if (!check_rows(attribute, 2))
        return false;
    for (uint32_t at = 2; at < attribute->body.length; at += 2)
        if (!check_reference(attribute, attribute->body.bytes + at, POOL_CLASS))
            return false;
    return true;
}

static bool constant_suits(PoolTag tag, Span descriptor)
{
    switch (descriptor.bytes[0]) {
    case TYPE_LONG:
        return tag == POOL_LONG;
    case TYPE_FLOAT:
        return tag == POOL_FLOAT;
    case TYPE_DOUBLE:
        return tag == POOL_DOUBLE;
    case TYPE_REF:
    case '[':
        return tag == POOL_STRING && SPAN_IS(descriptor, "Ljava/lang/String;");
    default:
        return tag == POOL_INTEGER;
    }
}

static bool check_constant_value(const ParsedAttribute *attribute)
{
    const ConstantPool *pool = attribute->parser->pool;
    if (!check_length(attribute, 2))
        return false;
    return constant_suits(pool_tag_in(pool, read_u16(attribute->body.bytes)),
                          pool_text_in(pool, attribute->owner->member.descriptor_index)) ||
           parser_fail(attribute->parser, "Inconsistent constant value type");
}

static bool check_handler(const ParsedAttribute *attribute, const uint8_t *handler, uint32_t code_length)
{
    if (read_u16(handler) >= read_u16(handler + 2) || read_u16(handler + 2) > code_length)
        return parser_fail(attribute->parser, "Illegal exception table range");
    if (read_u16(handler + 4) >= code_length)
        return parser_fail(attribute->parser, "Illegal exception table handler");
    return check_optional_reference(attribute, handler + 6, POOL_CLASS);
}

/* Adds what identifies a row of a local variable table: its range, name and slot. */
static bool add_local(PairSet *set, const uint8_t *row)
{
    uintptr_t name_and_slot = (uintptr_t)read_u16(row + 4) << 16 | read_u16(row + 8);
    return pair_set_add(set, (const void *)name_and_slot, (const void *)(uintptr_t)read_u32(row));
}

/* Adds the rows of each table with that name. Returns how many were new. */
static uint32_t add_locals(Parser *parser, PairSet *set, const uint8_t *attributes, size_t rule)
{
    uint32_t added = 0;
    for (AttributeWalk walk = attribute_walk_begin(attributes); attribute_walk_next(&walk);)
        for (uint32_t at = 2; find_rule(parser, walk.name_index) == rule && at < walk.body.length; at += 10)
            added += add_local(set, walk.body.bytes + at);
    return added;
}

/* No variable is listed twice, and each that has a generic type is listed. */
static bool check_local_tables(Parser *parser, const uint8_t *attributes)
{
    uint32_t rows = 0;
    uint32_t type_rows = 0;
    for (AttributeWalk walk = attribute_walk_begin(attributes); attribute_walk_next(&walk);) {
        size_t rule = find_rule(parser, walk.name_index);
        rows += rule == RULE_LOCALS ? read_u16(walk.body.bytes) : 0;
        type_rows += rule == RULE_LOCAL_TYPES ? read_u16(walk.body.bytes) : 0;
    }
    if (rows == 0 || rows + type_rows == 1)
        return true;
    PairSet set;
    pair_set_init(&set, rows + type_rows);
    bool unique = add_locals(parser, &set, attributes, RULE_LOCALS) == rows;
    bool matched = type_rows == 0 || add_locals(parser, &set, attributes, RULE_LOCAL_TYPES) == 0;
    pair_set_free(&set);
    return (unique || parser_fail(parser, "Duplicated LocalVariableTable attribute entry")) &&
           (matched || parser_fail(parser, "A LocalVariableTypeTable entry matches no local variable"));
}

static bool checks_repeated_rows(const Parser *parser)
{
    return parser->level >= CHECK_RULES && parser->file->major_version >= VERSION_JAVA_5;
}

static bool check_code(const ParsedAttribute *attribute)
{
    Parser *parser = attribute->parser;
    Span body = attribute->body;
    if (body.length < 8)
        return fail_length(attribute);
    AttributeOwner code = {
        .kind = OWNER_CODE, .max_locals = read_u16(body.bytes + 2), .code_length = read_u32(body.bytes + 4)};
    if (code.code_length == 0 || code.code_length > UINT16_MAX)
        return parser_fail(parser, "Invalid method Code length %u", code.code_length);
    if (attribute->owner->argument_slots > code.max_locals)
        return parser_fail(parser, "Arguments can't fit into locals");

    size_t handlers_at = 8 + (size_t)code.code_length + 2;
    if (handlers_at > body.length)
        return fail_length(attribute);
    size_t attributes_at = handlers_at + (size_t)read_u16(body.bytes + handlers_at - 2) * 8;
    const uint8_t *end = body.bytes + body.length;
    if (attributes_at > body.length || parser_skip_attributes(body.bytes + attributes_at, end) != end)
        return fail_length(attribute);
    for (size_t at = handlers_at; at < attributes_at; at += 8)
        if (!check_handler(attribute, body.bytes + at, code.code_length))
            return false;
    return check_attributes(parser, &code, body.bytes + attributes_at, &end) &&
           (!checks_repeated_rows(parser) || check_local_tables(parser, body.bytes + attributes_at));
}

static bool check_line_numbers(const ParsedAttribute *attribute)
{
    if (!check_rows(attribute, 4))
        return false;
    for (uint32_t at = 2; at < attribute->body.length; at += 4)
        if (read_u16(attribute->body.bytes + at) >= attribute->owner->code_length)
            return parser_fail(attribute->parser, "Invalid pc in LineNumberTable");
    return true;
}

static bool check_local(const ParsedAttribute *attribute, const uint8_t *row, bool has_descriptor)
{
    Parser *parser = attribute->parser;
    uint32_t start = read_u16(row);
    if (start >= attribute->owner->code_length || start + read_u16(row + 2) > attribute->owner->code_length)
        return parser_fail(parser, "Invalid range at pc %u in %s", start, attribute->name);
    if (!check_text(parser, read_u16(row + 4), TEXT_FIELD_NAME) ||
        !check_reference(attribute, row + 6, POOL_UTF8))
        return false;
    uint32_t last_slot = read_u16(row + 8);
    if (has_descriptor) {
        if (!check_text(parser, read_u16(row + 6), TEXT_FIELD_DESCRIPTOR))
            return false;
        uint8_t type = pool_text_in(parser->pool, read_u16(row + 6)).bytes[0];
        last_slot += type == TYPE_LONG || type == TYPE_DOUBLE;
    }
    return last_slot < attribute->owner->max_locals ||
           parser_fail(parser, "Invalid index %u in %s", read_u16(row + 8), attribute->name);
}

static bool check_locals(const ParsedAttribute *attribute, bool has_descriptors)
{
    if (!check_rows(attribute, 10))
        return false;
    for (uint32_t at = 2; at < attribute->body.length; at += 10)
        if (!check_local(attribute, attribute->body.bytes + at, has_descriptors))
            return false;
    return true;
}

static bool check_local_variables(const ParsedAttribute *attribute)
{
    return check_locals(attribute, true);
}

static bool check_local_variable_types(const ParsedAttribute *attribute)
{
    return check_locals(attribute, false);
}

/* Reflection checks the names, and reports a bad one with MalformedParametersException. */
static bool check_method_parameters(const ParsedAttribute *attribute)
{
    if (attribute->body.length == 0)
        return fail_length(attribute);
    return check_length(attribute, 1 + (size_t)attribute->body.bytes[0] * 4);
}

static bool check_inner_class(const ParsedAttribute *attribute, const uint8_t *row)
{
    Parser *parser = attribute->parser;
    if (!check_reference(attribute, row, POOL_CLASS) ||
        !check_optional_reference(attribute, row + 2, POOL_CLASS) ||
        !check_optional_reference(attribute, row + 4, POOL_UTF8))
        return false;
    uint32_t outer = read_u16(row + 2);
    if (outer != 0 && class_file_class_name(parser->file, outer).bytes[0] == '[')
        return parser_fail(parser, "Outer class is an array class in InnerClasses attribute");
    if (parser->level >= CHECK_RULES && read_u16(row) == outer)
        return parser_fail(parser, "Class is both outer and inner class");
    return check_class_access(parser, read_u16(row + 6));
}

static bool check_unique_inner_class(Parser *parser, PairSet *seen, const uint8_t *row)
{
    return !checks_repeated_rows(parser) ||
           pair_set_add(seen, (const void *)(uintptr_t)read_u32(row),
                        (const void *)(uintptr_t)read_u32(row + 4)) ||
           parser_fail(parser, "Duplicate entry in InnerClasses attribute");
}

static bool check_inner_classes(const ParsedAttribute *attribute)
{
    if (!check_rows(attribute, 8))
        return false;
    PairSet seen;
    pair_set_init(&seen, read_u16(attribute->body.bytes));
    bool valid = true;
    for (uint32_t at = 2; valid && at < attribute->body.length; at += 8)
        valid = check_inner_class(attribute, attribute->body.bytes + at) &&
                check_unique_inner_class(attribute->parser, &seen, attribute->body.bytes + at);
    pair_set_free(&seen);
    return valid;
}

static bool check_enclosing_method(const ParsedAttribute *attribute)
{
    return check_length(attribute, 4) && check_reference(attribute, attribute->body.bytes, POOL_CLASS) &&
           check_optional_reference(attribute, attribute->body.bytes + 2, POOL_NAME_AND_TYPE);
}

static bool is_loadable(PoolTag tag)
{
    return (tag >= POOL_INTEGER && tag <= POOL_STRING) || (tag >= POOL_METHOD_HANDLE && tag <= POOL_DYNAMIC);
}

static bool check_bootstrap_methods(const ParsedAttribute *attribute)
{
    Parser *parser = attribute->parser;
    Span body = attribute->body;
    if (body.length < 2)
        return fail_length(attribute);
    if (read_u16(body.bytes) < parser->bootstrap_methods_used)
        return parser_fail(parser, "Short length on BootstrapMethods");
    size_t at = 2;
    for (uint32_t count = read_u16(body.bytes); count > 0; count--) {
        if (at + 4 > body.length)
            return fail_length(attribute);
        size_t end = at + 4 + (size_t)read_u16(body.bytes + at + 2) * 2;
        if (end > body.length)
            return fail_length(attribute);
        if (!check_reference(attribute, body.bytes + at, POOL_METHOD_HANDLE))
            return false;
        for (at += 4; at < end; at += 2)
            if (!is_loadable(pool_tag_in(parser->pool, read_u16(body.bytes + at))))
                return parser_fail(parser, "argument_index %u has bad constant type",
                                   read_u16(body.bytes + at));
    }
    return check_length(attribute, at);
}

static bool check_record(const ParsedAttribute *attribute)
{
    Parser *parser = attribute->parser;
    if (attribute->body.length < 2)
        return fail_length(attribute);
    const uint8_t *end = attribute->body.bytes + attribute->body.length;
    const uint8_t *p = attribute->body.bytes + 2;
    for (uint32_t count = read_u16(attribute->body.bytes); count > 0; count--) {
        if (end - p < 4 || !parser_skip_attributes(p + 4, end))
            return fail_length(attribute);
        if (!check_text(parser, read_u16(p), TEXT_FIELD_NAME) ||
            !check_text(parser, read_u16(p + 2), TEXT_FIELD_DESCRIPTOR) ||
            !check_attributes(parser, &(AttributeOwner){.kind = OWNER_RECORD_COMPONENT}, p + 4, &p))
            return false;
    }
    return p == end || fail_length(attribute);
}

static bool check_permitted_subclasses(const ParsedAttribute *attribute)
{
    if (attribute->parser->file->access & ACC_FINAL)
        return parser_fail(attribute->parser, "PermittedSubclasses attribute in final class");
    return check_class_list(attribute);
}

typedef struct {
    const char *name;
    unsigned owners;                                 /* OwnerKind */
    bool (*check)(const ParsedAttribute *attribute); /* Null if any body will do. */
    bool repeatable;
} AttributeRule;

enum {
    MEMBERS = OWNER_CLASS | OWNER_FIELD | OWNER_METHOD,
    DECLARATIONS = MEMBERS | OWNER_RECORD_COMPONENT,
};

static const AttributeRule rules[] = {
    [RULE_CODE] = {"Code", OWNER_METHOD, check_code},
    [RULE_CONSTANT_VALUE] = {"ConstantValue", OWNER_FIELD, check_constant_value},
    [RULE_BOOTSTRAP_METHODS] = {"BootstrapMethods", OWNER_CLASS, check_bootstrap_methods},
    [RULE_NEST_HOST] = {"NestHost", OWNER_CLASS, check_one_class},
    [RULE_NEST_MEMBERS] = {"NestMembers", OWNER_CLASS, check_class_list},
    [RULE_LOCALS] = {"LocalVariableTable", OWNER_CODE, check_local_variables, .repeatable = true},
    [RULE_LOCAL_TYPES] = {"LocalVariableTypeTable", OWNER_CODE, check_local_variable_types,
                          .repeatable = true},
    {"LineNumberTable", OWNER_CODE, check_line_numbers, .repeatable = true},
    {"StackMapTable", OWNER_CODE},
    {"Signature", DECLARATIONS, check_one_text},
    {"SourceFile", OWNER_CLASS, check_one_text},
    {"InnerClasses", OWNER_CLASS, check_inner_classes},
    {"Exceptions", OWNER_METHOD, check_class_list, .repeatable = true},
    {"EnclosingMethod", OWNER_CLASS, check_enclosing_method},
    {"MethodParameters", OWNER_METHOD, check_method_parameters},
    {"Synthetic", MEMBERS, check_empty, .repeatable = true},
    {"Deprecated", MEMBERS, check_empty, .repeatable = true},
    {"Record", OWNER_CLASS, check_record},
    {"PermittedSubclasses", OWNER_CLASS, check_permitted_subclasses},
    {"SourceDebugExtension", OWNER_CLASS},
    {"RuntimeVisibleAnnotations", DECLARATIONS},
    {"RuntimeInvisibleAnnotations", DECLARATIONS},
    {"RuntimeVisibleTypeAnnotations", DECLARATIONS},
    {"RuntimeInvisibleTypeAnnotations", DECLARATIONS},
    {"RuntimeVisibleParameterAnnotations", OWNER_METHOD},
    {"RuntimeInvisibleParameterAnnotations", OWNER_METHOD},
    {"AnnotationDefault", OWNER_METHOD},
};

_Static_assert(COUNT_OF(rules) <= 32, "the rules seen in a table are bits of one word");

/* The position of the rule with that name, or their count. */
static size_t find_rule(Parser *parser, uint32_t name_index)
{
    TextFacts *facts = &parser->facts[name_index];
    if (facts->attribute_rule == 0) {
        Span name = pool_text_in(parser->pool, name_index);
        size_t i = 0;
        while (i < COUNT_OF(rules) && !span_equals(name, rules[i].name, strlen(rules[i].name)))
            i++;
        if (i < COUNT_OF(rules) && !attribute_exists_in(rules[i].name, parser->file->major_version))
            i = COUNT_OF(rules);
        facts->attribute_rule = (uint8_t)(i + 1);
    }
    return facts->attribute_rule - 1U;
}

static bool rule_applies(size_t rule, const AttributeOwner *owner)
{
    return rule < COUNT_OF(rules) && (rules[rule].owners & owner->kind) &&
           (rule != RULE_CONSTANT_VALUE || (owner->member.access & ACC_STATIC));
}

/* Checks which attributes are there, given a bit for each rule that was met. */
static bool check_presence(Parser *parser, const AttributeOwner *owner, uint32_t seen)
{
    if (owner->kind == OWNER_METHOD) {
        bool has_code = seen & 1U << RULE_CODE;
        bool needs_code = !(owner->member.access & (ACC_NATIVE | ACC_ABSTRACT));
        if (has_code != needs_code)
            return parser_fail(parser,
                               has_code ? "Code attribute in native or abstract methods"
                                        : "Absent Code attribute in method that is not native or abstract");
    } else if (owner->kind == OWNER_CLASS) {
        if (parser->bootstrap_methods_used > 0 && !(seen & 1U << RULE_BOOTSTRAP_METHODS))
            return parser_fail(parser, "Missing BootstrapMethods attribute");
        if ((seen & 1U << RULE_NEST_HOST) && (seen & 1U << RULE_NEST_MEMBERS))
            return parser_fail(parser, "Conflicting NestHost and NestMembers attributes");
    }
    return true;
}

bool check_attributes(Parser *parser, const AttributeOwner *owner, const uint8_t *attributes,
                      const uint8_t **end)
{
    uint32_t seen = 0;
    AttributeWalk walk = attribute_walk_begin(attributes);
    while (attribute_walk_next(&walk)) {
        if (!check_index(parser, walk.name_index, POOL_UTF8))
            return false;
        size_t position = find_rule(parser, walk.name_index);
        if (!rule_applies(position, owner))
            continue;
        const AttributeRule *rule = &rules[position];
        if ((seen & 1U << position) && !rule->repeatable)
            return parser_fail(parser, "Multiple %s attributes", rule->name);
        seen |= 1U << position;
        if (rule->check && !rule->check(&(ParsedAttribute){parser, owner, rule->name, walk.body}))
            return false;
    }
    *end = walk.next;
    return check_presence(parser, owner, seen);
}
