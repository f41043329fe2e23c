/* The type checker's operand stack, and the operands that name the constant pool. */
#pragma once

#include "loader/verify/type_checker.h"

#define BAD_OPERAND "Bad type on operand stack"

static inline MUST_USE bool require_depth(TypeChecker *v, uint32_t slots)
{
    return likely(v->stack.count >= slots) || refuse(v, "Operand stack underflow");
}

static inline MUST_USE bool require_room(TypeChecker *v, uint32_t slots)
{
    return likely(v->stack.count + slots <= v->body.max_stack) || refuse(v, "Operand stack overflow");
}

static inline MUST_USE bool push_type(TypeChecker *v, VerifyType type)
{
    uint32_t slots = 1 + vt_is_wide(type);
    if (!require_room(v, slots))
        return false;
    /* The stack has a spare slot, so the half is written whether or not it counts. */
    v->stack.items[v->stack.count] = type;
    v->stack.items[v->stack.count + 1] = VT_HALF;
    v->stack.count += slots;
    return true;
}

/* What the last pop removed. */
static inline VerifyType popped_type(const TypeChecker *v)
{
    return v->stack.items[v->stack.count];
}

static inline MUST_USE bool check_stack_slot(TypeChecker *v, uint32_t slot, VerifyType wanted)
{
    return is_assignable(v, v->stack.items[slot], wanted) ||
           refuse_assignment(v, BAD_OPERAND, "stack", slot, v->stack.items[slot], wanted);
}

/* A long or double on the stack is always followed by its half, so only its first slot is compared. */
static inline MUST_USE bool pop_type(TypeChecker *v, VerifyType wanted)
{
    uint32_t slots = 1 + vt_is_wide(wanted);
    if (!require_depth(v, slots))
        return false;
    v->stack.count -= slots;
    return check_stack_slot(v, v->stack.count, wanted);
}

static inline bool refuse_popped(TypeChecker *v, const char *wanted)
{
    return refuse_type(v, BAD_OPERAND, "stack", v->stack.count, popped_type(v), wanted);
}

static inline MUST_USE bool pop_reference(TypeChecker *v)
{
    if (!require_depth(v, 1))
        return false;
    v->stack.count--;
    return likely(vt_is_reference(popped_type(v))) || refuse_popped(v, "a reference type");
}

static inline bool refuse_constant(TypeChecker *v, uint32_t index)
{
    return refuse(v, "Illegal type at constant pool entry %u", index);
}

static inline MUST_USE bool read_class_operand(TypeChecker *v, const uint8_t *instruction, VerifyType *type)
{
    uint32_t index = read_u16(instruction + 1);
    if (unlikely(pool_tag_in(v->pool, index) != POOL_CLASS))
        return refuse_constant(v, index);
    *type = type_of_class(v, index);
    return true;
}

/* The NameAndType of a member or dynamic entry. */
static inline const uint8_t *name_and_type_at(const TypeChecker *v, uint32_t index)
{
    return pool_entry_in(v->pool, read_u16(pool_entry_in(v->pool, index) + 2));
}
