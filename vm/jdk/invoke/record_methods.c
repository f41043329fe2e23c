/* The equals, hashCode and toString of records, each as the one static method of a generated nestmate. */
#include <string.h>

#include "loader/link/resolve.h"
#include "loader/parse/member_use.h"
#include "vm/jdk/invoke/recipe.h"
#include "vm/jdk/invoke/shortcut.h"
#include "vm/jdk/invoke/signature.h"

/* Positions of the static arguments. */
enum {
    ARGUMENT_CLASS,
    ARGUMENT_NAMES,
    ARGUMENT_GETTERS,
};

/* The JDK's method handles can take no more. */
#define MAX_COMPONENTS 253
#define INNER_CLASS_BYTES 8

typedef struct {
    Class *class;
    unsigned count;
    const Field *components[MAX_COMPONENTS];
} RecordSite;

/* Null unless that static argument reads an instance field that the caller declares. */
static const Field *resolve_getter(Thread *t, const Bootstrap *site, unsigned position)
{
    uint16_t index = bootstrap_tagged_argument(site, position, POOL_METHOD_HANDLE);
    if (!index)
        return NULL;
    HandleEntry getter = handle_entry_at(site->caller, index);
    const Class *class = class_original(site->caller);
    if (getter.use != USE_GET_FIELD || resolve_class(t, site->caller, getter.member.owner) != class ||
        !signature_resolve_type(t, site->caller, getter.member.descriptor->text))
        return NULL;
    const Field *field = class_declared_field(class, getter.member.name, getter.member.descriptor);
    return field && !(field->access & ACC_STATIC) ? field : NULL;
}

static bool resolve_record(Thread *t, const Bootstrap *site, RecordSite *record)
{
    uint16_t class_index = bootstrap_tagged_argument(site, ARGUMENT_CLASS, POOL_CLASS);
    if ((site->caller->flags & CLASS_HIDDEN) || !class_index ||
        resolve_class(t, site->caller, class_index) != class_original(site->caller) ||
        !bootstrap_string_argument(site, ARGUMENT_NAMES).bytes ||
        site->argument_count > ARGUMENT_GETTERS + MAX_COMPONENTS)
        return false;
    record->class = site->caller;
    record->count = site->argument_count - ARGUMENT_GETTERS;
    for (unsigned i = 0; i < record->count; i++) {
        record->components[i] = resolve_getter(t, site, ARGUMENT_GETTERS + i);
        if (!record->components[i])
            return false;
    }
    return true;
}

static void emit_component(ClassWriter *w, unsigned record_slot, const Field *field)
{
    emit_load(w, TYPE_REF, record_slot);
    emit_field_op(w, BC_GETFIELD, field->holder->name->text, field->name->text, field->descriptor->text);
}

/* Returns the constant that `push` makes, unless `branch` is taken. */
static void emit_return_unless(ClassWriter *w, Bytecode branch, Bytecode push)
{
    emit_branch(w, branch, 2);
    emit_op(w, push);
    emit_op(w, BC_IRETURN);
}

/* Compares the two values on top of the stack, and returns the branch that is taken if they are equal. */
static Bytecode emit_comparison(ClassWriter *w, BasicType type)
{
    switch (type) {
    case TYPE_REF:
        emit_call(w, BC_INVOKESTATIC, "java/util/Objects", "equals",
                  "(Ljava/lang/Object;Ljava/lang/Object;)Z");
        return BC_IFNE;
    case TYPE_LONG:
        emit_op(w, BC_LCMP);
        return BC_IFEQ;
    case TYPE_FLOAT:
        emit_call(w, BC_INVOKESTATIC, "java/lang/Float", "compare", "(FF)I");
        return BC_IFEQ;
    case TYPE_DOUBLE:
        emit_call(w, BC_INVOKESTATIC, "java/lang/Double", "compare", "(DD)I");
        return BC_IFEQ;
    default:
        return BC_IF_ICMPEQ;
    }
}

/* The code is not verified, so the instance test needs no cast after it. */
static void emit_equals(ClassWriter *w, const RecordSite *record)
{
    emit_op(w, BC_ALOAD_0);
    emit_op(w, BC_ALOAD_1);
    emit_return_unless(w, BC_IF_ACMPNE, BC_ICONST_1);
    emit_op(w, BC_ALOAD_1);
    emit_class_op(w, BC_INSTANCEOF, record->class->name->text);
    emit_return_unless(w, BC_IFNE, BC_ICONST_0);
    /* The JDK compares from the last component to the first. */
    for (unsigned i = record->count; i-- > 0;) {
        emit_component(w, 0, record->components[i]);
        emit_component(w, 1, record->components[i]);
        emit_return_unless(w, emit_comparison(w, record->components[i]->type), BC_ICONST_0);
    }
    emit_op(w, BC_ICONST_1);
    emit_op(w, BC_IRETURN);
}

static void emit_hash(ClassWriter *w, BasicType type)
{
    if (type == TYPE_REF) {
        emit_call(w, BC_INVOKESTATIC, "java/util/Objects", "hashCode", "(Ljava/lang/Object;)I");
    } else if (strchr("ZJFD", (int)type)) { /* The others are their own hashes. */
        const char descriptor[] = {'(', (char)type, ')', 'I', '\0'};
        emit_call(w, BC_INVOKESTATIC, wrapper_of_type(type)->class_name, "hashCode", descriptor);
    }
}

static void emit_hash_code(ClassWriter *w, const RecordSite *record)
{
    emit_op(w, BC_ICONST_0);
    for (unsigned i = 0; i < record->count; i++) {
        emit_int(w, 31);
        emit_op(w, BC_IMUL);
        emit_component(w, 0, record->components[i]);
        emit_hash(w, record->components[i]->type);
        emit_op(w, BC_IADD);
    }
    emit_op(w, BC_IRETURN);
}

/* The recipe is the second argument. */
static void emit_to_string(ClassWriter *w, const RecordSite *record, const RecipeBuilder *recipe)
{
    emit_op(w, BC_ALOAD_1);
    for (unsigned i = 0; i < record->count; i++) {
        const Field *field = record->components[i];
        emit_component(w, 0, field);
        if (field->type == TYPE_REF)
            emit_call(w, BC_INVOKESTATIC, "java/util/Objects", "toString",
                      "(Ljava/lang/Object;)Ljava/lang/String;");
        else
            recipe_emit_floating_to_string(w, field->type);
    }
    recipe_emit_join(w, recipe);
    emit_return(w, TYPE_REF);
}

/* As Class.getSimpleName. */
static const char *simple_name(const Class *class)
{
    Span table = class_find_attribute(class, class->attributes, "InnerClasses");
    bool is_local = class_find_attribute(class, class->attributes, "EnclosingMethod").bytes;
    for (uint32_t at = 2; at + INNER_CLASS_BYTES <= table.length; at += INNER_CLASS_BYTES) {
        uint16_t inner = read_u16(table.bytes + at);
        uint16_t outer = read_u16(table.bytes + at + 2);
        uint16_t name = read_u16(table.bytes + at + 4);
        if (inner && pool_class_name(class, inner) == class->name && (outer || is_local))
            return name ? pool_symbol(class, name)->text : "";
    }
    const char *slash = strrchr(class->name->text, '/');
    return slash ? slash + 1 : class->name->text;
}

/* False unless `names` has one name for each component. The JDK uses the text as a format, so a percent sign
 * is left to it too. */
static bool build_recipe(const RecordSite *record, Span names, RecipeBuilder *recipe)
{
    const char *class_name = simple_name(record->class);
    recipe_add_literal(recipe, class_name, strlen(class_name));
    recipe_add_literal(recipe, "[", 1);
    uint32_t start = 0;
    for (unsigned i = 0; i < record->count; i++) {
        uint32_t end = start;
        while (end < names.length && names.bytes[end] != ';')
            end++;
        if (end == start)
            return false;
        if (i > 0)
            recipe_add_literal(recipe, ", ", 2);
        recipe_add_literal(recipe, names.bytes + start, end - start);
        recipe_add_literal(recipe, "=", 1);
        recipe_add_operand(recipe, record->components[i]->type);
        start = end + 1;
    }
    recipe_add_literal(recipe, "]", 1);
    return start >= names.length && !strchr(recipe->literals.bytes, '%');
}

/* Whether the site has that name, and a descriptor of the record and then `rest`. */
static bool site_is(const Bootstrap *site, const char *name, const char *rest)
{
    AUTO_FREE char *descriptor = xasprintf("(L%s;%s", site->caller->name->text, rest);
    return strcmp(site->name->text, name) == 0 && strcmp(site->descriptor->text, descriptor) == 0;
}

bool record_link(Thread *t, const Bootstrap *site, CallLink *link)
{
    RecordSite record;
    if (!resolve_record(t, site, &record))
        return false;
    CLASS_WRITER(w, record.class, "$$Record");
    *link = (CallLink){0};
    if (site_is(site, "equals", "Ljava/lang/Object;)Z")) {
        emit_equals(&w, &record);
        writer_add_method(&w, HELPER_ACCESS, "recordEquals", site->descriptor->text);
    } else if (site_is(site, "hashCode", ")I")) {
        emit_hash_code(&w, &record);
        writer_add_method(&w, HELPER_ACCESS, "recordHashCode", site->descriptor->text);
    } else if (site_is(site, "toString", ")Ljava/lang/String;")) {
        RECIPE_BUILDER(recipe);
        if (!build_recipe(&record, bootstrap_string_argument(site, ARGUMENT_NAMES), &recipe))
            return false;
        link->appendix = recipe_keep(t, &recipe, site->caller);
        if (!link->appendix)
            return false;
        emit_to_string(&w, &record, &recipe);
        AUTO_FREE char *descriptor =
            xasprintf("(L%s;" RECIPE_DESCRIPTOR ")Ljava/lang/String;", record.class->name->text);
        writer_add_method(&w, HELPER_ACCESS, "recordToString", descriptor);
    } else {
        return false;
    }
    link->target = writer_define(t, &w);
    return link->target != NULL;
}
