#include "vm/engine/op.h"

#include <stdlib.h>

#include "runtime/class.h"
#include "vm/engine/kinds.h"

const OpInfo op_infos[OP_COUNT] = {
#include "vm/engine/op_info.inc"
};

bool op_constant_fits(Op general_form, int64_t value)
{
    Op form = op_infos[general_form].constant_form;
    if (form == OP_NONE)
        return false;
    int size = abs(op_infos[form].immediate_sizes[op_infos[form].immediate_count - 1]);
    return size == 8 || (size == 4 ? value == (int32_t)value : value == (int16_t)value);
}

bool op_fold(Op op, const int64_t *inputs, int64_t *result)
{
#define THROW(raise) return false
#define JUMP(target) return (*result = 1)
    switch (op) {
#include "vm/engine/fold.inc"
    default:
        return false;
    }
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

Op op_for_field(bool is_static, bool is_volatile, bool is_store, Width width)
{
    _Static_assert(OP_get_field_ref == OP_get_field_i8 + WIDTH_REF, "loads are in the order of Width");
    _Static_assert(OP_put_field_ref == OP_put_field_i8 + 2 * WIDTH_REF, "and so are stores");
    static const Op loads[2][2] = {{OP_get_field_i8, OP_get_field_volatile_i8},
                                   {OP_get_static_i8, OP_get_static_volatile_i8}};
    return loads[is_static][is_volatile] + (is_store ? WIDTH_COUNT + 2 * width : width);
}

Op op_for_type_test(Op exact_form, const Class *class)
{
    const Class *element = class;
    while (element->component)
        element = element->component;
    if (element->primitive || element->access & ACC_FINAL)
        return exact_form;
    return exact_form + (class->display_index < CLASS_DISPLAY_SIZE
                             ? OP_check_cast_primary - OP_check_cast_exact
                             : OP_check_cast_secondary - OP_check_cast_exact);
}
