/* The words of semantics.h that handlers and complete forms share: those that read threaded code and frames.
 */
#pragma once

#include "vm/run/semantics.h"

#define ASIDE(statement) RARE(statement)
#define UNALIGNED(Type, at) (((struct __attribute__((packed)) { Type content; } *)(at))->content)

/* The generator says how far into its handler each instruction starts. */
#define HERE (pc + part_start)

/* Operands are aligned to 4 bytes at most. Those that change while code runs (counts, call targets) are
 * aligned words, and any value that they ever held will do. */
#define OPERAND(Type, at) UNALIGNED(const Type, HERE + (at))
/* A body names the operand, and the generator puts its offset there. */
#define SET_OPERAND(at, value) __atomic_store_n((uint32_t *)(HERE + (at)), value, __ATOMIC_RELAXED)
#define SLOT(at) (fp[OPERAND(uint16_t, at)])

/* A result is stored whole, so that a later read of any width is forwarded from the store. */
#define STORE_ACCUMULATOR_any(at) (SLOT(at).bits = accumulator)
#define STORE_ACCUMULATOR_i32 STORE_ACCUMULATOR_any
#define STORE_ACCUMULATOR_i64 STORE_ACCUMULATOR_any
#define STORE_ACCUMULATOR_ref STORE_ACCUMULATOR_any
#define ACCUMULATE_i32(value) (accumulator = i32_to_bits(value))
#define ACCUMULATE_i64(value) (accumulator = i64_to_bits(value))
#define ACCUMULATE_ref(value) (accumulator = ref_to_bits(value))
#define ACCUMULATE_any(value) (accumulator = (value).bits)

/* The offset is added to the base and not to the object's address, which arrives later. */
#define FIELD(ref, offset) gc_address_in(opaque_address(heap + (offset)), ref)
/* See raw_access.h. */
#define BEFORE_RAW_ACCESS() (t->pc = HERE, t->java_stack.fp = fp, atomic_signal_fence(memory_order_seq_cst))
#define RAW_LOAD(Type, ref, offset) (BEFORE_RAW_ACCESS(), UNALIGNED(Type, RAW_ADDRESS(ref, offset)))
#define RAW_STORE(Type, ref, offset, value) \
    (BEFORE_RAW_ACCESS(), UNALIGNED(Type, RAW_ADDRESS(ref, offset)) = (Type)(value))
#define CALL_RAW_LEAF(function, ...) (BEFORE_RAW_ACCESS(), ((Leaf)(function))(__VA_ARGS__))
#define RAW_ATOMIC(ref, offset) \
    ((void *)(((ref) ? (uintptr_t)HEADER(ref) : (BEFORE_RAW_ACCESS(), 0)) + (uintptr_t)(offset)))
#define ELEMENT(Type, ref, index) (((Type *)(ARRAY(ref) + ARRAY_DATA_OFFSET))[(uint32_t)(index)])
#define LOAD(Type, at, order) __atomic_load_n((Type *)(at), order)
#define STORE(Type, at, value, order) __atomic_store_n((Type *)(at), value, order)

/* The generator supplies the first two arguments. One compare is both the stack check and the poll. */
#define ENTER(size, copy_arguments, entry)                                                                  \
    do {                                                                                                    \
        Value *destination = fp + frame_slots;                                                              \
        if (unlikely((uintptr_t)destination > POLL_LIMIT()))                                                \
            RARE(if (!call_borrows_reserve(t, destination)) RETRY_AFTER(call_check_stack(t, destination))); \
        const uint8_t *callee = method_area_at(entry);                                                      \
        copy_arguments;                                                                                     \
        destination[-1].bits = (uintptr_t)(HERE + (size));                                                  \
        fp = destination;                                                                                   \
        GO(callee);                                                                                         \
    } while (0)

#define RETURN_VOID()                 \
    do {                              \
        pc = frame_return_pc(fp);     \
        fp -= return_frame_slots(pc); \
        GO(pc);                       \
    } while (0)

#define RETURN(value)                                            \
    do {                                                         \
        pc = frame_return_pc(fp);                                \
        fp -= return_frame_slots(pc);                            \
        fp[return_result_slot(pc)].bits = accumulator = (value); \
        GO(pc);                                                  \
    } while (0)

static ALWAYS_INLINE Value listed_argument(const Value *fp, const uint8_t *list, uint32_t index)
{
    return fp[table_inputs(list)[index].slot];
}

static ALWAYS_INLINE void copy_listed_arguments(const Value *fp, const uint8_t *list, Value *destination)
{
    for (uint32_t i = 0, count = table_count(list); i < count; i++)
        destination[i] = listed_argument(fp, list, i);
}
