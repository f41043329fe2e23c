/* String concatenation. Sites whose operands are of the same kinds share one generated class, and differ only
 * in the recipe that is their appendix. */
#include <stdlib.h>

#include "runtime/objects/known.h"
#include "vm/jdk/invoke/conversion.h"
#include "vm/jdk/invoke/recipe.h"
#include "vm/jdk/invoke/shared_methods.h"
#include "vm/jdk/invoke/shortcut.h"
#include "vm/jdk/invoke/signature.h"

#define TARGET_NAME "concat"
#define JDK_HELPER "java/lang/StringConcatHelper"
/* StringConcatFactory refuses more. */
#define MAX_OPERAND_SLOTS 200

enum {
    TAG_OPERAND = 1,
    TAG_CONSTANT = 2,
};

static bool is_string(const Class *type)
{
    return type->name == SYMBOL("java/lang/String");
}

static unsigned operand_slots(const LoadedSignature *operands)
{
    unsigned slots = operands->count;
    for (unsigned i = 0; i < operands->count; i++) {
        BasicType type = class_basic_type(operands->parameters[i]);
        slots += type == TYPE_LONG || type == TYPE_DOUBLE;
    }
    return slots;
}

static const char *erased_type(const Class *type)
{
    switch (class_basic_type(type)) {
    case TYPE_REF:
        return is_string(type) ? "Ljava/lang/String;" : "Ljava/lang/Object;";
    case TYPE_LONG:
        return "J";
    case TYPE_FLOAT:
        return "F";
    case TYPE_DOUBLE:
        return "D";
    default:
        return "I";
    }
}

static const Symbol *target_descriptor(const LoadedSignature *operands)
{
    Buffer text = {0};
    buffer_printf(&text, "(");
    for (unsigned i = 0; i < operands->count; i++)
        buffer_printf(&text, "%s", erased_type(operands->parameters[i]));
    buffer_printf(&text, RECIPE_DESCRIPTOR ")Ljava/lang/String;");
    const Symbol *descriptor = symbol_intern(text.bytes, text.length);
    free(text.bytes);
    return descriptor;
}

/* The class lies in java.lang so that objects go through the JDK's own stringOf, which stack traces show. */
static Method *define_target(Thread *t, const LoadedSignature *operands, const RecipeBuilder *recipe,
                             const Symbol *descriptor)
{
    CLASS_WRITER(w, KNOWN_LOADED_CLASS("java/lang/String"), "$$Concat");
    emit_load(&w, TYPE_REF, operand_slots(operands));
    for (unsigned i = 0, slot = 0; i < operands->count; i++) {
        const Class *type = operands->parameters[i];
        slot = emit_load(&w, class_basic_type(type), slot);
        if (type->primitive)
            recipe_emit_floating_to_string(&w, type->primitive);
        else if (!is_string(type))
            emit_call(&w, BC_INVOKESTATIC, JDK_HELPER, "stringOf", "(Ljava/lang/Object;)Ljava/lang/String;");
    }
    recipe_emit_join(&w, recipe);
    emit_return(&w, TYPE_REF);
    writer_add_method(&w, HELPER_ACCESS, TARGET_NAME, descriptor->text);
    Method *target = writer_define(t, &w);
    if (target)
        shared_methods_add(target);
    return target;
}

static bool resolve_operands(Thread *t, const Bootstrap *site, LoadedSignature *operands)
{
    const Class *string = KNOWN_CLASS(t, "java/lang/String");
    return string && signature_resolve(t, site->caller, site->descriptor, operands) &&
           conversion_is_assignable(string, operands->result) && operand_slots(operands) <= MAX_OPERAND_SLOTS;
}

static bool link_recipe(Thread *t, const Bootstrap *site, const LoadedSignature *operands,
                        RecipeBuilder *recipe, CallLink *link)
{
    const Symbol *descriptor = target_descriptor(operands);
    link->target = shared_methods_find(SYMBOL(TARGET_NAME), descriptor);
    if (!link->target)
        link->target = define_target(t, operands, recipe, descriptor);
    link->appendix = link->target ? recipe_keep(t, recipe, site->caller) : NULL;
    return link->appendix != NULL;
}

bool concat_link(Thread *t, const Bootstrap *site, CallLink *link)
{
    LoadedSignature operands;
    if (site->argument_count != 0 || !resolve_operands(t, site, &operands))
        return false;
    RECIPE_BUILDER(recipe);
    for (unsigned i = 0; i < operands.count; i++)
        recipe_add_operand(&recipe, class_basic_type(operands.parameters[i]));
    return link_recipe(t, site, &operands, &recipe, link);
}

/* The first static argument is the tagged text. False unless it uses up just the operands and the other
 * static arguments, and those are all strings. */
static bool parse_recipe(const Bootstrap *site, const LoadedSignature *operands, RecipeBuilder *recipe)
{
    Span text = bootstrap_string_argument(site, 0);
    unsigned next_constant = 1;
    for (uint32_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == TAG_OPERAND) {
            if (recipe->operand_count == operands->count)
                return false;
            recipe_add_operand(recipe, class_basic_type(operands->parameters[recipe->operand_count]));
        } else if (text.bytes[i] == TAG_CONSTANT) {
            Span constant = bootstrap_string_argument(site, next_constant++);
            if (!constant.bytes)
                return false;
            recipe_add_literal(recipe, constant.bytes, constant.length);
        } else {
            recipe_add_literal(recipe, &text.bytes[i], 1);
        }
    }
    return text.bytes && recipe->operand_count == operands->count && next_constant == site->argument_count;
}

bool concat_link_with_constants(Thread *t, const Bootstrap *site, CallLink *link)
{
    LoadedSignature operands;
    RECIPE_BUILDER(recipe);
    return resolve_operands(t, site, &operands) && parse_recipe(site, &operands, &recipe) &&
           link_recipe(t, site, &operands, &recipe, link);
}
