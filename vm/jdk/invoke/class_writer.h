/* Writes a small class file and defines it as a hidden nestmate of its host, with the host's loader and
 * protection domain. The class is final and synthetic, extends Object, and is not verified: its code must be
 * type-safe. Only writer_define collects. */
#pragma once

#include "runtime/classes/bytecode.h"
#include "runtime/stacks/thread.h"

/* The access of a method that serves the VM alone. Once its class is defined, such a method has null
 * `attributes`, which no class file can bring about: see link_is_generated_helper. */
#define HELPER_ACCESS (ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC)

typedef struct {
    Buffer items;
    uint32_t count;
} WriterTable;

typedef struct {
    Class *host;
    char *name;
    WriterTable pool, interfaces, fields, methods;
    VECTOR(uint32_t) pool_offsets;
    bool too_large;
    /* The method being written. */
    Buffer code;
    int depth_slots, max_depth_slots;
} ClassWriter;

/* Declares a writer that is released at the end of the block. The class's name is the host's plus `suffix`.
 */
#define CLASS_WRITER(variable, host, suffix) \
    __attribute__((cleanup(writer_release))) ClassWriter variable = writer_new(host, suffix)
ClassWriter writer_new(Class *host, const char *suffix);
void writer_release(ClassWriter *w);

/* Adding the same interface again has no effect. */
void writer_add_interface(ClassWriter *w, const char *name);
void writer_add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor);
/* Unless the method is native, its body is the code emitted since the previous one was added. Its only local
 * variables are its arguments. */
void writer_add_method(ClassWriter *w, uint16_t access, const char *name, const char *descriptor);

/* An instruction without operands. */
void emit_op(ClassWriter *w, Bytecode op);
/* A branch over the next `skipped_bytes` of code, which must leave the stack as deep as they found it. */
void emit_branch(ClassWriter *w, Bytecode op, unsigned skipped_bytes);
void emit_int(ClassWriter *w, int16_t value);
void emit_string(ClassWriter *w, const char *text);
/* Pushes a local variable, and returns the slot of the next one. */
unsigned emit_load(ClassWriter *w, BasicType type, unsigned slot);
void emit_return(ClassWriter *w, BasicType type);
/* new, anewarray, checkcast, instanceof, or ldc_w of a class. */
void emit_class_op(ClassWriter *w, Bytecode op, const char *class_name);
/* getfield or putfield. */
void emit_field_op(ClassWriter *w, Bytecode op, const char *class_name, const char *name,
                   const char *descriptor);
/* A call of a class's method, and of an interface's. */
void emit_call(ClassWriter *w, Bytecode op, const char *class_name, const char *name, const char *descriptor);
void emit_interface_call(ClassWriter *w, Bytecode op, const char *class_name, const char *name,
                         const char *descriptor);

/* Defines and initialises the class, and returns its last method. Null, with no exception, if the class
 * exceeds the limits of a class file. */
MUST_USE Method *writer_define(Thread *t, ClassWriter *w);
