#include "vm/jdk/invoke/conversion.h"

#include <string.h>

#include "runtime/upcalls.h"
#include "vm/jdk/invoke/signature.h"

/* JLS 5.1.1 and 5.1.2. */
static bool widens(BasicType from, BasicType to)
{
    if (from == to)
        return true;
    const char *place = strchr("BSIJFD", from == TYPE_CHAR ? TYPE_SHORT : (int)from);
    return place && strchr(place + 1, (int)to);
}

bool conversion_exists(Thread *t, const Class *from, const Class *to, bool may_cast)
{
    if (from->primitive == TYPE_VOID || to->primitive == TYPE_VOID)
        return from == to;
    if (from->primitive && to->primitive)
        return widens(from->primitive, to->primitive);
    if (from->primitive) {
        const Class *box =
            loader_load_boot_class(t, symbol_from(wrapper_of_type(from->primitive)->class_name));
        return box && class_is_subtype(box, to);
    }
    if (!to->primitive)
        return may_cast || class_is_subtype(from, to);
    const Wrapper *wrapper = wrapper_of_class(from);
    return wrapper ? widens(wrapper->type, to->primitive) : may_cast;
}

static bool emit_widening(ClassWriter *w, BasicType from, BasicType to)
{
    if (!widens(from, to))
        return false;
    if (from == to)
        return true;
    if (to == TYPE_LONG)
        emit_op(w, BC_I2L);
    else if (to == TYPE_FLOAT)
        emit_op(w, from == TYPE_LONG ? BC_L2F : BC_I2F);
    else if (to == TYPE_DOUBLE && from == TYPE_FLOAT)
        emit_op(w, BC_F2D);
    else if (to == TYPE_DOUBLE)
        emit_op(w, from == TYPE_LONG ? BC_L2D : BC_I2D);
    return true;
}

void conversion_emit_box(ClassWriter *w, BasicType type)
{
    if (type == TYPE_REF)
        return;
    const Wrapper *wrapper = wrapper_of_type(type);
    emit_call(w, BC_INVOKESTATIC, wrapper->class_name, "valueOf", wrapper->box_descriptor);
}

static bool emit_boxing(ClassWriter *w, BasicType from, const Class *to)
{
    const Wrapper *wrapper = wrapper_of_class(to);
    if (wrapper && !emit_widening(w, from, wrapper->type))
        return false;
    conversion_emit_box(w, wrapper ? wrapper->type : from);
    if (!wrapper && to->name != SYMBOL("java/lang/Object"))
        emit_class_op(w, BC_CHECKCAST, to->name->text);
    return true;
}

static bool emit_unboxing(ClassWriter *w, const Class *from, BasicType to)
{
    const Wrapper *wrapper = wrapper_of_class(from);
    if (wrapper) {
        if (wrapper->type == TYPE_VOID)
            return false;
        emit_call(w, BC_INVOKEVIRTUAL, wrapper->class_name, wrapper->unbox_name, wrapper->unbox_descriptor);
        return emit_widening(w, wrapper->type, to);
    }
    wrapper = wrapper_of_type(to);
    const char *box = to == TYPE_BOOLEAN || to == TYPE_CHAR ? wrapper->class_name : "java/lang/Number";
    emit_class_op(w, BC_CHECKCAST, box);
    emit_call(w, BC_INVOKEVIRTUAL, box, wrapper->unbox_name, wrapper->unbox_descriptor);
    return true;
}

bool conversion_emit(ClassWriter *w, const Class *from, const Class *to)
{
    if (conversion_is_assignable(from, to))
        return true;
    if (from->primitive == TYPE_VOID)
        return false;
    if (to->primitive == TYPE_VOID) {
        emit_op(w, from->primitive == TYPE_LONG || from->primitive == TYPE_DOUBLE ? BC_POP2 : BC_POP);
        return true;
    }
    if (from->primitive)
        return to->primitive ? emit_widening(w, from->primitive, to->primitive)
                             : emit_boxing(w, from->primitive, to);
    if (to->primitive)
        return emit_unboxing(w, from, to->primitive);
    emit_class_op(w, BC_CHECKCAST, to->name->text);
    return true;
}
