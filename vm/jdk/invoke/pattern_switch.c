/* Switches over patterns, each as the one static method of a generated nestmate. It takes the selector and
 * the label to start from, and returns the first label that matches, their count if none does, or -1 for
 * null. */
#include "loader/link/resolve.h"
#include "vm/jdk/invoke/class_writer.h"
#include "vm/jdk/invoke/shortcut.h"
#include "vm/jdk/invoke/signature.h"

#define MAX_LABELS 1000

/* Lengths of the code that a branch skips. */
enum {
    RETURN_LABEL_BYTES = 4,
    MATCH_BYTES = 3 + RETURN_LABEL_BYTES,
    CLASS_TEST_BYTES = 4,
    STRING_TEST_BYTES = 7,
    ENUM_TEST_BYTES = STRING_TEST_BYTES + 3,
};

static void emit_return_label(ClassWriter *w, int label)
{
    emit_int(w, (int16_t)label);
    emit_op(w, BC_IRETURN);
}

static void emit_skip_if_passed(ClassWriter *w, int label, unsigned test_bytes)
{
    emit_op(w, BC_ILOAD_1);
    emit_int(w, (int16_t)label);
    emit_branch(w, BC_IF_ICMPGT, test_bytes + MATCH_BYTES);
}

/* `enum_class` is null in a typeSwitch. In an enumSwitch a string is the name of a constant. */
static bool emit_label(Thread *t, ClassWriter *w, const Bootstrap *site, int label, const Class *enum_class)
{
    uint16_t class_index = bootstrap_tagged_argument(site, label, POOL_CLASS);
    uint16_t string_index = bootstrap_tagged_argument(site, label, POOL_STRING);
    if (class_index) {
        const Class *class = resolve_class(t, site->caller, class_index);
        if (!class || (enum_class && class != enum_class))
            return false;
        emit_skip_if_passed(w, label, CLASS_TEST_BYTES);
        emit_op(w, BC_ALOAD_0);
        emit_class_op(w, BC_INSTANCEOF, class->name->text);
    } else if (string_index) {
        emit_skip_if_passed(w, label, enum_class ? ENUM_TEST_BYTES : STRING_TEST_BYTES);
        emit_string(w, entry_symbol(site->caller, string_index)->text);
        emit_op(w, BC_ALOAD_0);
        if (enum_class)
            emit_call(w, BC_INVOKEVIRTUAL, "java/lang/Enum", "name", "()Ljava/lang/String;");
        emit_call(w, BC_INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
    } else {
        return false;
    }
    emit_branch(w, BC_IFEQ, RETURN_LABEL_BYTES);
    emit_return_label(w, label);
    return true;
}

/* Null unless the site takes a reference and an int, and returns an int. */
static const Class *resolve_selector(Thread *t, const Bootstrap *site)
{
    LoadedSignature type;
    bool usual = !(site->caller->flags & CLASS_HIDDEN) && site->argument_count <= MAX_LABELS &&
                 signature_resolve(t, site->caller, site->descriptor, &type) && type.count == 2 &&
                 !type.parameters[0]->primitive && type.parameters[1]->primitive == TYPE_INT &&
                 type.result->primitive == TYPE_INT;
    return usual ? type.parameters[0] : NULL;
}

static bool link_switch(Thread *t, const Bootstrap *site, const Class *enum_class, CallLink *link)
{
    CLASS_WRITER(w, site->caller, "$$TypeSwitch");
    emit_op(&w, BC_ILOAD_1);
    emit_int(&w, (int16_t)(site->argument_count + 1));
    emit_call(&w, BC_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
    emit_op(&w, BC_POP);
    emit_op(&w, BC_ALOAD_0);
    emit_branch(&w, BC_IFNONNULL, RETURN_LABEL_BYTES);
    emit_return_label(&w, -1);
    for (int label = 0; label < site->argument_count; label++)
        if (!emit_label(t, &w, site, label, enum_class))
            return false;
    emit_return_label(&w, site->argument_count);
    writer_add_method(&w, HELPER_ACCESS, "typeSwitch", site->descriptor->text);
    *link = (CallLink){.target = writer_define(t, &w)};
    return link->target != NULL;
}

bool type_switch_link(Thread *t, const Bootstrap *site, CallLink *link)
{
    return resolve_selector(t, site) && link_switch(t, site, NULL, link);
}

bool enum_switch_link(Thread *t, const Bootstrap *site, CallLink *link)
{
    const Class *class = resolve_selector(t, site);
    return class && class->access & ACC_ENUM && class->super->name == SYMBOL("java/lang/Enum") &&
           link_switch(t, site, class, link);
}
