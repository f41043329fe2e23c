/* The words in which instruction bodies are written, as far as they mean the same in a handler and in
 * a complete form. dispatch/handler.h and complete.c each define the rest:
 *
 *   RARE(statement)     Runs a statement that a handler has no room for. Nothing has been changed before it.
 *   THROW(expression)   Leaves an exception pending and unwinds.
 *   RETRY_AFTER(ok)     Makes a call that can throw or collect, and starts the instruction again.
 *   DECLINE()           See OP_DECLINES.
 *   LOAD_REF, STORE_REF The collector's barriers.
 *   JUMP, GO, LEAVE     Control: a branch, which polls; any other transfer; the end of the engine's run.
 *
 * A body has `t`, `pc`, `fp`, `heap` and its operands. */
#pragma once

#include <string.h>

#include "gc/gc.h"
#include "loader/link/initialize.h"
#include "loader/registry/linkage_errors.h"
#include "runtime/classes/code.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/monitor.h"
#include "vm/code/census.h"
#include "vm/code/kinds.h"
#include "vm/code/library_offsets.h"
#include "vm/code/op.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"
#include "vm/run/call.h"
#include "vm/run/link_sites.h"
#include "vm/run/platform.h"
#include "vm/run/poll.h"
#include "vm/tier/tier.h"

/* Keeps the size of an array below what gc_try_allocate takes. */
#define MAX_QUICK_ARRAY_LENGTH (1U << 20)

/* Operands are aligned to 4 bytes at most. Those that change while code runs (counts, call targets) are
 * aligned words, and any value that they ever held will do. */
#define OPERAND(Type, at) (((const struct __attribute__((packed)) { Type value; } *)(pc + (at)))->value)
/* A body names the operand, and the generator puts its offset there. */
#define SET_OPERAND(at, value) __atomic_store_n((uint32_t *)(pc + (at)), value, __ATOMIC_RELAXED)
#define SLOT(at) (fp[OPERAND(uint16_t, at)])

/* A result is stored whole, so that a later read of any width is forwarded from the store. */
#define SET_RESULT_BITS(at, value) (SLOT(at).bits = accumulator = (value))
#define SET_RESULT_i32(at, value) SET_RESULT_BITS(at, i32_to_bits(value))
#define SET_RESULT_i64(at, value) SET_RESULT_BITS(at, i64_to_bits(value))
#define SET_RESULT_ref(at, value) SET_RESULT_BITS(at, ref_to_bits(value))
#define SET_RESULT_any(at, value) SET_RESULT_BITS(at, (value).bits)

#define HEADER(ref) ((ObjectHeader *)gc_address_in(heap, ref))
/* The offset is added to the base and not to the object's address, which arrives later. */
#define FIELD(ref, offset) gc_address_in(opaque_address(heap + (offset)), ref)
/* See raw_access.h. */
#define BEFORE_RAW_ACCESS() (t->pc = pc, t->java_stack.fp = fp, atomic_signal_fence(memory_order_seq_cst))
/* Plain accesses are as often outside the heap as in it, so this takes no branch. Atomic ones seldom are. */
#define RAW(ref, offset) \
    (BEFORE_RAW_ACCESS(), (void *)(((uintptr_t)HEADER(ref) & -(uintptr_t)((ref) != 0)) + (uintptr_t)(offset)))
#define RAW_ATOMIC(ref, offset) \
    ((void *)(((ref) ? (uintptr_t)HEADER(ref) : (BEFORE_RAW_ACCESS(), 0)) + (uintptr_t)(offset)))
#define LENGTH(ref) (((ArrayHeader *)HEADER(ref))->length)
#define ELEMENT(Type, ref, index) (((Type *)((uint8_t *)HEADER(ref) + ARRAY_DATA_OFFSET))[(uint32_t)(index)])
#define CLASS_ID(ref) (HEADER(ref)->class_id)
#define CLASS_OF(ref) class_from_id(CLASS_ID(ref))

#define CHECKED(ok)         \
    do {                    \
        if (!(ok))          \
            THROW((void)0); \
    } while (0)

/* Tests the index alone, which the address needs anyway. */
#define NULL_CHECK(ref)                        \
    do {                                       \
        if (unlikely(!((ref)&REF_INDEX_MASK))) \
            THROW(throw_null_pointer(t));      \
    } while (0)

/* Unsigned, so that a negative index fails the same test. */
#define BOUNDS_CHECK(array, index)                                      \
    do {                                                                \
        NULL_CHECK(array);                                              \
        if (unlikely((uint32_t)(index) >= LENGTH(array)))               \
            THROW(throw_array_index(t, index, (int32_t)LENGTH(array))); \
    } while (0)

/* The generator supplies the first two arguments. One compare is both the stack check and the poll. */
#define ENTER(size, copy_arguments, entry)                                                                  \
    do {                                                                                                    \
        Value *destination = fp + frame_slots;                                                              \
        if (unlikely((uintptr_t)destination > POLL_LIMIT()))                                                \
            RARE(if (!call_borrows_reserve(t, destination)) RETRY_AFTER(call_check_stack(t, destination))); \
        const uint8_t *callee = method_area_at(entry);                                                      \
        copy_arguments;                                                                                     \
        destination[-1].bits = (uintptr_t)(pc + (size));                                                    \
        fp = destination;                                                                                   \
        GO(callee);                                                                                         \
    } while (0)

#define POLL_LIMIT() atomic_load_explicit(&t->mutator.poll_limit, memory_order_relaxed)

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

/* Keeps the compiler from regrouping a sum. */
static ALWAYS_INLINE uint8_t *opaque_address(uint8_t *address)
{
    __asm__("" : "+r"(address));
    return address;
}

static ALWAYS_INLINE Value listed_argument(const Value *fp, const uint8_t *list, uint32_t index)
{
    return fp[table_inputs(list)[index].slot];
}

static ALWAYS_INLINE void copy_listed_arguments(const Value *fp, const uint8_t *list, Value *destination)
{
    for (uint32_t i = 0, count = table_count(list); i < count; i++)
        destination[i] = listed_argument(fp, list, i);
}
