/* A recipe says how to join literal text and operands into a String. It lies in the heap, as a byte[] that a
 * site's target gets as its appendix, so it is freed with the site's class.
 *
 * A generated class joins by calling a native method of its own, with the recipe and then the operands. */
#pragma once

#include "runtime/classes/class.h"
#include "vm/jdk/invoke/class_writer.h"

#define RECIPE_DESCRIPTOR "[B"

/* Literal text, and the operand that follows it. */
typedef struct {
    uint32_t literal_length; /* In chars. */
    BasicType operand;       /* TYPE_REF for a String or null; TYPE_VOID in the last step, which has none. */
} RecipeStep;

/* Empty when zeroed. */
typedef struct {
    Buffer literals; /* Modified UTF-8. */
    unsigned operand_count;
    RecipeStep steps[MAX_ARGUMENTS + 1];
} RecipeBuilder;

#define RECIPE_BUILDER(variable) __attribute__((cleanup(recipe_release))) RecipeBuilder variable = {0}
void recipe_release(RecipeBuilder *builder);

void recipe_add_literal(RecipeBuilder *builder, const void *text, size_t length);
/* At most MAX_ARGUMENTS times. Java turns a reference, a float or a double into a String first. */
void recipe_add_operand(RecipeBuilder *builder, BasicType type);
/* Makes the recipe, in a slot of `caller`. Null, with no exception, if the literal text is malformed. */
MUST_USE RefSlot *recipe_keep(Thread *t, RecipeBuilder *builder, Class *caller);

/* Turns a float or double on top of the stack into a String, and leaves any other type as it is. */
void recipe_emit_floating_to_string(ClassWriter *w, BasicType type);
/* Emits the call that takes such a recipe and its operands from the stack and pushes the String, and adds the
 * native method. That method serves every recipe whose operands take the same kinds of stack slots. */
void recipe_emit_join(ClassWriter *w, const RecipeBuilder *builder);
