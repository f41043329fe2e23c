/* The type rules of the instructions (JVMS 4.10.1.9), applied in one pass over the code. */
#include "loader/parse/names.h"
#include "loader/verify/operands.h"

/* Stands for any reference in the tables and parameters below. */
#define ANY_REFERENCE VT_OBJECT

/* The order in which the loads, stores and returns come, and the array instructions. */
static const VerifyType value_kinds[] = {VT_INT,        VT_LONG, VT_FLOAT, VT_DOUBLE,
                                         ANY_REFERENCE, VT_BYTE, VT_CHAR,  VT_SHORT};

static inline bool pop_kind(TypeChecker *v, VerifyType kind)
{
    return kind == ANY_REFERENCE ? pop_reference(v) : pop_type(v, kind);
}

static inline bool require_local(TypeChecker *v, uint32_t index, VerifyType kind)
{
    return likely(index + vt_is_wide(kind) < v->body.max_locals) ||
           refuse(v, "Illegal local variable number %u", index);
}

/* A long or double in the locals is always followed by its half. */
static inline bool check_local(TypeChecker *v, uint32_t index, VerifyType kind)
{
    if (!require_local(v, index, kind))
        return false;
    VerifyType type = v->locals.items[index];
    if (kind == ANY_REFERENCE)
        return likely(vt_is_reference(type)) ||
               refuse_type(v, "Bad local variable type", "locals", index, type, "a reference type");
    return likely(type == kind) ||
           refuse_assignment(v, "Bad local variable type", "locals", index, type, kind);
}

static ALWAYS_INLINE bool check_load(TypeChecker *v, uint32_t index, VerifyType kind)
{
    return check_local(v, index, kind) && push_type(v, v->locals.items[index]);
}

static bool check_store(TypeChecker *v, uint32_t index, VerifyType kind)
{
    if (!pop_kind(v, kind) || !require_local(v, index, kind))
        return false;
    VerifyType *locals = v->locals.items;
    if (locals[index] == popped_type(v))
        return true;
    uint32_t last = index + vt_is_wide(kind);
    if (locals[index] == VT_HALF)
        locals[index - 1] = VT_TOP;
    if (vt_is_wide(locals[last]))
        locals[last + 1] = VT_TOP;
    locals[last] = VT_HALF;
    locals[index] = popped_type(v);
    if (last >= v->locals.count)
        v->locals.count = last + 1;
    flow_locals_changed(v);
    return true;
}

static bool refuse_subroutine(TypeChecker *v)
{
    return refuse(v, "Bad instruction: a class file with stack maps cannot have subroutines");
}

static bool check_wide(TypeChecker *v, const uint8_t *instruction)
{
    uint8_t opcode = instruction[1];
    uint32_t index = read_u16(instruction + 2);
    if (opcode == BC_RET)
        return refuse_subroutine(v);
    if (opcode == BC_IINC)
        return check_local(v, index, VT_INT);
    return opcode <= BC_ALOAD ? check_load(v, index, value_kinds[opcode - BC_ILOAD])
                              : check_store(v, index, value_kinds[opcode - BC_ISTORE]);
}

/* VT_TOP if it cannot be loaded. */
static VerifyType type_of_constant(TypeChecker *v, uint32_t index)
{
    static const VerifyType types[POOL_INVOKE_DYNAMIC + 1] = {
        [POOL_INTEGER] = VT_INT,
        [POOL_FLOAT] = VT_FLOAT,
        [POOL_LONG] = VT_LONG,
        [POOL_DOUBLE] = VT_DOUBLE,
        [POOL_CLASS] = VT_CLASS,
        [POOL_STRING] = VT_STRING,
        [POOL_METHOD_HANDLE] = VT_METHOD_HANDLE,
        [POOL_METHOD_TYPE] = VT_METHOD_TYPE,
    };
    PoolTag tag = pool_tag_in(v->pool, index);
    return tag == POOL_DYNAMIC ? type_of_field_descriptor(v, read_u16(name_and_type_at(v, index) + 2))
                               : types[tag];
}

static bool check_constant(TypeChecker *v, uint32_t index, bool wide)
{
    VerifyType type = type_of_constant(v, index);
    return type != VT_TOP && vt_is_wide(type) == wide ? push_type(v, type) : refuse_constant(v, index);
}

static bool pop_array_and_index(TypeChecker *v, VerifyType kind)
{
    if (!pop_type(v, VT_INT) || !pop_reference(v))
        return false;
    VerifyType array = popped_type(v);
    if (array == VT_NULL || array == VT_DIMENSION + kind)
        return true;
    if (kind == ANY_REFERENCE)
        return array >= VT_DIMENSION + VT_OBJECT || refuse_popped(v, "an array of references");
    return (kind == VT_BYTE && array == VT_DIMENSION + VT_BOOLEAN) ||
           refuse_assignment(v, BAD_OPERAND, "stack", v->stack.count, array, VT_DIMENSION + kind);
}

static VerifyType widened(VerifyType kind)
{
    return kind >= VT_BOOLEAN && kind <= VT_SHORT ? VT_INT : kind;
}

static bool check_array_load(TypeChecker *v, VerifyType kind)
{
    if (!pop_array_and_index(v, kind))
        return false;
    if (kind != ANY_REFERENCE)
        return push_type(v, widened(kind));
    return push_type(v, popped_type(v) == VT_NULL ? VT_NULL : popped_type(v) - VT_DIMENSION);
}

static bool check_array_length(TypeChecker *v)
{
    if (!pop_reference(v))
        return false;
    if (!vt_is_array(popped_type(v)) && popped_type(v) != VT_NULL)
        return refuse_popped(v, "an array");
    return push_type(v, VT_INT);
}

/* Whether `slots` slots, which lie beneath the top `above`, hold whole values. */
static bool require_values(TypeChecker *v, uint32_t slots, uint32_t above)
{
    if (!require_depth(v, slots + above))
        return false;
    uint32_t end = v->stack.count - above;
    if (slots == 2 && v->stack.items[end - 1] == VT_HALF)
        return true;
    for (uint32_t i = end - slots; i < end; i++)
        if (!vt_is_category_1(v->stack.items[i]))
            return refuse_type(v, BAD_OPERAND, "stack", i, v->stack.items[i], "a value of one slot");
    return true;
}

static bool check_discard(TypeChecker *v, uint32_t slots)
{
    if (!require_values(v, slots, 0))
        return false;
    v->stack.count -= slots;
    return true;
}

/* Copies the top `slots` slots to beneath the `skipped` that follow. */
static ALWAYS_INLINE bool check_duplicate(TypeChecker *v, uint32_t slots, uint32_t skipped)
{
    if (!require_values(v, slots, 0) || (skipped && !require_values(v, skipped, slots)) ||
        !require_room(v, slots))
        return false;
    VerifyType *first = v->stack.items + v->stack.count - slots - skipped;
    for (uint32_t i = slots + skipped; i-- > 0;)
        first[i + slots] = first[i];
    for (uint32_t i = 0; skipped && i < slots; i++)
        first[i] = first[slots + skipped + i];
    v->stack.count += slots;
    return true;
}

static bool check_swap(TypeChecker *v)
{
    if (!require_values(v, 1, 0) || !require_values(v, 1, 1))
        return false;
    VerifyType *pair = v->stack.items + v->stack.count - 2;
    VerifyType lower = pair[0];
    pair[0] = pair[1];
    pair[1] = lower;
    return true;
}

static bool check_operation(TypeChecker *v, VerifyType left, VerifyType right, VerifyType result)
{
    return pop_type(v, right) && pop_type(v, left) && push_type(v, result);
}

static bool check_conversion(TypeChecker *v, VerifyType from, VerifyType to)
{
    return pop_type(v, from) && push_type(v, to);
}

/* From i2l to d2f, each of the four types goes to the three others in turn. */
static bool check_numeric_conversion(TypeChecker *v, uint32_t position)
{
    uint32_t from = position / 3;
    uint32_t to = position % 3;
    return check_conversion(v, value_kinds[from], value_kinds[to + (to >= from)]);
}

static inline bool check_branch(TypeChecker *v, const uint8_t *instruction)
{
    return flow_check_jump(v, (int64_t)v->bci + (int16_t)read_u16(instruction + 1));
}

static inline bool check_comparison(TypeChecker *v, const uint8_t *instruction, VerifyType kind)
{
    if (!pop_kind(v, kind))
        return false;
    return pop_kind(v, kind) && check_branch(v, instruction);
}

static bool check_switch(TypeChecker *v, const uint8_t *instruction)
{
    const uint8_t *code = v->body.bytecode;
    const uint8_t *operands = bytecode_switch_operands(code, v->bci);
    for (const uint8_t *p = instruction + 1; v->class->major_version < VERSION_JAVA_7 && p < operands; p++)
        if (*p != 0)
            return refuse(v, "Nonzero padding byte in lookupswitch or tableswitch");
    if (!pop_type(v, VT_INT))
        return false;
    uint32_t count = bytecode_target_count(code, v->bci);
    for (size_t i = 2; *instruction == BC_LOOKUPSWITCH && i < count; i++)
        if ((int32_t)read_u32(operands + (i - 1) * 8) >= (int32_t)read_u32(operands + i * 8))
            return refuse(v, "Bad lookupswitch instruction: its keys are not in increasing order");
    for (uint32_t i = 0; i < count; i++)
        if (!flow_check_jump(v, bytecode_target(code, v->bci, i)))
            return false;
    return true;
}

static bool check_return_value(TypeChecker *v, VerifyType kind)
{
    if (!pop_kind(v, kind))
        return false;
    if (v->return_type == VT_TOP)
        return refuse(v, "Method does not expect a return value");
    return is_assignable(v, popped_type(v), v->return_type) ||
           refuse_assignment(v, "Bad return type", "stack", v->stack.count, popped_type(v), v->return_type);
}

static bool check_return(TypeChecker *v)
{
    if (v->return_type != VT_TOP)
        return refuse(v, "Method expects a return value");
    return !v->this_uninitialized || v->method->name != SYMBOL("<init>") ||
           refuse(v, "Constructor must call super() or this() before return");
}

static bool check_new_primitive_array(TypeChecker *v, uint32_t code)
{
    enum {
        FIRST_CODE = 4
    };
    static const uint8_t elements[] = {VT_BOOLEAN, VT_CHAR,  VT_FLOAT, VT_DOUBLE,
                                       VT_BYTE,    VT_SHORT, VT_INT,   VT_LONG};
    if (code - FIRST_CODE >= COUNT_OF(elements))
        return refuse(v, "Illegal primitive array type %u", code);
    return check_conversion(v, VT_INT, VT_DIMENSION + elements[code - FIRST_CODE]);
}

static bool check_new_arrays(TypeChecker *v, VerifyType type, uint32_t dimensions)
{
    if (dimensions == 0 || dimensions > vt_dimensions(type))
        return refuse(v, "Illegal dimension in multianewarray instruction: %u", dimensions);
    for (; dimensions > 0; dimensions--)
        if (!pop_type(v, VT_INT))
            return false;
    return push_type(v, type);
}

/* The instructions whose operand is a class. */
static bool check_class_use(TypeChecker *v, const uint8_t *instruction)
{
    VerifyType type = VT_TOP;
    if (!read_class_operand(v, instruction, &type))
        return false;
    switch (*instruction) {
    case BC_NEW:
        return vt_is_array(type) ? refuse(v, "Illegal new instruction: it names an array")
                                 : push_type(v, VT_UNINITIALIZED + v->bci);
    case BC_ANEWARRAY:
        return vt_dimensions(type) == MAX_ARRAY_DIMENSIONS
                   ? refuse(v, "Illegal anewarray instruction, array has more than 255 dimensions")
                   : check_conversion(v, VT_INT, type + VT_DIMENSION);
    case BC_CHECKCAST:
        return check_conversion(v, VT_OBJECT, type);
    case BC_INSTANCEOF:
        return check_conversion(v, VT_OBJECT, VT_INT);
    default:
        return check_new_arrays(v, type, instruction[3]);
    }
}

static inline bool end_block(TypeChecker *v)
{
    v->falls_through = false;
    return true;
}

static ALWAYS_INLINE bool check_instruction(TypeChecker *v, const uint8_t *instruction)
{
    uint32_t opcode = *instruction;
    switch (opcode) {
    case BC_NOP:
        return true;
    case BC_ACONST_NULL:
        return push_type(v, VT_NULL);
    case BC_ICONST_M1 ... BC_ICONST_5:
    case BC_BIPUSH:
    case BC_SIPUSH:
        return push_type(v, VT_INT);
    case BC_LCONST_0 ... BC_LCONST_1:
        return push_type(v, VT_LONG);
    case BC_FCONST_0 ... BC_FCONST_2:
        return push_type(v, VT_FLOAT);
    case BC_DCONST_0 ... BC_DCONST_1:
        return push_type(v, VT_DOUBLE);
    case BC_LDC:
        return check_constant(v, instruction[1], false);
    case BC_LDC_W:
    case BC_LDC2_W:
        return check_constant(v, read_u16(instruction + 1), opcode == BC_LDC2_W);
    case BC_ILOAD ... BC_ALOAD:
        return check_load(v, instruction[1], value_kinds[opcode - BC_ILOAD]);
    case BC_ILOAD_0 ... BC_DLOAD_3:
        return check_load(v, (opcode - BC_ILOAD_0) % 4, value_kinds[(opcode - BC_ILOAD_0) / 4]);
    case BC_ALOAD_0 ... BC_ALOAD_3:
        return check_load(v, opcode - BC_ALOAD_0, ANY_REFERENCE);
    case BC_IALOAD ... BC_SALOAD:
        return check_array_load(v, value_kinds[opcode - BC_IALOAD]);
    case BC_ISTORE ... BC_ASTORE:
        return check_store(v, instruction[1], value_kinds[opcode - BC_ISTORE]);
    case BC_ISTORE_0 ... BC_ASTORE_3:
        return check_store(v, (opcode - BC_ISTORE_0) % 4, value_kinds[(opcode - BC_ISTORE_0) / 4]);
    case BC_IASTORE ... BC_SASTORE:
        return pop_type(v, widened(value_kinds[opcode - BC_IASTORE])) &&
               pop_array_and_index(v, value_kinds[opcode - BC_IASTORE]);
    case BC_POP ... BC_POP2:
        return check_discard(v, opcode - BC_POP + 1);
    case BC_DUP:
        return check_duplicate(v, 1, 0);
    case BC_DUP_X1 ... BC_DUP2_X2:
        return check_duplicate(v, (opcode - BC_DUP) / 3 + 1, (opcode - BC_DUP) % 3);
    case BC_SWAP:
        return check_swap(v);
    case BC_IADD ... BC_DREM: {
        VerifyType type = value_kinds[(opcode - BC_IADD) % 4];
        return check_operation(v, type, type, type);
    }
    case BC_INEG ... BC_DNEG:
        return check_conversion(v, value_kinds[opcode - BC_INEG], value_kinds[opcode - BC_INEG]);
    case BC_ISHL ... BC_LXOR: {
        VerifyType type = value_kinds[(opcode - BC_ISHL) % 2];
        return check_operation(v, type, opcode <= BC_LUSHR ? VT_INT : type, type);
    }
    case BC_IINC:
        return check_local(v, instruction[1], VT_INT);
    case BC_I2L ... BC_D2F:
        return check_numeric_conversion(v, opcode - BC_I2L);
    case BC_I2B ... BC_I2S:
        return check_conversion(v, VT_INT, VT_INT);
    case BC_LCMP:
        return check_operation(v, VT_LONG, VT_LONG, VT_INT);
    case BC_FCMPL ... BC_FCMPG:
        return check_operation(v, VT_FLOAT, VT_FLOAT, VT_INT);
    case BC_DCMPL ... BC_DCMPG:
        return check_operation(v, VT_DOUBLE, VT_DOUBLE, VT_INT);
    case BC_IFEQ ... BC_IFLE:
        return pop_type(v, VT_INT) && check_branch(v, instruction);
    case BC_IF_ICMPEQ ... BC_IF_ICMPLE:
        return check_comparison(v, instruction, VT_INT);
    case BC_IF_ACMPEQ ... BC_IF_ACMPNE:
        return check_comparison(v, instruction, ANY_REFERENCE);
    case BC_IFNULL ... BC_IFNONNULL:
        return pop_reference(v) && check_branch(v, instruction);
    case BC_GOTO:
    case BC_GOTO_W:
        return flow_check_jump(v, bytecode_target(v->body.bytecode, v->bci, 0)) && end_block(v);
    case BC_TABLESWITCH ... BC_LOOKUPSWITCH:
        return check_switch(v, instruction) && end_block(v);
    case BC_IRETURN ... BC_ARETURN:
        return check_return_value(v, value_kinds[opcode - BC_IRETURN]) && end_block(v);
    case BC_RETURN:
        return check_return(v) && end_block(v);
    case BC_ATHROW:
        return pop_type(v, VT_THROWABLE) && end_block(v);
    case BC_GETSTATIC ... BC_PUTFIELD:
        return check_field_access(v, instruction);
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return check_invocation(v, instruction);
    case BC_NEW:
    case BC_ANEWARRAY:
    case BC_CHECKCAST:
    case BC_INSTANCEOF:
    case BC_MULTIANEWARRAY:
        return check_class_use(v, instruction);
    case BC_NEWARRAY:
        return check_new_primitive_array(v, instruction[1]);
    case BC_ARRAYLENGTH:
        return check_array_length(v);
    case BC_MONITORENTER ... BC_MONITOREXIT:
        return pop_reference(v);
    case BC_WIDE:
        return check_wide(v, instruction);
    default:
        return refuse_subroutine(v);
    }
}

bool check_instructions(TypeChecker *v)
{
    const CodePosition *positions = v->positions.items;
    for (uint32_t bci = 0; bci < v->body.length; bci += positions[bci].length) {
        v->bci = bci;
        bool at_edge = positions[bci].frame | positions[bci].first_handler | v->handlers_stale;
        if ((at_edge || !v->falls_through) && !flow_enter_slow(v))
            return false;
        if (!check_instruction(v, v->body.bytecode + bci))
            return false;
    }
    return !v->falls_through || refuse(v, "Control flow falls through code end");
}
