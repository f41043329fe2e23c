/* What each bytecode becomes. */
#include <stdlib.h>

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/options/options.h"
#include "vm/code/kinds.h"
#include "vm/code/passes.h"
#include "vm/code/sequence.h"
#include "vm/code/upcalls.h"
#include "vm/decode/state.h"

/* The bytecodes that are one instruction with the same inputs. */
// clang-format off
static const uint16_t direct_ops[BYTECODE_COUNT] = {
    [BC_IALOAD] = OP_iaload, OP_laload, OP_faload, OP_daload, OP_aaload, OP_baload, OP_caload, OP_saload,
    [BC_IASTORE] = OP_iastore, OP_lastore, OP_fastore, OP_dastore, OP_aastore, OP_bastore, OP_castore, OP_sastore,
    [BC_IADD] = OP_iadd, OP_ladd, OP_fadd, OP_dadd, OP_isub, OP_lsub, OP_fsub, OP_dsub,
    OP_imul, OP_lmul, OP_fmul, OP_dmul, OP_idiv, OP_ldiv, OP_fdiv, OP_ddiv, OP_irem, OP_lrem, OP_frem, OP_drem,
    OP_ineg, OP_lneg, OP_fneg, OP_dneg, OP_ishl, OP_lshl, OP_ishr, OP_lshr, OP_iushr, OP_lushr,
    OP_iand, OP_land, OP_ior, OP_lor, OP_ixor, OP_lxor,
    [BC_I2L] = OP_i2l, OP_i2f, OP_i2d, OP_l2i, OP_l2f, OP_l2d, OP_f2i, OP_f2l, OP_f2d, OP_d2i, OP_d2l, OP_d2f,
    OP_i2b, OP_i2c, OP_i2s, OP_lcmp, OP_fcmpl, OP_fcmpg, OP_dcmpl, OP_dcmpg,
    [BC_ARRAYLENGTH] = OP_array_length, OP_throw,
    [BC_MONITORENTER] = OP_monitor_enter, OP_monitor_exit,
};

/* In the order of ifeq to ifle. */
static const uint16_t int_branches[] = {OP_if_ieq, OP_if_ine, OP_if_ilt, OP_if_ige, OP_if_igt, OP_if_ile};
static const uint16_t long_branches[] = {OP_if_leq, OP_if_lne, OP_if_llt, OP_if_lge, OP_if_lgt, OP_if_lle};
// clang-format on

/* A float compare and the test after it, for ifeq to ifle, where NaN compares as less and as greater. */
static const struct {
    OpFamily family;
    bool swap;
} float_branches[2][6] = {
    {{FAMILY_if_floats_eq},
     {FAMILY_if_floats_ne},
     {FAMILY_if_floats_not_le, true},
     {FAMILY_if_floats_le, true},
     {FAMILY_if_floats_lt, true},
     {FAMILY_if_floats_not_lt, true}},
    {{FAMILY_if_floats_eq},
     {FAMILY_if_floats_ne},
     {FAMILY_if_floats_lt},
     {FAMILY_if_floats_not_lt},
     {FAMILY_if_floats_not_le},
     {FAMILY_if_floats_le}},
};

static const struct {
    uint8_t count;
    char order[7];
} shuffles[] = {{1, ""},     {2, ""},      {1, "00"},     {2, "101"}, {3, "2012"},
                {2, "0101"}, {3, "12012"}, {4, "230123"}, {2, "10"}}; /* From pop to swap. */

/* Resolution can throw, even if the instruction itself cannot. */
static void leave_unresolved(Decoder *d)
{
    Assembler *a = &d->assembler;
    *(uint32_t *)assembler_last(a) = op_cell(OP_resolve);
    a->sites.items[a->sites.count - 1].link = a->link;
}

static void apply_unresolved(Decoder *d, Op op)
{
    stack_apply(d, (Instruction){op});
    leave_unresolved(d);
}

static void apply_with_constant(Decoder *d, Instruction instruction, int64_t constant)
{
    stack_push_constant(d, constant, 1);
    stack_apply(d, instruction);
}

/* Cuts the int on top of the stack down to a narrower type. The JDK's own compiler has done so already. */
static void narrow(Decoder *d, BasicType type)
{
    if (type_size_shift(type) > 1 || d->holder->flags & CLASS_TRUSTED)
        return;
    Op op = type == TYPE_BOOLEAN ? OP_iand : type == TYPE_BYTE ? OP_i2b : type == TYPE_CHAR ? OP_i2c : OP_i2s;
    StackEntry *top = &d->stack[d->depth - 1];
    if (top->kind == ENTRY_CONSTANT)
        op_fold(op, (int64_t[]){top->constant, 1}, &top->constant);
    else if (op == OP_iand)
        apply_with_constant(d, (Instruction){op}, 1);
    else
        stack_apply(d, (Instruction){op});
}

void decoder_emit_return(Decoder *d)
{
    BasicType type = d->method->return_type;
    if (d->method->access & ACC_SYNCHRONIZED) {
        if (unlikely(passes.debuggable))
            points_close_block(d);
        uint32_t link = d->assembler.link;
        d->assembler.link = 0;
        decoder_emit(d, &(Instruction){OP_monitor_exit, 0, 1, {{(uint16_t)d->lock_slot}}});
        d->assembler.link = link;
    }
    d->depth -= type_width(type) == 2;
    stack_apply(d, (Instruction){type == TYPE_VOID  ? OP_return_void
                                 : type == TYPE_REF ? OP_return_ref
                                                    : OP_return_value});
}

static bool decode_local_access(Decoder *d, const uint8_t *bytecode, LocalAccess access)
{
    if (access.opcode == BC_RET) {
        decode_ret(d, access.index);
        return false;
    }
    if (access.opcode == BC_ASTORE && d->subroutines && subroutines_store_address(d, access.index))
        return true;
    uint32_t slot =
        decoder_local_slot(d, access.index, access.opcode == BC_ALOAD || access.opcode == BC_ASTORE);
    if (access.opcode == BC_IINC) {
        int32_t increment = *bytecode == BC_WIDE ? (int16_t)read_u16(bytecode + 4) : (int8_t)bytecode[2];
        stack_release_local(d, slot);
        Instruction add = {OP_iadd_constant, (uint16_t)slot, 1, {{(uint16_t)slot}}};
        IMMEDIATE(&add, b) = increment;
        decoder_emit(d, &add);
    } else if (access.opcode <= BC_ALOAD) {
        stack_push_slot(d, slot, (unsigned)bytecode_pushes(access.opcode));
    } else {
        stack_store_local(d, slot, (unsigned)bytecode_pops(access.opcode));
    }
    return true;
}

static void decode_ldc(Decoder *d, uint32_t index, unsigned width)
{
    PoolTag tag = pool_tag(d->holder, index);
    if (tag >= POOL_INTEGER && tag <= POOL_DOUBLE) {
        Value number = pool_number(d->holder, index);
        stack_push_constant(d, width == 2 ? number.j : number.i, width);
    } else if (tag == POOL_DYNAMIC &&
               descriptor_type((const char *)pool_member_descriptor(d->holder, index).bytes) != TYPE_REF) {
        apply_unresolved(d, OP_constant_wide);
        stack_push_slot(d, d->stack[--d->depth].slot, width);
    } else {
        apply_unresolved(d, tag == POOL_CLASS ? OP_constant_class : OP_constant_ref);
    }
}

static void decode_field(Decoder *d, uint8_t opcode, uint32_t index)
{
    BasicType type = descriptor_type((const char *)pool_member_descriptor(d->holder, index).bytes);
    bool is_store = opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD;
    if (is_store && type == TYPE_BOOLEAN)
        narrow(d, type);
    apply_unresolved(d, op_for_field(opcode <= BC_PUTSTATIC, false, is_store, width_of(type)));
}

/* Emits a variadic instruction whose inputs start at `depth`. */
static void apply_variadic(Decoder *d, Op op, uint32_t depth, const Input *inputs, uint32_t count,
                           unsigned width)
{
    Instruction instruction = {op, stack_home(d, depth), count, .listed_inputs = inputs};
    for (uint32_t i = 0; i < count && i < MAX_FIXED_ARGUMENTS; i++)
        instruction.fixed_inputs[i] = inputs[i];
    decoder_emit(d, &instruction);
    leave_unresolved(d);
    d->depth = depth;
    stack_push_slot(d, instruction.out, width);
}

static void decode_invoke(Decoder *d, uint8_t opcode, uint32_t index)
{
    const char *descriptor = (const char *)pool_member_descriptor(d->holder, index).bytes, *p;
    bool has_receiver = opcode != BC_INVOKESTATIC && opcode != BC_INVOKEDYNAMIC;
    uint32_t first = d->depth - has_receiver;
    for (p = descriptor + 1; *p != ')'; p = descriptor_skip(p))
        first -= type_width(descriptor_type(p));

    Input inputs[MAX_ARGUMENTS];
    uint32_t count = 0, depth = first;
    if (has_receiver)
        inputs[count++] = (Input){stack_slot(d, depth++), true};
    for (p = descriptor + 1; *p != ')'; p = descriptor_skip(p)) {
        inputs[count++] = (Input){stack_slot(d, depth), descriptor_type(p) == TYPE_REF};
        depth += type_width(descriptor_type(p));
    }
    if (opcode == BC_INVOKESPECIAL && class_is_interface(d->holder) &&
        pool_member(d->holder, index).name != SYMBOL("<init>")) {
        Instruction check = {OP_check_receiver, 0, 1, {inputs[0]}};
        IMMEDIATE(&check, id) = class_id(d->method->holder);
        decoder_emit(d, &check);
    }
    if (opcode == BC_INVOKEDYNAMIC ||
        (opcode == BC_INVOKEVIRTUAL && library_takes_appendix(d->holder, index))) {
        apply_unresolved(d, OP_constant_ref);
        inputs[count++] = (Input){stack_slot(d, depth), true};
    }
    apply_variadic(d, OP_call_static_0, first, inputs, count, type_width(descriptor_type(p + 1)));
}

static void decode_multianewarray(Decoder *d, uint32_t count)
{
    Input inputs[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++)
        inputs[i] = (Input){stack_slot(d, d->depth - count + i)};
    apply_variadic(d, OP_new_multi_array_0, d->depth - count, inputs, count, 1);
}

static void decode_switch(Decoder *d, uint32_t bci)
{
    const uint8_t *code = d->body.bytecode, *operands = bytecode_switch_operands(code, bci);
    bool lookup = code[bci] == BC_LOOKUPSWITCH;
    uint32_t count = bytecode_target_count(code, bci) - 1;
    uint16_t key = stack_slot(d, --d->depth);
    stack_flush(d);
    AUTO_FREE Label *targets = xcalloc(count + 1, sizeof *targets);
    AUTO_FREE int32_t *keys = xcalloc(count + 1, sizeof *keys);
    for (uint32_t i = 0; i <= count; i++)
        targets[i] = decoder_reach(d, (uint32_t)bytecode_target(code, bci, i), d->depth);
    for (uint32_t i = 0; lookup && i < count; i++)
        keys[i] = (int32_t)read_u32(operands + 8 + (size_t)i * 8);
    Instruction instruction = {
        lookup ? OP_lookup_switch : OP_table_switch, 0, 1, {{key}}, .target = targets[0]};
    if (!lookup)
        IMMEDIATE(&instruction, low) = (int32_t)read_u32(operands + 4);
    if (count)
        assembler_emit_switch(&d->assembler, &instruction, targets + 1, lookup ? keys : NULL, count);
    else
        assembler_emit_jump(&d->assembler, targets[0]);
}

/* A branch whose inputs are the top `popped` entries. */
static Instruction branch(Decoder *d, Op op, uint32_t bci, unsigned popped)
{
    uint32_t target = (uint32_t)bytecode_target(d->body.bytecode, bci, 0);
    return (Instruction){op, .target = decoder_reach(d, target, d->depth - popped)};
}

/* Joins a compare to the test that follows it. */
static void decode_compare_and_branch(Decoder *d, uint8_t compare, uint32_t test_bci)
{
    unsigned test = d->body.bytecode[test_bci] - BC_IFEQ, popped = (unsigned)bytecode_pops(compare);
    if (compare == BC_LCMP) {
        stack_apply(d, branch(d, long_branches[test], test_bci, popped));
        return;
    }
    bool nan_is_greater = compare == BC_FCMPG || compare == BC_DCMPG;
    Op op = op_of_family(float_branches[nan_is_greater][test].family,
                         compare >= BC_DCMPL ? WIDTH_F64 : WIDTH_F32);
    stack_apply(d, branch(d, op, test_bci, popped));
    if (float_branches[nan_is_greater][test].swap) {
        uint8_t *pc = assembler_last(&d->assembler);
        uint16_t *a = (uint16_t *)(pc + op_infos[op].input_offsets[0]), *b = a + 1, first = *a;
        *a = *b;
        *b = first;
    }
}

static bool test_follows(const Decoder *d, uint32_t next)
{
    return next < d->body.length && !(d->positions[next].marks & (MARK_BLOCK | MARK_RANGE_EDGE)) &&
           d->body.bytecode[next] >= BC_IFEQ && d->body.bytecode[next] <= BC_IFLE;
}

static bool decode_control(Decoder *d, uint8_t opcode, uint32_t bci)
{
    switch (opcode) {
    case BC_IFEQ ... BC_IFLE:
        apply_with_constant(d, branch(d, int_branches[opcode - BC_IFEQ], bci, 1), 0);
        return true;
    case BC_IF_ICMPEQ ... BC_IF_ICMPLE:
        stack_apply(d, branch(d, int_branches[opcode - BC_IF_ICMPEQ], bci, 2));
        return true;
    case BC_IF_ACMPEQ:
    case BC_IF_ACMPNE:
        stack_apply(d, branch(d, opcode == BC_IF_ACMPEQ ? OP_if_aeq : OP_if_ane, bci, 2));
        return true;
    case BC_IFNULL:
    case BC_IFNONNULL:
        apply_with_constant(d, branch(d, opcode == BC_IFNULL ? OP_if_aeq : OP_if_ane, bci, 1), 0);
        return true;
    case BC_GOTO:
    case BC_GOTO_W:
        stack_apply(d, branch(d, OP_jump, bci, 0));
        return false;
    case BC_JSR:
    case BC_JSR_W:
        decode_jsr(d, bci);
        return false;
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH:
        decode_switch(d, bci);
        return false;
    default: /* The returns. */
        if (opcode == BC_IRETURN)
            narrow(d, d->method->return_type);
        decoder_emit_return(d);
        return false;
    }
}

bool decode_bytecode(Decoder *d, uint32_t *next)
{
    uint32_t bci = *next;
    const uint8_t *bytecode = d->body.bytecode + bci;
    uint8_t opcode = *bytecode;
    *next += bytecode_length(d->body.bytecode, bci, d->body.length);
    LocalAccess access;
    if (bytecode_local_access(bytecode, &access))
        return decode_local_access(d, bytecode, access);
    if (opcode >= BC_LCMP && opcode <= BC_DCMPG && test_follows(d, *next) && passes.on[PASS_FORWARD] &&
        !options.trace) {
        if (unlikely(passes.debuggable))
            points_add(d, *next);
        decode_compare_and_branch(d, opcode, *next);
        *next += bytecode_length(d->body.bytecode, *next, d->body.length);
        return true;
    }
    if (direct_ops[opcode]) {
        stack_apply(d, (Instruction){direct_ops[opcode]});
        return opcode != BC_ATHROW;
    }
    switch (opcode) {
    case BC_NOP:
        break;
    case BC_ACONST_NULL:
        stack_push_constant(d, 0, 1);
        break;
    case BC_ICONST_M1 ... BC_ICONST_5:
        stack_push_constant(d, opcode - BC_ICONST_0, 1);
        break;
    case BC_LCONST_0 ... BC_LCONST_1:
        stack_push_constant(d, opcode - BC_LCONST_0, 2);
        break;
    case BC_FCONST_0 ... BC_FCONST_2:
        stack_push_constant(d, f32_to_constant((float)(opcode - BC_FCONST_0)), 1);
        break;
    case BC_DCONST_0 ... BC_DCONST_1:
        stack_push_constant(d, f64_to_constant(opcode - BC_DCONST_0), 2);
        break;
    case BC_BIPUSH:
        stack_push_constant(d, (int8_t)bytecode[1], 1);
        break;
    case BC_SIPUSH:
        stack_push_constant(d, (int16_t)read_u16(bytecode + 1), 1);
        break;
    case BC_LDC ... BC_LDC2_W:
        decode_ldc(d, opcode == BC_LDC ? bytecode[1] : read_u16(bytecode + 1), opcode == BC_LDC2_W ? 2 : 1);
        break;
    case BC_POP ... BC_SWAP:
        if (d->subroutines)
            subroutines_shuffle(d, shuffles[opcode - BC_POP].count, shuffles[opcode - BC_POP].order);
        stack_shuffle(d, shuffles[opcode - BC_POP].count, shuffles[opcode - BC_POP].order);
        break;
    case BC_GETSTATIC ... BC_PUTFIELD:
        decode_field(d, opcode, read_u16(bytecode + 1));
        break;
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        decode_invoke(d, opcode, read_u16(bytecode + 1));
        break;
    case BC_NEW:
        apply_unresolved(d, OP_new);
        break;
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
        apply_unresolved(d, OP_new_array);
        break;
    case BC_MULTIANEWARRAY:
        decode_multianewarray(d, bytecode[3]);
        break;
    case BC_CHECKCAST:
        apply_unresolved(d, OP_check_cast_exact);
        d->depth++; /* The object stays where it is. */
        break;
    case BC_INSTANCEOF:
        apply_unresolved(d, OP_instance_of_exact);
        break;
    default:
        return decode_control(d, opcode, bci);
    }
    return true;
}
