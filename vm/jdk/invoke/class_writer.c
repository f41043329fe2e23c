#include "vm/jdk/invoke/class_writer.h"

#include <stdlib.h>
#include <string.h>

#include "loader/load/define.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jdk/invoke/call_site.h"

#define CLASS_FILE_MAGIC "\xca\xfe\xba\xbe"
#define CLASS_FILE_VERSION 59
#define MAX_ARGUMENT_SLOTS 255
/* A Code attribute's bytes apart from its bytecode, with no handlers and no attributes of its own. */
#define CODE_OVERHEAD_BYTES 12

static void put_u8(Buffer *buffer, unsigned value)
{
    uint8_t byte = (uint8_t)value;
    buffer_append(buffer, &byte, 1);
}

static void put_u16(Buffer *buffer, size_t value)
{
    uint8_t bytes[] = {(uint8_t)(value >> 8), (uint8_t)value};
    buffer_append(buffer, bytes, sizeof bytes);
}

static void put_u32(Buffer *buffer, size_t value)
{
    put_u16(buffer, value >> 16);
    put_u16(buffer, value);
}

static void put_table(Buffer *buffer, const WriterTable *table)
{
    put_u16(buffer, table->count);
    if (table->items.length)
        buffer_append(buffer, table->items.bytes, table->items.length);
}

/* Returns the index of the entry that was just written at `start`, and drops it if the pool has it already.
 */
static uint16_t finish_entry(ClassWriter *w, size_t start)
{
    Buffer *pool = &w->pool.items;
    /* No entry is a prefix of another, so its length need not be known. */
    for (uint32_t i = 0; i < w->pool_offsets.count; i++) {
        const char *entry = pool->bytes + w->pool_offsets.items[i];
        if (*entry == pool->bytes[start] && memcmp(entry, pool->bytes + start, pool->length - start) == 0) {
            pool->length = start;
            return (uint16_t)(i + 1);
        }
    }
    VECTOR_PUSH(&w->pool_offsets, (uint32_t)start);
    w->too_large |= w->pool.count >= UINT16_MAX;
    return (uint16_t)w->pool.count++;
}

static uint16_t text_entry(ClassWriter *w, const char *text)
{
    size_t start = w->pool.items.length;
    size_t length = strlen(text);
    w->too_large |= length > UINT16_MAX;
    put_u8(&w->pool.items, POOL_UTF8);
    put_u16(&w->pool.items, length);
    buffer_append(&w->pool.items, text, length);
    return finish_entry(w, start);
}

/* An entry that holds one index, or two if `second` is not 0. */
static uint16_t index_entry(ClassWriter *w, PoolTag tag, uint16_t first, uint16_t second)
{
    size_t start = w->pool.items.length;
    put_u8(&w->pool.items, tag);
    put_u16(&w->pool.items, first);
    if (second)
        put_u16(&w->pool.items, second);
    return finish_entry(w, start);
}

static uint16_t class_entry(ClassWriter *w, const char *name)
{
    return index_entry(w, POOL_CLASS, text_entry(w, name), 0);
}

static uint16_t member_entry(ClassWriter *w, PoolTag tag, const char *class_name, const char *name,
                             const char *descriptor)
{
    uint16_t class = class_entry(w, class_name);
    uint16_t name_index = text_entry(w, name);
    uint16_t name_and_type = index_entry(w, POOL_NAME_AND_TYPE, name_index, text_entry(w, descriptor));
    return index_entry(w, tag, class, name_and_type);
}

ClassWriter writer_new(Class *host, const char *suffix)
{
    return (ClassWriter){.host = host, .name = xasprintf("%s%s", host->name->text, suffix), .pool.count = 1};
}

void writer_release(ClassWriter *w)
{
    free(w->name);
    free(w->pool.items.bytes);
    free(w->interfaces.items.bytes);
    free(w->fields.items.bytes);
    free(w->methods.items.bytes);
    free(w->pool_offsets.items);
    free(w->code.bytes);
}

static int type_slots(BasicType type)
{
    if (type == TYPE_VOID)
        return 0;
    return type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

typedef struct {
    int arguments, result;
} CallSlots;

static CallSlots call_slots(const char *descriptor, bool is_static)
{
    CallSlots slots = {.arguments = !is_static};
    const char *next = descriptor + 1;
    for (; *next != ')'; next = descriptor_skip(next))
        slots.arguments += type_slots(descriptor_type(next));
    slots.result = type_slots(descriptor_type(next + 1));
    return slots;
}

void writer_add_interface(ClassWriter *w, const char *name)
{
    uint16_t index = class_entry(w, name);
    for (size_t i = 0; i < w->interfaces.count; i++)
        if (read_u16((const uint8_t *)w->interfaces.items.bytes + 2 * i) == index)
            return;
    put_u16(&w->interfaces.items, index);
    w->interfaces.count++;
}

static void begin_member(ClassWriter *w, WriterTable *table, uint16_t access, const char *name,
                         const char *descriptor)
{
    put_u16(&table->items, access);
    put_u16(&table->items, text_entry(w, name));
    put_u16(&table->items, text_entry(w, descriptor));
    table->count++;
}

void writer_add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor)
{
    begin_member(w, &w->fields, access, name, descriptor);
    put_u16(&w->fields.items, 0); /* attributes_count */
}

void writer_add_method(ClassWriter *w, uint16_t access, const char *name, const char *descriptor)
{
    Buffer *out = &w->methods.items;
    int argument_slots = call_slots(descriptor, access & ACC_STATIC).arguments;
    w->too_large |= argument_slots > MAX_ARGUMENT_SLOTS || w->code.length > UINT16_MAX;
    begin_member(w, &w->methods, access, name, descriptor);
    put_u16(out, access & ACC_NATIVE ? 0 : 1); /* attributes_count */
    if (access & ACC_NATIVE)
        return;
    put_u16(out, text_entry(w, "Code"));
    put_u32(out, w->code.length + CODE_OVERHEAD_BYTES);
    put_u16(out, w->max_depth_slots);
    put_u16(out, argument_slots);
    put_u32(out, w->code.length);
    buffer_append(out, w->code.bytes, w->code.length);
    put_u16(out, 0); /* exception_table_length */
    put_u16(out, 0); /* attributes_count */
    w->code.length = 0;
    w->depth_slots = w->max_depth_slots = 0;
}

static void put_opcode(ClassWriter *w, Bytecode op, int pops, int pushes)
{
    put_u8(&w->code, op);
    w->depth_slots += pushes - pops;
    if (w->depth_slots > w->max_depth_slots)
        w->max_depth_slots = w->depth_slots;
}

void emit_op(ClassWriter *w, Bytecode op)
{
    put_opcode(w, op, bytecode_pops(op), bytecode_pushes(op));
}

static void emit_with_operand(ClassWriter *w, Bytecode op, uint16_t operand)
{
    emit_op(w, op);
    put_u16(&w->code, operand);
}

void emit_branch(ClassWriter *w, Bytecode op, unsigned skipped_bytes)
{
    emit_with_operand(w, op, (uint16_t)(3 + skipped_bytes));
}

void emit_int(ClassWriter *w, int16_t value)
{
    emit_with_operand(w, BC_SIPUSH, (uint16_t)value);
}

void emit_string(ClassWriter *w, const char *text)
{
    emit_with_operand(w, BC_LDC_W, index_entry(w, POOL_STRING, text_entry(w, text), 0));
}

/* Loads and returns come in the order int, long, float, double, reference; returns end with void. */
static unsigned opcode_offset(BasicType type)
{
    static const char order[] = "IJFDLV";
    const char *place = strchr(order, (int)type);
    return place ? (unsigned)(place - order) : 0;
}

unsigned emit_load(ClassWriter *w, BasicType type, unsigned slot)
{
    if (slot <= 3) {
        emit_op(w, BC_ILOAD_0 + 4 * opcode_offset(type) + slot);
    } else {
        emit_op(w, BC_ILOAD + opcode_offset(type));
        put_u8(&w->code, slot);
    }
    return slot + type_slots(type);
}

void emit_return(ClassWriter *w, BasicType type)
{
    emit_op(w, BC_IRETURN + opcode_offset(type));
}

void emit_class_op(ClassWriter *w, Bytecode op, const char *class_name)
{
    emit_with_operand(w, op, class_entry(w, class_name));
}

void emit_field_op(ClassWriter *w, Bytecode op, const char *class_name, const char *name,
                   const char *descriptor)
{
    int slots = type_slots(descriptor_type(descriptor));
    put_opcode(w, op, op == BC_GETFIELD ? 1 : 1 + slots, op == BC_GETFIELD ? slots : 0);
    put_u16(&w->code, member_entry(w, POOL_FIELDREF, class_name, name, descriptor));
}

static void put_call(ClassWriter *w, Bytecode op, uint16_t index, const char *descriptor)
{
    CallSlots slots = call_slots(descriptor, op == BC_INVOKESTATIC);
    put_opcode(w, op, slots.arguments, slots.result);
    put_u16(&w->code, index);
    if (op == BC_INVOKEINTERFACE) {
        put_u8(&w->code, slots.arguments);
        put_u8(&w->code, 0);
    }
}

void emit_call(ClassWriter *w, Bytecode op, const char *class_name, const char *name, const char *descriptor)
{
    put_call(w, op, member_entry(w, POOL_METHODREF, class_name, name, descriptor), descriptor);
}

void emit_interface_call(ClassWriter *w, Bytecode op, const char *class_name, const char *name,
                         const char *descriptor)
{
    put_call(w, op, member_entry(w, POOL_INTERFACE_METHODREF, class_name, name, descriptor), descriptor);
}

static Buffer assemble(ClassWriter *w)
{
    uint16_t this_class = class_entry(w, w->name);
    uint16_t super_class = class_entry(w, "java/lang/Object");
    Buffer file = {0};
    buffer_append(&file, CLASS_FILE_MAGIC, sizeof CLASS_FILE_MAGIC - 1);
    put_u32(&file, CLASS_FILE_VERSION); /* The minor version, 0, comes first. */
    put_table(&file, &w->pool);
    put_u16(&file, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC);
    put_u16(&file, this_class);
    put_u16(&file, super_class);
    put_table(&file, &w->interfaces);
    put_table(&file, &w->fields);
    put_table(&file, &w->methods);
    put_u16(&file, 0); /* attributes_count */
    return file;
}

Method *writer_define(Thread *t, ClassWriter *w)
{
    HANDLE_SCOPE(t);
    Buffer file = assemble(w);
    Ref domain = object_get_ref(w->host->mirror, release_protection_domain_offset());
    ClassDefinition definition = {
        .loader = w->host->loader,
        .name = w->name,
        .bytes = (const uint8_t *)file.bytes,
        .length = file.length,
        .source = class_external_name(w->host),
        .protection_domain = handle_new(t, domain),
        .nestmate_of = class_original(w->host),
        .hidden = true,
        .strong = !(w->host->flags & CLASS_VERSION),
        .generated = true,
    };
    Class *class = w->too_large ? NULL : loader_define(t, &definition);
    free(file.bytes);
    /* What a version of a redefined class needs is freed with that version. */
    if (!class || (!definition.strong && !mirror_keep(t, w->host, handle_new(t, class->mirror))))
        return NULL;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if ((method->access & HELPER_ACCESS) == HELPER_ACCESS)
            method->attributes = NULL;
    return class_initialize(t, class) ? &class->methods[class->method_count - 1] : NULL;
}

bool link_is_generated_helper(const Method *method)
{
    return !method->attributes && (method->holder->flags & CLASS_HIDDEN);
}
