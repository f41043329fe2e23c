#include "vm/jdk/stack/null_message.h"

#include <string.h>

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "vm/jdk/stack/operand_sources.h"

/* How many links of a chain of fields and elements are named. */
#define MAX_LINKS 5
/* Indexes within indexes are not links; this bounds their recursion. */
#define MAX_INDEX_NESTING 100

typedef struct {
    const Method *method;
    OperandSources analysis;
    Buffer text;
    unsigned index_nesting;
} Message;

static void append(Message *message, const char *text)
{
    buffer_append(&message->text, text, strlen(text));
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* String and Object go without their package. As parameters, so do all names that begin like theirs. */
static void append_class_name(Message *message, const char *name, size_t length, bool is_parameter)
{
    bool abbreviated = (is_parameter || length == strlen("java/lang/String")) &&
                       (starts_with(name, "java/lang/String") || starts_with(name, "java/lang/Object"));
    for (size_t i = abbreviated ? strlen("java/lang/") : 0; i < length; i++)
        buffer_append(&message->text, name[i] == '/' ? "." : &name[i], 1);
}

static const char *primitive_name(char type)
{
    static const char *const names[] = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};
    static const char types[] = "ZBCSIJFD";
    return names[strchr(types, type) - types];
}

static void append_parameter_type(Message *message, const char *descriptor)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    if (*element == 'L')
        append_class_name(message, element + 1, strcspn(element + 1, ";"), true);
    else
        append(message, primitive_name(*element));
    for (size_t i = 0; i < dimensions; i++)
        append(message, "[]");
}

static PoolMember member_of(const Message *message, const uint8_t *instruction)
{
    return pool_member(method_version(message->method), read_u16(instruction + 1));
}

static void append_qualified_name(Message *message, PoolMember member)
{
    const Symbol *owner = pool_class_name(method_version(message->method), member.owner);
    append_class_name(message, owner->text, owner->length, false);
    buffer_printf(&message->text, ".%s", member.name->text);
}

static void append_method(Message *message, PoolMember member)
{
    append_qualified_name(message, member);
    append(message, "(");
    const char *first = member.descriptor->text + 1;
    for (const char *type = first; *type != ')'; type = descriptor_skip(type)) {
        if (type != first)
            append(message, ", ");
        append_parameter_type(message, type);
    }
    append(message, ")");
}

/* From the LocalVariableTable, or null. A variable still counts at the index where its range ends. */
static const char *declared_local_name(const Message *message, uint32_t bci, uint32_t local)
{
    const Class *class = method_version(message->method);
    const uint8_t *table =
        class_find_attribute(class, message->analysis.body.attributes, "LocalVariableTable").bytes;
    for (size_t i = 0; table && i < read_u16(table); i++) {
        const uint8_t *entry = table + 2 + 10 * i;
        uint32_t start = read_u16(entry);
        if (read_u16(entry + 8) == local && bci >= start && bci <= start + read_u16(entry + 2))
            return pool_symbol(class, read_u16(entry + 4))->text;
    }
    return NULL;
}

/* Counted from 1; 0 if the local is no declared parameter. */
static unsigned parameter_number(const Method *method, uint32_t local)
{
    uint32_t slot = method->access & ACC_STATIC ? 0 : 1;
    unsigned number = 1;
    for (const char *type = method->descriptor->text + 1; *type != ')';
         type = descriptor_skip(type), number++) {
        if (slot == local)
            return number;
        slot += operand_type_slots(type);
    }
    return 0;
}

/* Names the local that the instruction at `load` read for the one at `use`. */
static void append_local(Message *message, uint32_t load, uint32_t use)
{
    uint32_t local = operand_local(message->analysis.body.bytecode + load);
    const char *name = declared_local_name(message, load, local);
    bool holds_argument = !operand_local_was_stored(&message->analysis, use, local);
    unsigned number = parameter_number(message->method, local);
    if (name)
        append(message, name);
    else if (holds_argument && local == 0 && !(message->method->access & ACC_STATIC))
        append(message, "this");
    else if (holds_argument && number)
        buffer_printf(&message->text, "<parameter%u>", number);
    else
        buffer_printf(&message->text, "<local%u>", local);
}

static bool is_call(uint8_t opcode)
{
    return opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEINTERFACE;
}

static bool is_named_load(uint8_t opcode)
{
    return opcode == BC_ILOAD || opcode == BC_ALOAD || (opcode >= BC_ILOAD_0 && opcode <= BC_ILOAD_3) ||
           (opcode >= BC_ALOAD_0 && opcode <= BC_ALOAD_3);
}

static bool append_constant(Message *message, const uint8_t *instruction)
{
    uint8_t opcode = instruction[0];
    if (opcode == BC_ACONST_NULL)
        append(message, "null");
    else if (opcode >= BC_ICONST_M1 && opcode <= BC_ICONST_5)
        buffer_printf(&message->text, "%d", opcode - BC_ICONST_0);
    else if (opcode == BC_BIPUSH)
        buffer_printf(&message->text, "%d", (int8_t)instruction[1]);
    else if (opcode == BC_SIPUSH)
        buffer_printf(&message->text, "%d", (int16_t)read_u16(instruction + 1));
    else
        return false;
    return true;
}

static bool append_operand(Message *message, uint32_t bci, uint32_t below, unsigned links);

static void append_element(Message *message, uint32_t load, unsigned links)
{
    if (!append_operand(message, load, 1, links - 1))
        append(message, "<array>");
    append(message, "[");
    message->index_nesting++;
    if (message->index_nesting > MAX_INDEX_NESTING || !append_operand(message, load, 0, links))
        append(message, "...");
    message->index_nesting--;
    append(message, "]");
}

/* Writes the expression that gave the slot `below` others before the instruction at `bci`. False, with
 * nothing written, if it has no name. */
static bool append_operand(Message *message, uint32_t bci, uint32_t below, unsigned links)
{
    uint16_t source = operand_source(&message->analysis, bci, below);
    if (links == 0 || source == NO_SOURCE)
        return false;
    const uint8_t *instruction = message->analysis.body.bytecode + source;
    uint8_t opcode = operand_opcode(instruction);
    if (is_named_load(opcode)) {
        append_local(message, source, bci);
    } else if (opcode == BC_IALOAD || opcode == BC_AALOAD) {
        append_element(message, source, links);
    } else if (opcode == BC_GETSTATIC) {
        append_qualified_name(message, member_of(message, instruction));
    } else if (opcode == BC_GETFIELD) {
        if (append_operand(message, source, 0, links - 1))
            append(message, ".");
        append(message, member_of(message, instruction).name->text);
    } else if (is_call(opcode)) {
        append_method(message, member_of(message, instruction));
    } else {
        return append_constant(message, instruction);
    }
    return true;
}

/* The null is the lowest slot that the instruction pops. */
static void append_cause(Message *message, uint32_t bci)
{
    const uint8_t *code = message->analysis.body.bytecode;
    uint32_t below = operand_pops(method_version(message->method), code, bci) - 1;
    uint16_t source = operand_source(&message->analysis, bci, below);
    if (source == NO_SOURCE)
        return;
    append(message, is_call(code[source]) ? " because the return value of \"" : " because \"");
    if (append_operand(message, bci, below, MAX_LINKS))
        append(message, "\" is null");
}

/* False, with nothing written, if the instruction does not use a reference that may be null. */
static bool append_action(Message *message, const uint8_t *instruction)
{
    /* In the order of the array loads, and of the stores. */
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    uint8_t opcode = instruction[0];
    switch (opcode) {
    case BC_IALOAD ... BC_SALOAD:
        buffer_printf(&message->text, "Cannot load from %s array", elements[opcode - BC_IALOAD]);
        return true;
    case BC_IASTORE ... BC_SASTORE:
        buffer_printf(&message->text, "Cannot store to %s array", elements[opcode - BC_IASTORE]);
        return true;
    case BC_ARRAYLENGTH:
        append(message, "Cannot read the array length");
        return true;
    case BC_ATHROW:
        append(message, "Cannot throw exception");
        return true;
    case BC_MONITORENTER:
    case BC_MONITOREXIT:
        buffer_printf(&message->text, "Cannot %s synchronized block",
                      opcode == BC_MONITORENTER ? "enter" : "exit");
        return true;
    case BC_GETFIELD:
    case BC_PUTFIELD:
        buffer_printf(&message->text, "Cannot %s field \"%s\"", opcode == BC_GETFIELD ? "read" : "assign",
                      member_of(message, instruction).name->text);
        return true;
    case BC_INVOKEVIRTUAL:
    case BC_INVOKESPECIAL:
    case BC_INVOKEINTERFACE:
        if (member_of(message, instruction).name == SYMBOL("<init>"))
            return false;
        append(message, "Cannot invoke \"");
        append_method(message, member_of(message, instruction));
        append(message, "\"");
        return true;
    default:
        return false;
    }
}

char *null_message(const Method *method, uint32_t bci)
{
    Message message = {.method = method};
    if (!method->code_attribute || !append_action(&message, method_body(method).bytecode + bci))
        return NULL;
    message.analysis = operand_sources_find(method, bci);
    append_cause(&message, bci);
    operand_sources_free(&message.analysis);
    return message.text.bytes;
}
