#include "vm/jdk/invoke/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/string_layout.h"
#include "vm/jdk/intrinsics/decimal.h"
#include "vm/jdk/invoke/call_site.h"

#define JOIN_NAME "join"
/* Chars copied between polls. */
#define SLICE_CHARS 65536
/* The length of a blank string. */
#define NO_TEXT (-1)

/* The contents of the byte[]. After the steps come the literals, encoded as a String's value is. */
typedef struct {
    uint32_t literal_length; /* Of all steps together. */
    uint16_t operand_count;
    uint16_t coder;
    RecipeStep steps[];
} Recipe;

static size_t literals_offset(unsigned operand_count)
{
    return sizeof(Recipe) + (operand_count + 1) * sizeof(RecipeStep);
}

void recipe_release(RecipeBuilder *builder)
{
    free(builder->literals.bytes);
}

void recipe_add_literal(RecipeBuilder *builder, const void *text, size_t length)
{
    buffer_append(&builder->literals, text, length);
    /* In modified UTF-8 every byte but a continuation starts one char. */
    for (size_t i = 0; i < length; i++)
        builder->steps[builder->operand_count].literal_length += (((const uint8_t *)text)[i] & 0xc0) != 0x80;
}

void recipe_add_operand(RecipeBuilder *builder, BasicType type)
{
    bool floating = type == TYPE_FLOAT || type == TYPE_DOUBLE;
    builder->steps[builder->operand_count++].operand = floating ? TYPE_REF : type;
}

RefSlot *recipe_keep(Thread *t, RecipeBuilder *builder, Class *caller)
{
    HANDLE_SCOPE(t);
    const Buffer *text = &builder->literals;
    if (text->length > INT32_MAX / 4)
        return NULL;
    Handle literals = handle_new(t, string_from_utf8_length(t, text->bytes ? text->bytes : "", text->length));
    uint32_t length = 0;
    for (unsigned i = 0; i <= builder->operand_count; i++)
        length += builder->steps[i].literal_length;
    if (!*literals || length != (uint32_t)string_length(*literals))
        return NULL;
    size_t offset = literals_offset(builder->operand_count);
    size_t literal_bytes = array_length(string_value(*literals));
    Handle array = handle_new(t, array_new_primitive(t, TYPE_BYTE, (int32_t)(offset + literal_bytes)));
    if (!*array)
        return NULL;
    builder->steps[builder->operand_count].operand = TYPE_VOID;
    Recipe *recipe = array_data(*array);
    recipe->literal_length = length;
    recipe->operand_count = (uint16_t)builder->operand_count;
    recipe->coder = string_coder(*literals);
    memcpy(recipe->steps, builder->steps, offset - sizeof(Recipe));
    memcpy((uint8_t *)recipe + offset, array_data(string_value(*literals)), literal_bytes);
    return mirror_keep(t, caller, array);
}

void recipe_emit_floating_to_string(ClassWriter *w, BasicType type)
{
    if (type == TYPE_FLOAT)
        emit_call(w, BC_INVOKESTATIC, "java/lang/Float", "toString", "(F)Ljava/lang/String;");
    else if (type == TYPE_DOUBLE)
        emit_call(w, BC_INVOKESTATIC, "java/lang/Double", "toString", "(D)Ljava/lang/String;");
}

void recipe_emit_join(ClassWriter *w, const RecipeBuilder *builder)
{
    Buffer descriptor = {0};
    buffer_printf(&descriptor, "(" RECIPE_DESCRIPTOR);
    for (unsigned i = 0; i < builder->operand_count; i++) {
        BasicType type = builder->steps[i].operand;
        if (type == TYPE_REF)
            buffer_printf(&descriptor, "Ljava/lang/String;");
        else
            buffer_append(&descriptor, type == TYPE_LONG ? "J" : "I", 1);
    }
    buffer_printf(&descriptor, ")Ljava/lang/String;");
    writer_add_method(w, HELPER_ACCESS | ACC_NATIVE, JOIN_NAME, descriptor.bytes);
    emit_call(w, BC_INVOKESTATIC, w->name, JOIN_NAME, descriptor.bytes);
    free(descriptor.bytes);
}

static int32_t measure_string(Ref string, unsigned *coder)
{
    Ref bytes = string_value(string);
    StringCoder own = string_coder(string);
    *coder |= own;
    return likely(bytes) ? array_length(bytes) >> own : NO_TEXT;
}

/* The length in chars of an operand's text, or NO_TEXT. Raises `*coder` to one that can hold it. */
static int32_t measure_operand(BasicType type, Value operand, unsigned *coder)
{
    switch (type) {
    case TYPE_REF:
        if (!operand.ref)
            return sizeof "null" - 1;
        return measure_string(operand.ref, coder);
    case TYPE_BOOLEAN:
        return operand.i ? sizeof "true" - 1 : sizeof "false" - 1;
    case TYPE_CHAR:
        *coder |= (uint16_t)operand.i > UINT8_MAX;
        return 1;
    default:
        return decimal_size(type == TYPE_LONG ? operand.j : operand.i);
    }
}

typedef struct {
    Thread *thread;
    Handle bytes; /* The new String's value, already of its final size. */
    unsigned coder;
    size_t length; /* In chars, so far. */
} JoinedText;

static ALWAYS_INLINE void put_chars(JoinedText *out, const void *chars, size_t count, unsigned coder)
{
    void *to = (uint8_t *)array_data(*out->bytes) + (out->length << out->coder);
    out->length += count;
    if (coder == out->coder) {
        memcpy(to, chars, count << coder);
        return;
    }
    for (size_t i = 0; i < count; i++)
        ((uint16_t *)to)[i] = ((const uint8_t *)chars)[i];
}

static void put_word(JoinedText *out, const char *word)
{
    put_chars(out, word, strlen(word), CODER_LATIN1);
}

static void put_char(JoinedText *out, uint16_t c)
{
    if (out->coder == CODER_UTF16)
        ((uint16_t *)array_data(*out->bytes))[out->length++] = c;
    else
        ((uint8_t *)array_data(*out->bytes))[out->length++] = (uint8_t)c;
}

static void put_decimal(JoinedText *out, int64_t value)
{
    out->length += decimal_size(value);
    decimal_write(text_in_bytes(*out->bytes, out->coder), (int32_t)out->length, value);
}

/* May collect. */
static void put_string(JoinedText *out, const Ref *string)
{
    unsigned coder = string_coder(*string);
    for (size_t done = 0;; done += SLICE_CHARS) {
        Ref bytes = string_value(*string);
        size_t left = ((size_t)array_length(bytes) >> coder) - done;
        put_chars(out, (uint8_t *)array_data(bytes) + (done << coder),
                  left < SLICE_CHARS ? left : SLICE_CHARS, coder);
        if (likely(left <= SLICE_CHARS))
            return;
        thread_poll(out->thread);
    }
}

/* May collect. */
static void put_operand(JoinedText *out, BasicType type, const Value *operand)
{
    switch (type) {
    case TYPE_REF:
        if (operand->ref)
            put_string(out, &operand->ref);
        else
            put_word(out, "null");
        break;
    case TYPE_BOOLEAN:
        put_word(out, operand->i ? "true" : "false");
        break;
    case TYPE_CHAR:
        put_char(out, (uint16_t)operand->i);
        break;
    default:
        put_decimal(out, type == TYPE_LONG ? operand->j : operand->i);
    }
}

/* May collect, so it finds the recipe afresh at each step. */
static void follow_recipe(JoinedText *out, const Ref *recipe_array, const Value *operands)
{
    size_t literals_done = 0;
    for (unsigned i = 0;; i++) {
        const Recipe *recipe = array_data(*recipe_array);
        RecipeStep step = recipe->steps[i];
        if (step.literal_length) {
            const uint8_t *literals = (const uint8_t *)recipe + literals_offset(recipe->operand_count);
            put_chars(out, literals + (literals_done << recipe->coder), step.literal_length, recipe->coder);
            literals_done += step.literal_length;
        }
        if (step.operand == TYPE_VOID)
            return;
        put_operand(out, step.operand, &operands[i]);
    }
}

/* join(byte[] recipe, operands...) */
BUILTIN(recipe_join)
{
    const Recipe *recipe = array_data(args[0].ref);
    const Value *operands = args + 1;
    unsigned coder = recipe->coder;
    uint64_t length = recipe->literal_length;
    for (unsigned i = 0; i < recipe->operand_count; i++) {
        int32_t operand_length = measure_operand(recipe->steps[i].operand, operands[i], &coder);
        if (unlikely(operand_length == NO_TEXT))
            return throw_null_pointer(t);
        length += (uint32_t)operand_length;
    }
    if (unlikely(length << coder > INT32_MAX))
        return throw_out_of_memory(t, "Overflow: String length out of range");

    Handle bytes = handle_new(t, array_new_primitive(t, TYPE_BYTE, (int32_t)(length << coder)));
    if (!*bytes)
        return false;
    follow_recipe(&(JoinedText){.thread = t, .bytes = bytes, .coder = coder}, &args[0].ref, operands);
    Ref string = object_new(t, KNOWN_LOADED_CLASS("java/lang/String"));
    if (!string)
        return false;
    OBJECT_FIELD(uint8_t, string, STRING_CODER_OFFSET) = (uint8_t)coder;
    object_set_ref(t, string, STRING_VALUE_OFFSET, *bytes);
    result->ref = string;
    return true;
}

Builtin link_generated_builtin(const Method *method)
{
    return link_is_generated_helper(method) && method->name == SYMBOL(JOIN_NAME) ? recipe_join : NULL;
}
