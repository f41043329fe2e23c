#include "loader/parse/annotations.h"

#define CONTENDED "jdk/internal/vm/annotation/Contended"

enum {
    MAX_NESTING = 32,
};

typedef struct {
    const char *type;
    size_t length;
    uint16_t flag;
} Meaning;

#define MEANING(name, flag)                  \
    {                                        \
        "L" name ";", sizeof(name) + 1, flag \
    }

static const Meaning method_meanings[] = {
    MEANING("jdk/internal/vm/annotation/ForceInline", METHOD_FORCE_INLINE),
    MEANING("jdk/internal/vm/annotation/DontInline", METHOD_DONT_INLINE),
    MEANING("jdk/internal/vm/annotation/Hidden", METHOD_HIDDEN),
    MEANING("jdk/internal/vm/annotation/ReservedStackAccess", METHOD_RESERVED_STACK),
    MEANING("jdk/internal/reflect/CallerSensitive", METHOD_CALLER_SENSITIVE),
    MEANING("java/lang/invoke/LambdaForm$Compiled", METHOD_LAMBDA_FORM),
    MEANING("jdk/internal/misc/ScopedMemoryAccess$Scoped", METHOD_SCOPED),
    {0},
};

static const Meaning field_meanings[] = {
    MEANING("jdk/internal/vm/annotation/Stable", FIELD_STABLE),
    MEANING(CONTENDED, FIELD_CONTENDED),
    {0},
};

typedef struct {
    Span body;
    size_t at; /* Past the end once the body is found to be malformed. */
} AnnotationReader;

static bool reader_is_good(const AnnotationReader *reader)
{
    return reader->at <= reader->body.length;
}

static uint32_t reader_next(AnnotationReader *reader, size_t bytes)
{
    reader->at += bytes;
    if (!reader_is_good(reader))
        return 0;
    const uint8_t *p = reader->body.bytes + reader->at - bytes;
    return bytes == 1 ? *p : read_u16(p);
}

/* Skips a count and that many element values, each after its name if `named`. */
static void skip_values(AnnotationReader *reader, bool named, unsigned depth)
{
    if (depth == MAX_NESTING)
        reader->at = (size_t)reader->body.length + 1;
    for (uint32_t count = reader_next(reader, 2); count > 0 && reader_is_good(reader); count--) {
        reader->at += named ? 2 : 0;
        uint32_t tag = reader_next(reader, 1);
        if (tag != '[')
            reader->at += tag == 'e' ? 4 : 2;
        if (tag == '[' || tag == '@')
            skip_values(reader, tag == '@', depth + 1);
    }
}

static uint16_t collect_flags(const ConstantPool *pool, Span body, const Meaning *meanings)
{
    uint16_t flags = 0;
    AnnotationReader reader = {body};
    for (uint32_t count = reader_next(&reader, 2); count > 0; count--) {
        uint32_t type = reader_next(&reader, 2);
        if (pool_tag_in(pool, type) != POOL_UTF8)
            break;
        for (const Meaning *meaning = meanings; meaning->type; meaning++)
            if (span_equals(pool_text_in(pool, type), meaning->type, meaning->length))
                flags |= meaning->flag;
        skip_values(&reader, true, 0);
    }
    return flags;
}

uint16_t annotations_method_flags(const ConstantPool *pool, Span body)
{
    return collect_flags(pool, body, method_meanings);
}

uint8_t annotations_field_flags(const ConstantPool *pool, Span body)
{
    return (uint8_t)collect_flags(pool, body, field_meanings);
}

/* Looks through a table of attributes. If it returns true, `*reader` is at the annotation's elements. */
static bool find_contended(const Class *class, const uint8_t *attributes, AnnotationReader *reader)
{
    for (AttributeWalk walk = attribute_walk_begin(attributes); attribute_walk_next(&walk);) {
        if (!annotations_are_for_vm(class, walk.name_index))
            continue;
        *reader = (AnnotationReader){walk.body};
        for (uint32_t count = reader_next(reader, 2); count > 0; count--) {
            uint32_t type = reader_next(reader, 2);
            if (pool_tag_in(class->pool, type) != POOL_UTF8)
                break;
            if (SPAN_IS(pool_text_in(class->pool, type), "L" CONTENDED ";"))
                return true;
            skip_values(reader, true, 0);
        }
    }
    return false;
}

bool annotations_class_is_contended(const Class *class)
{
    AnnotationReader reader;
    return class->flags & CLASS_TRUSTED && find_contended(class, class->attributes, &reader);
}

uint32_t annotations_contended_group(const Field *field)
{
    const ConstantPool *pool = field->holder->pool;
    AnnotationReader reader;
    if (!find_contended(field->holder, field->attributes, &reader) || reader_next(&reader, 2) != 1)
        return 0;
    reader.at += 2; /* The element's name. */
    uint32_t group = reader_next(&reader, 1) == 's' ? reader_next(&reader, 2) : 0;
    return pool_tag_in(pool, group) == POOL_UTF8 && pool_text_in(pool, group).length > 0 ? group : 0;
}
