/* The words of semantics.h, as they are in a pack's functions. Only weft-pack compiles this.
 *
 * Each instruction's body stands in a block whose operands are C variables and constants. The block has the
 * labels that the body needs: `rare`, `thrown` and `declined`, which write the frame and leave, and `enter`
 * for a call. */
#pragma once

#include "vm/run/platform.h"

#if STATE_IS_PASSED
#define STATE_PARAMETERS Thread *t, uint8_t *heap, Value *fp,
#define STATE_ARGUMENTS t, heap, fp,
#elif defined(__clang__)
#error "weft-pack needs Clang 19 or later, or GCC."
#else
FILE_REGISTER(struct Thread *t, THREAD);
FILE_REGISTER(unsigned char *heap, HEAP);
FILE_REGISTER(union Value *fp, FP);
#define STATE_PARAMETERS
#define STATE_ARGUMENTS
#endif

/* The type of a PackFunction that is given these arguments, each after a comma. */
#define FUNCTION_TAKING(...) PackOutcome(STATE_CONVENTION *)(STATE_PARAMETERS const uint8_t *__VA_ARGS__)

#include "cpu_pack.h"
#include "vm/pack/format.h"
#include "vm/run/semantics.h"

#pragma GCC visibility push(hidden)
extern PackImports imports;
/* `where` is an instruction's offset above a PackEnd. */
STATE_CONVENTION PackOutcome leave(STATE_PARAMETERS const uint8_t *code, uint32_t where) COLD;
#pragma GCC visibility pop

#define library_offsets (*imports.offsets)
#define array_copy_quickly imports.imported_array_copy_quickly
#define gc_compare_exchange imports.imported_gc_compare_exchange
#define gc_load_weak imports.imported_gc_load_weak
#define object_clone_quickly imports.imported_object_clone_quickly
#define object_identity_hash imports.imported_object_identity_hash

#define RARE(statement) goto rare
#define RETRY_AFTER(ok) goto rare
#define THROW(raise) goto thrown
#define DECLINE() goto declined
#define ASIDE(statement) statement

/* An immediate that the shape leaves out. */
#define HIDDEN(Type, at) (((const struct __attribute__((packed)) { Type value; } *)(code + (at)))->value)

/* Other threads may change the heap, so the compiler must not read a value twice in place of keeping it. */
#define FIELD(ref, offset) ((void *)((uint8_t *)HEADER(ref) + (offset)))
#define ELEMENT(Type, ref, index) \
    (((volatile struct {          \
         ArrayHeader header;      \
         Type elements[];         \
     } *)ARRAY(ref))              \
         ->elements[(uint32_t)(index)])
#define LOAD(Type, at, order) \
    ((order) == __ATOMIC_RELAXED ? *(volatile Type *)(at) : __atomic_load_n((Type *)(at), order))
#define STORE(Type, at, value, order)                                       \
    ((order) == __ATOMIC_RELAXED ? (void)(*(volatile Type *)(at) = (value)) \
                                 : __atomic_store_n((Type *)(at), value, order))

/* Whatever is read through a reference depends on it, and the compiler keeps volatile accesses in order. */
#define LOAD_REF(slot) LOAD_REF_AS(slot, *(volatile Ref *)from)
#define LOAD_VOLATILE_REF(slot) LOAD_REF_AS(slot, LOAD_IN_ORDER(Ref, from))
#define LOAD_REF_AS(slot, load)                     \
    ({                                              \
        RefSlot *from = (RefSlot *)(slot);          \
        Ref loaded = load;                          \
        if (unlikely(gc_is_stale_in(heap, loaded))) \
            CALL_PRESERVING(heal, from, loaded);    \
        loaded;                                     \
    })

#define STORE_REF(slot, value)                            \
    do {                                                  \
        RefSlot *to = (RefSlot *)(slot);                  \
        if (unlikely(t->mutator.marking)) {               \
            Mutator *logger = &t->mutator;                \
            CALL_PRESERVING(log_overwritten, to, logger); \
        }                                                 \
        gc_store_unlogged_in(heap, to, value);            \
    } while (0)

/* A fault cannot abandon C frames whose Java frames are not written. So it takes the rare path, on which the
 * complete form makes the same access. */
#define RAW_LOAD(Type, ref, offset) LOAD_UNLESS_FAULT(Type, RAW_ADDRESS(ref, offset), goto rare)
#define RAW_STORE(Type, ref, offset, value) \
    STORE_UNLESS_FAULT(Type, RAW_ADDRESS(ref, offset), value, goto rare)
#define RAW_ATOMIC(ref, offset) \
    ({                          \
        if (unlikely(!(ref)))   \
            goto rare;          \
        FIELD(ref, offset);     \
    })
#define CALL_RAW_LEAF(function, ...) imports.imported_raw_access_call_leaf((Leaf)(function), __VA_ARGS__)

#define ENTER(entry)                    \
    do {                                \
        callee = method_area_at(entry); \
        goto enter;                     \
    } while (0)
#define FUNCTION_OF(start) \
    (*(void *const *)((start)-offsetof(Code, instructions) + offsetof(Code, pack_call)))

#define RETURN(value) return ((PackOutcome){(value)})
#define RETURN_VOID() RETURN(0)

/* Checked by a function that calls others, for all of its calls. As in ENTER of threaded code, the first test
 * is also a poll. */
#define MAY_CALL(frame_slots) \
    ((uintptr_t)(fp + (frame_slots)) <= POLL_LIMIT() && STACK_POINTER > t->native_stack.pack_limit)
