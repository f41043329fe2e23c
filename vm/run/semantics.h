/* The words in which instruction bodies are written, as far as they mean the same in a handler, in a complete
 * form and in a pack's function. threaded_words.h with dispatch/handler.h or complete.c, and in_pack/words.h,
 * each define the rest:
 *
 *   RARE(statement)     Runs a statement that a handler has no room for. Nothing has been changed before it.
 *   ASIDE(statement)    The same, for one that neither throws nor collects.
 *   THROW(expression)   Leaves an exception pending and unwinds. Outside RARE, the inputs alone decide that.
 *   RETRY_AFTER(ok)     Makes a call that can throw or collect, and starts the instruction again.
 *   DECLINE()           See OP_DECLINES.
 *   FIELD, ELEMENT      The address of a field, and an element itself.
 *   LOAD, STORE         Access a primitive field.
 *   LOAD_REF, STORE_REF The collector's barriers. The store is a release; the load is only a plain one.
 *   LOAD_VOLATILE_REF   The load, sequentially consistent.
 *   RAW_...             Access memory that may lie outside the heap.
 *   JUMP, ENTER, RETURN Control: a branch, which polls unless its form is lean; a call; a return.
 *
 * A body has `t`, `heap` and its operands, and in its rare parts `pc` and `fp`. HERE is its own address. */
#pragma once

#include <string.h>

#include "cpu_order.h"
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
#include "vm/tier/probation.h"
#include "vm/tier/tier.h"
#include "vm/vector/vector_loop.h"

/* Up to here, count_calls counts every call. */
#define EXACT_CALLS 1024
/* Keeps the size of an array below what gc_try_allocate takes. */
#define MAX_QUICK_ARRAY_LENGTH (1U << 20)

#define HEADER(ref) ((ObjectHeader *)gc_address_in(heap, ref))
#define ARRAY(ref) opaque_address((uint8_t *)HEADER(ref))
#define LENGTH(ref) (((ArrayHeader *)ARRAY(ref))->length)
#define CLASS_ID(ref) (HEADER(ref)->class_id)
#define CLASS_OF(ref) class_from_id(CLASS_ID(ref))

/* Plain accesses are as often outside the heap as in it, so this takes no branch. Atomic ones seldom are. */
#define RAW_ADDRESS(ref, offset) \
    ((void *)(((uintptr_t)HEADER(ref) & -(uintptr_t)((ref) != 0)) + (uintptr_t)(offset)))

#define COMPARE_EXCHANGE(at, expected, value) \
    __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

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

#define POLL_LIMIT() atomic_load_explicit(&t->mutator.poll_limit, memory_order_relaxed)

/* Keeps the compiler from regrouping a sum. */
static ALWAYS_INLINE uint8_t *opaque_address(uint8_t *address)
{
    __asm__("" : "+r"(address));
    return address;
}
