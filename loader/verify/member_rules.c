/* The type rules of the instructions that use fields and methods, with the check on protected members
 * (JVMS 4.10.1.8). */
#include "loader/construct/lookup.h"
#include "loader/verify/operands.h"

typedef enum {
    PROTECTION_UNKNOWN,
    PROTECTION_NONE,
    PROTECTION_FOREIGN, /* A protected member of a superclass in another run-time package. */
} Protection;

static VerifyType owner_of(TypeChecker *v, uint32_t index)
{
    return type_of_class(v, read_u16(pool_entry_in(v->pool, index)));
}

static Span name_of(const TypeChecker *v, uint32_t index)
{
    return pool_text_in(v->pool, read_u16(name_and_type_at(v, index)));
}

static Protection protection_of(const TypeChecker *v, const Class *holder, uint16_t access)
{
    return (access & ACC_PROTECTED) && holder->package != v->class->package ? PROTECTION_FOREIGN
                                                                            : PROTECTION_NONE;
}

static Protection find_protection(const TypeChecker *v, const Class *owner, uint32_t index)
{
    if (class_is_interface(owner) || !class_is_subtype(class_original(v->class), owner))
        return PROTECTION_NONE;
    PoolMember member = pool_member(v->class, index);
    if (pool_tag_in(v->pool, index) == POOL_FIELDREF) {
        const Field *field = lookup_field(owner, member.name, member.descriptor);
        return field ? protection_of(v, field->holder, field->access) : PROTECTION_NONE;
    }
    for (; owner; owner = owner->super) {
        const Method *method = class_declared_method(owner, member.name, member.descriptor);
        if (method)
            return protection_of(v, owner, method->access);
    }
    return PROTECTION_NONE;
}

static bool check_protected_slow(TypeChecker *v, uint32_t index, VerifyType owner, VerifyType receiver)
{
    if (v->pool_facts[index] == PROTECTION_UNKNOWN) {
        const Class *class = type_load(v, owner);
        if (!class)
            return false;
        v->pool_facts[index] = find_protection(v, class, index);
    }
    if (v->pool_facts[index] == PROTECTION_NONE)
        return true;
    /* An array's clone is public. */
    if (owner == VT_OBJECT && vt_is_array(receiver) && SPAN_IS(name_of(v, index), "clone"))
        return true;
    /* Here Object does not pass for an interface. */
    return (receiver != VT_OBJECT && is_assignable(v, receiver, v->this_type)) ||
           refuse_assignment(v, "Bad access to protected data", "stack", v->stack.count, receiver,
                             v->this_type);
}

static inline bool check_protected(TypeChecker *v, uint32_t index, VerifyType owner, VerifyType receiver)
{
    return receiver == v->this_type || vt_is_array(owner) || !type_name(v, owner)->is_superclass ||
           check_protected_slow(v, index, owner, receiver);
}

static bool pop_receiver(TypeChecker *v, uint32_t index, VerifyType owner)
{
    return pop_type(v, owner) && check_protected(v, index, owner, popped_type(v));
}

/* A constructor may set its own class's fields before it calls another constructor. */
static bool is_early_assignment(TypeChecker *v, uint32_t index, VerifyType owner)
{
    if (v->stack.count == 0 || v->stack.items[v->stack.count - 1] != VT_UNINITIALIZED_THIS ||
        owner != v->this_type)
        return false;
    PoolMember member = pool_member(v->class, index);
    return class_declared_field(v->class, member.name, member.descriptor) != NULL;
}

bool check_field_access(TypeChecker *v, const uint8_t *instruction)
{
    uint32_t index = read_u16(instruction + 1);
    if (pool_tag_in(v->pool, index) != POOL_FIELDREF)
        return refuse_constant(v, index);
    VerifyType type = type_of_field_descriptor(v, read_u16(name_and_type_at(v, index) + 2));
    if (*instruction == BC_GETSTATIC)
        return push_type(v, type);
    if (*instruction == BC_PUTSTATIC)
        return pop_type(v, type);

    VerifyType owner = owner_of(v, index);
    if (vt_is_array(owner))
        return refuse(v, "Expecting reference to class at constant pool index %u", index);
    if (*instruction == BC_GETFIELD)
        return pop_receiver(v, index, owner) && push_type(v, type);
    if (!pop_type(v, type))
        return false;
    if (!is_early_assignment(v, index, owner))
        return pop_receiver(v, index, owner);
    v->stack.count--;
    return true;
}

static bool replace_type(VerifyType *types, uint32_t count, VerifyType old, VerifyType new)
{
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] == old) {
            types[i] = new;
            found = true;
        }
    }
    return found;
}

/* A constructor may throw before or after it has done its work, so the handlers must accept both states. */
static bool initialize_object(TypeChecker *v, VerifyType uninitialized, VerifyType type)
{
    replace_type(v->stack.items, v->stack.count, uninitialized, type);
    if (replace_type(v->locals.items, v->locals.count, uninitialized, type)) {
        flow_locals_changed(v);
        if (!flow_check_handlers(v))
            return false;
    }
    if (uninitialized == VT_UNINITIALIZED_THIS)
        v->this_uninitialized = false;
    return true;
}

static bool check_construction(TypeChecker *v, uint32_t index, VerifyType owner)
{
    if (!pop_reference(v))
        return false;
    VerifyType receiver = popped_type(v);
    if (!vt_is_uninitialized(receiver))
        return refuse_popped(v, "an uninitialized object");
    if (receiver == VT_UNINITIALIZED_THIS) {
        if (owner != v->this_type && owner != v->super_type)
            return refuse(v, "Bad <init> method call: it is neither of this class nor of its superclass");
        return initialize_object(v, receiver, v->this_type);
    }
    VerifyType created = VT_TOP;
    if (!read_class_operand(v, v->body.bytecode + (receiver - VT_UNINITIALIZED), &created))
        return false;
    if (created != owner)
        return refuse_assignment(v, "Call to wrong <init> method", "stack", v->stack.count, created, owner);
    return check_protected(v, index, owner, created) && initialize_object(v, receiver, created);
}

/* Whether invokespecial may name a method, other than a constructor, of that class. */
static bool check_special_owner(TypeChecker *v, uint32_t index, VerifyType owner)
{
    if (owner == v->this_type || owner == v->super_type || type_is_direct_interface(v, owner))
        return true;
    if (!is_assignable(v, v->this_type, owner))
        return refuse_assignment(v, "Bad invokespecial instruction", "locals", 0, v->this_type, owner);
    return pool_tag_in(v->pool, index) == POOL_METHODREF ||
           refuse(v, "Bad invokespecial instruction: the interface is not a direct superinterface");
}

static bool opcode_may_name(const TypeChecker *v, uint8_t opcode, PoolTag tag)
{
    switch (opcode) {
    case BC_INVOKEVIRTUAL:
        return tag == POOL_METHODREF;
    case BC_INVOKEINTERFACE:
        return tag == POOL_INTERFACE_METHODREF;
    case BC_INVOKEDYNAMIC:
        return tag == POOL_INVOKE_DYNAMIC;
    default:
        return tag == POOL_METHODREF ||
               (tag == POOL_INTERFACE_METHODREF && v->class->major_version >= VERSION_JAVA_8);
    }
}

static bool check_extra_operands(TypeChecker *v, const uint8_t *instruction, const MethodTypes *signature)
{
    uint32_t count = *instruction == BC_INVOKEINTERFACE ? signature->slot_count + 1 : 0;
    return (instruction[3] == count && instruction[4] == 0) ||
           refuse(v, "The last two operand bytes must be %u and 0", count);
}

static bool pop_arguments(TypeChecker *v, const MethodTypes *signature)
{
    if (!require_depth(v, signature->slot_count))
        return false;
    v->stack.count -= signature->slot_count;
    for (uint32_t i = signature->slot_count; i-- > 0;)
        if (!check_stack_slot(v, v->stack.count + i, signature->slots[i]))
            return false;
    return true;
}

static bool check_receiver(TypeChecker *v, uint8_t opcode, uint32_t index)
{
    switch (opcode) {
    case BC_INVOKEVIRTUAL:
        return pop_receiver(v, index, owner_of(v, index));
    case BC_INVOKEINTERFACE:
        return pop_type(v, owner_of(v, index));
    case BC_INVOKESPECIAL:
        return pop_type(v, v->this_type);
    default:
        return true;
    }
}

bool check_invocation(TypeChecker *v, const uint8_t *instruction)
{
    uint8_t opcode = *instruction;
    uint32_t index = read_u16(instruction + 1);
    if (!opcode_may_name(v, opcode, pool_tag_in(v->pool, index)))
        return refuse_constant(v, index);
    const MethodTypes *signature = signature_of(v, read_u16(name_and_type_at(v, index) + 2));
    if (opcode >= BC_INVOKEINTERFACE && !check_extra_operands(v, instruction, signature))
        return false;

    Span name = name_of(v, index);
    if (name.length > 0 && name.bytes[0] == '<') {
        if (opcode != BC_INVOKESPECIAL || !SPAN_IS(name, "<init>") || signature->result != VT_TOP)
            return refuse(v, "Illegal call to internal method");
        return pop_arguments(v, signature) && check_construction(v, index, owner_of(v, index));
    }
    if (opcode == BC_INVOKESPECIAL && !check_special_owner(v, index, owner_of(v, index)))
        return false;
    return pop_arguments(v, signature) && check_receiver(v, opcode, index) &&
           (signature->result == VT_TOP || push_type(v, signature->result));
}
