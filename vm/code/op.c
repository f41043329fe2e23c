#include "vm/code/op.h"

#include <stdlib.h>

#include "runtime/classes/class.h"
#include "vm/code/pure.h"

const OpInfo op_infos[OP_COUNT] = {
#include "vm/code/op_info.inc"
};

bool op_constant_fits(Op general_form, int64_t value)
{
    Op form = op_infos[general_form].constant_form;
    if (form == OP_NONE)
        return false;
    int size = abs(op_infos[form].immediate_sizes[op_infos[form].immediate_count - 1]);
    return size == 8 || (size == 4 ? value == (int32_t)value : value == (int16_t)value);
}

#define INPUT(kind, index) kind##_from_bits((uint64_t)inputs[index])
#define FOLD(name, out, ...)                   \
    case OP_##name: {                          \
        Operand_##out value;                   \
        if (!pure_##name(&value, __VA_ARGS__)) \
            return false;                      \
        *result = out##_to_constant(value);    \
        return true;                           \
    }
#define FOLD_UNARY(name, out, a) FOLD(name, out, INPUT(a, 0))
#define FOLD_BINARY(name, out, a, b) FOLD(name, out, INPUT(a, 0), INPUT(b, 1))
#define FOLD_BRANCH(name, a, b)                          \
    case OP_##name:                                      \
        *result = pure_##name(INPUT(a, 0), INPUT(b, 1)); \
        return true;

bool op_fold(Op op, const int64_t *inputs, int64_t *result)
{
    switch (op) {
        PURE_UNARY(FOLD_UNARY)
        PURE_BINARY(FOLD_BINARY)
        PURE_BRANCHES(FOLD_BRANCH)
    default:
        return false;
    }
}

unsigned orders_of_branch(Op op)
{
    unsigned orders = 0;
    for (int64_t first = 0, taken; first < 3; first++)
        orders |= op_fold(op, (int64_t[]){first, 1}, &taken) && taken ? 1U << first : 0;
    return orders;
}

Width width_of(BasicType type)
{
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        return WIDTH_I8;
    case TYPE_CHAR:
        return WIDTH_U16;
    case TYPE_SHORT:
        return WIDTH_I16;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return WIDTH_I64;
    case TYPE_REF:
        return WIDTH_REF;
    default:
        return WIDTH_I32;
    }
}

Op op_of_family(OpFamily family, unsigned width_or_test)
{
    static const uint16_t members[FAMILY_COUNT][WIDTH_COUNT] = {
#include "vm/code/op_families.inc"
    };
    assert(members[family][width_or_test] != OP_NONE);
    return members[family][width_or_test];
}

Op op_for_field(bool is_static, bool is_volatile, bool is_store, Width width)
{
    static const uint8_t families[2][2][2] = {
        {{FAMILY_get_field, FAMILY_put_field}, {FAMILY_get_field_volatile, FAMILY_put_field_volatile}},
        {{FAMILY_get_static, FAMILY_put_static}, {FAMILY_get_static_volatile, FAMILY_put_static_volatile}}};
    return op_of_family(families[is_static][is_volatile][is_store], width);
}

TestKind test_kind_for(const Class *class)
{
    const Class *element = class_element(class);
    if (element->primitive || element->access & ACC_FINAL)
        return TEST_EXACT;
    return class->display_index < CLASS_DISPLAY_SIZE ? TEST_PRIMARY : TEST_SECONDARY;
}
