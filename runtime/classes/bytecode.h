/* The JVM's bytecodes (JVMS 6.5): their numbers, sizes and effects on the operand stack. */
#pragma once

#include <stdbool.h>

#include "runtime/base/util.h"

/* X(NAME, name, length or 0 if it varies, slots popped, slots pushed), in opcode order. -1 stands where a
 * descriptor or an operand decides. */
// clang-format off
#define BYTECODES(X) \
    X(NOP, "nop", 1, 0, 0) \
    X(ACONST_NULL, "aconst_null", 1, 0, 1) \
    X(ICONST_M1, "iconst_m1", 1, 0, 1) \
    X(ICONST_0, "iconst_0", 1, 0, 1) \
    X(ICONST_1, "iconst_1", 1, 0, 1) \
    X(ICONST_2, "iconst_2", 1, 0, 1) \
    X(ICONST_3, "iconst_3", 1, 0, 1) \
    X(ICONST_4, "iconst_4", 1, 0, 1) \
    X(ICONST_5, "iconst_5", 1, 0, 1) \
    X(LCONST_0, "lconst_0", 1, 0, 2) \
    X(LCONST_1, "lconst_1", 1, 0, 2) \
    X(FCONST_0, "fconst_0", 1, 0, 1) \
    X(FCONST_1, "fconst_1", 1, 0, 1) \
    X(FCONST_2, "fconst_2", 1, 0, 1) \
    X(DCONST_0, "dconst_0", 1, 0, 2) \
    X(DCONST_1, "dconst_1", 1, 0, 2) \
    X(BIPUSH, "bipush", 2, 0, 1) \
    X(SIPUSH, "sipush", 3, 0, 1) \
    X(LDC, "ldc", 2, 0, 1) \
    X(LDC_W, "ldc_w", 3, 0, 1) \
    X(LDC2_W, "ldc2_w", 3, 0, 2) \
    X(ILOAD, "iload", 2, 0, 1) \
    X(LLOAD, "lload", 2, 0, 2) \
    X(FLOAD, "fload", 2, 0, 1) \
    X(DLOAD, "dload", 2, 0, 2) \
    X(ALOAD, "aload", 2, 0, 1) \
    X(ILOAD_0, "iload_0", 1, 0, 1) \
    X(ILOAD_1, "iload_1", 1, 0, 1) \
    X(ILOAD_2, "iload_2", 1, 0, 1) \
    X(ILOAD_3, "iload_3", 1, 0, 1) \
    X(LLOAD_0, "lload_0", 1, 0, 2) \
    X(LLOAD_1, "lload_1", 1, 0, 2) \
    X(LLOAD_2, "lload_2", 1, 0, 2) \
    X(LLOAD_3, "lload_3", 1, 0, 2) \
    X(FLOAD_0, "fload_0", 1, 0, 1) \
    X(FLOAD_1, "fload_1", 1, 0, 1) \
    X(FLOAD_2, "fload_2", 1, 0, 1) \
    X(FLOAD_3, "fload_3", 1, 0, 1) \
    X(DLOAD_0, "dload_0", 1, 0, 2) \
    X(DLOAD_1, "dload_1", 1, 0, 2) \
    X(DLOAD_2, "dload_2", 1, 0, 2) \
    X(DLOAD_3, "dload_3", 1, 0, 2) \
    X(ALOAD_0, "aload_0", 1, 0, 1) \
    X(ALOAD_1, "aload_1", 1, 0, 1) \
    X(ALOAD_2, "aload_2", 1, 0, 1) \
    X(ALOAD_3, "aload_3", 1, 0, 1) \
    X(IALOAD, "iaload", 1, 2, 1) \
    X(LALOAD, "laload", 1, 2, 2) \
    X(FALOAD, "faload", 1, 2, 1) \
    X(DALOAD, "daload", 1, 2, 2) \
    X(AALOAD, "aaload", 1, 2, 1) \
    X(BALOAD, "baload", 1, 2, 1) \
    X(CALOAD, "caload", 1, 2, 1) \
    X(SALOAD, "saload", 1, 2, 1) \
    X(ISTORE, "istore", 2, 1, 0) \
    X(LSTORE, "lstore", 2, 2, 0) \
    X(FSTORE, "fstore", 2, 1, 0) \
    X(DSTORE, "dstore", 2, 2, 0) \
    X(ASTORE, "astore", 2, 1, 0) \
    X(ISTORE_0, "istore_0", 1, 1, 0) \
    X(ISTORE_1, "istore_1", 1, 1, 0) \
    X(ISTORE_2, "istore_2", 1, 1, 0) \
    X(ISTORE_3, "istore_3", 1, 1, 0) \
    X(LSTORE_0, "lstore_0", 1, 2, 0) \
    X(LSTORE_1, "lstore_1", 1, 2, 0) \
    X(LSTORE_2, "lstore_2", 1, 2, 0) \
    X(LSTORE_3, "lstore_3", 1, 2, 0) \
    X(FSTORE_0, "fstore_0", 1, 1, 0) \
    X(FSTORE_1, "fstore_1", 1, 1, 0) \
    X(FSTORE_2, "fstore_2", 1, 1, 0) \
    X(FSTORE_3, "fstore_3", 1, 1, 0) \
    X(DSTORE_0, "dstore_0", 1, 2, 0) \
    X(DSTORE_1, "dstore_1", 1, 2, 0) \
    X(DSTORE_2, "dstore_2", 1, 2, 0) \
    X(DSTORE_3, "dstore_3", 1, 2, 0) \
    X(ASTORE_0, "astore_0", 1, 1, 0) \
    X(ASTORE_1, "astore_1", 1, 1, 0) \
    X(ASTORE_2, "astore_2", 1, 1, 0) \
    X(ASTORE_3, "astore_3", 1, 1, 0) \
    X(IASTORE, "iastore", 1, 3, 0) \
    X(LASTORE, "lastore", 1, 4, 0) \
    X(FASTORE, "fastore", 1, 3, 0) \
    X(DASTORE, "dastore", 1, 4, 0) \
    X(AASTORE, "aastore", 1, 3, 0) \
    X(BASTORE, "bastore", 1, 3, 0) \
    X(CASTORE, "castore", 1, 3, 0) \
    X(SASTORE, "sastore", 1, 3, 0) \
    X(POP, "pop", 1, 1, 0) \
    X(POP2, "pop2", 1, 2, 0) \
    X(DUP, "dup", 1, 1, 2) \
    X(DUP_X1, "dup_x1", 1, 2, 3) \
    X(DUP_X2, "dup_x2", 1, 3, 4) \
    X(DUP2, "dup2", 1, 2, 4) \
    X(DUP2_X1, "dup2_x1", 1, 3, 5) \
    X(DUP2_X2, "dup2_x2", 1, 4, 6) \
    X(SWAP, "swap", 1, 2, 2) \
    X(IADD, "iadd", 1, 2, 1) \
    X(LADD, "ladd", 1, 4, 2) \
    X(FADD, "fadd", 1, 2, 1) \
    X(DADD, "dadd", 1, 4, 2) \
    X(ISUB, "isub", 1, 2, 1) \
    X(LSUB, "lsub", 1, 4, 2) \
    X(FSUB, "fsub", 1, 2, 1) \
    X(DSUB, "dsub", 1, 4, 2) \
    X(IMUL, "imul", 1, 2, 1) \
    X(LMUL, "lmul", 1, 4, 2) \
    X(FMUL, "fmul", 1, 2, 1) \
    X(DMUL, "dmul", 1, 4, 2) \
    X(IDIV, "idiv", 1, 2, 1) \
    X(LDIV, "ldiv", 1, 4, 2) \
    X(FDIV, "fdiv", 1, 2, 1) \
    X(DDIV, "ddiv", 1, 4, 2) \
    X(IREM, "irem", 1, 2, 1) \
    X(LREM, "lrem", 1, 4, 2) \
    X(FREM, "frem", 1, 2, 1) \
    X(DREM, "drem", 1, 4, 2) \
    X(INEG, "ineg", 1, 1, 1) \
    X(LNEG, "lneg", 1, 2, 2) \
    X(FNEG, "fneg", 1, 1, 1) \
    X(DNEG, "dneg", 1, 2, 2) \
    X(ISHL, "ishl", 1, 2, 1) \
    X(LSHL, "lshl", 1, 3, 2) \
    X(ISHR, "ishr", 1, 2, 1) \
    X(LSHR, "lshr", 1, 3, 2) \
    X(IUSHR, "iushr", 1, 2, 1) \
    X(LUSHR, "lushr", 1, 3, 2) \
    X(IAND, "iand", 1, 2, 1) \
    X(LAND, "land", 1, 4, 2) \
    X(IOR, "ior", 1, 2, 1) \
    X(LOR, "lor", 1, 4, 2) \
    X(IXOR, "ixor", 1, 2, 1) \
    X(LXOR, "lxor", 1, 4, 2) \
    X(IINC, "iinc", 3, 0, 0) \
    X(I2L, "i2l", 1, 1, 2) \
    X(I2F, "i2f", 1, 1, 1) \
    X(I2D, "i2d", 1, 1, 2) \
    X(L2I, "l2i", 1, 2, 1) \
    X(L2F, "l2f", 1, 2, 1) \
    X(L2D, "l2d", 1, 2, 2) \
    X(F2I, "f2i", 1, 1, 1) \
    X(F2L, "f2l", 1, 1, 2) \
    X(F2D, "f2d", 1, 1, 2) \
    X(D2I, "d2i", 1, 2, 1) \
    X(D2L, "d2l", 1, 2, 2) \
    X(D2F, "d2f", 1, 2, 1) \
    X(I2B, "i2b", 1, 1, 1) \
    X(I2C, "i2c", 1, 1, 1) \
    X(I2S, "i2s", 1, 1, 1) \
    X(LCMP, "lcmp", 1, 4, 1) \
    X(FCMPL, "fcmpl", 1, 2, 1) \
    X(FCMPG, "fcmpg", 1, 2, 1) \
    X(DCMPL, "dcmpl", 1, 4, 1) \
    X(DCMPG, "dcmpg", 1, 4, 1) \
    X(IFEQ, "ifeq", 3, 1, 0) \
    X(IFNE, "ifne", 3, 1, 0) \
    X(IFLT, "iflt", 3, 1, 0) \
    X(IFGE, "ifge", 3, 1, 0) \
    X(IFGT, "ifgt", 3, 1, 0) \
    X(IFLE, "ifle", 3, 1, 0) \
    X(IF_ICMPEQ, "if_icmpeq", 3, 2, 0) \
    X(IF_ICMPNE, "if_icmpne", 3, 2, 0) \
    X(IF_ICMPLT, "if_icmplt", 3, 2, 0) \
    X(IF_ICMPGE, "if_icmpge", 3, 2, 0) \
    X(IF_ICMPGT, "if_icmpgt", 3, 2, 0) \
    X(IF_ICMPLE, "if_icmple", 3, 2, 0) \
    X(IF_ACMPEQ, "if_acmpeq", 3, 2, 0) \
    X(IF_ACMPNE, "if_acmpne", 3, 2, 0) \
    X(GOTO, "goto", 3, 0, 0) \
    X(JSR, "jsr", 3, 0, 1) \
    X(RET, "ret", 2, 0, 0) \
    X(TABLESWITCH, "tableswitch", 0, 1, 0) \
    X(LOOKUPSWITCH, "lookupswitch", 0, 1, 0) \
    X(IRETURN, "ireturn", 1, 1, 0) \
    X(LRETURN, "lreturn", 1, 2, 0) \
    X(FRETURN, "freturn", 1, 1, 0) \
    X(DRETURN, "dreturn", 1, 2, 0) \
    X(ARETURN, "areturn", 1, 1, 0) \
    X(RETURN, "return", 1, 0, 0) \
    X(GETSTATIC, "getstatic", 3, 0, -1) \
    X(PUTSTATIC, "putstatic", 3, -1, 0) \
    X(GETFIELD, "getfield", 3, 1, -1) \
    X(PUTFIELD, "putfield", 3, -1, 0) \
    X(INVOKEVIRTUAL, "invokevirtual", 3, -1, -1) \
    X(INVOKESPECIAL, "invokespecial", 3, -1, -1) \
    X(INVOKESTATIC, "invokestatic", 3, -1, -1) \
    X(INVOKEINTERFACE, "invokeinterface", 5, -1, -1) \
    X(INVOKEDYNAMIC, "invokedynamic", 5, -1, -1) \
    X(NEW, "new", 3, 0, 1) \
    X(NEWARRAY, "newarray", 2, 1, 1) \
    X(ANEWARRAY, "anewarray", 3, 1, 1) \
    X(ARRAYLENGTH, "arraylength", 1, 1, 1) \
    X(ATHROW, "athrow", 1, 1, 0) \
    X(CHECKCAST, "checkcast", 3, 1, 1) \
    X(INSTANCEOF, "instanceof", 3, 1, 1) \
    X(MONITORENTER, "monitorenter", 1, 1, 0) \
    X(MONITOREXIT, "monitorexit", 1, 1, 0) \
    X(WIDE, "wide", 0, 0, 0) \
    X(MULTIANEWARRAY, "multianewarray", 4, -1, 1) \
    X(IFNULL, "ifnull", 3, 1, 0) \
    X(IFNONNULL, "ifnonnull", 3, 1, 0) \
    X(GOTO_W, "goto_w", 5, 0, 0) \
    X(JSR_W, "jsr_w", 5, 0, 1)
// clang-format on

typedef enum {
#define X(NAME, name, length, pops, pushes) BC_##NAME,
    BYTECODES(X)
#undef X
    BYTECODE_COUNT
} Bytecode;

_Static_assert(BC_JSR_W == 201, "the list is in opcode order");

typedef struct {
    _Alignas(4) uint8_t length;
    int8_t pops, pushes;
} BytecodeShape;

/* All zero for an unknown opcode. */
extern const BytecodeShape bytecode_shapes[UINT8_MAX + 1] __attribute__((visibility("hidden")));

/* Each takes an opcode below BYTECODE_COUNT. */
const char *bytecode_name(uint8_t opcode);

static inline int bytecode_pops(uint8_t opcode)
{
    return bytecode_shapes[opcode].pops;
}

static inline int bytecode_pushes(uint8_t opcode)
{
    return bytecode_shapes[opcode].pushes;
}

uint32_t bytecode_length_slow(const uint8_t *code, uint32_t bci, uint32_t code_length);

/* The length of the instruction at `bci`; 0 if it is unknown, malformed or runs past `code_length`. */
static inline uint32_t bytecode_length(const uint8_t *code, uint32_t bci, uint32_t code_length)
{
    uint32_t length = bytecode_shapes[code[bci]].length;
    return likely(length && bci + length <= code_length) ? length
                                                         : bytecode_length_slow(code, bci, code_length);
}

/* The padded operands of the switch at `bci`, starting with its default offset. */
static inline const uint8_t *bytecode_switch_operands(const uint8_t *code, uint32_t bci)
{
    return code + ((bci + 4) & ~3U);
}

/* How many branch targets the well-formed instruction at `bci` has, and each of them. A switch's default is
 * its first. */
static inline uint32_t bytecode_target_count(const uint8_t *code, uint32_t bci)
{
    uint8_t opcode = code[bci];
    const uint8_t *operands = bytecode_switch_operands(code, bci);
    if (opcode == BC_TABLESWITCH)
        return read_u32(operands + 8) - read_u32(operands + 4) + 2;
    if (opcode == BC_LOOKUPSWITCH)
        return read_u32(operands + 4) + 1;
    return (opcode >= BC_IFEQ && opcode <= BC_JSR) || opcode >= BC_IFNULL;
}

int64_t bytecode_target(const uint8_t *code, uint32_t bci, uint32_t index);

typedef struct {
    uint8_t opcode; /* With short forms turned into general ones: iload for iload_1. */
    uint32_t index;
} LocalAccess;

/* False unless the bytecode loads, stores, increments or returns through a local. */
static inline bool bytecode_local_access(const uint8_t *bytecode, LocalAccess *access)
{
    uint8_t opcode = *bytecode;
    switch (opcode) {
    case BC_WIDE:
        *access = (LocalAccess){bytecode[1], read_u16(bytecode + 2)};
        return true;
    case BC_ILOAD ... BC_ALOAD:
    case BC_ISTORE ... BC_ASTORE:
    case BC_IINC:
    case BC_RET:
        *access = (LocalAccess){opcode, bytecode[1]};
        return true;
    case BC_ILOAD_0 ... BC_ALOAD_3:
        *access = (LocalAccess){BC_ILOAD + (opcode - BC_ILOAD_0) / 4, (opcode - BC_ILOAD_0) % 4};
        return true;
    case BC_ISTORE_0 ... BC_ASTORE_3:
        *access = (LocalAccess){BC_ISTORE + (opcode - BC_ISTORE_0) / 4, (opcode - BC_ISTORE_0) % 4};
        return true;
    default:
        return false;
    }
}
