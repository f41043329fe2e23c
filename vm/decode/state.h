/* The decoder's state, and its model of the operand stack.
 *
 * Every local and every depth of the stack has a fixed slot. Loads and constants emit nothing: the model
 * remembers where the value is until an instruction needs it. An entry refers to a local, or to the home of
 * an entry at or below its own depth that is at home itself. Between blocks, every entry is at home. */
#pragma once

#include "runtime/classes/bytecode.h"
#include "runtime/frames/live_slots.h"
#include "vm/code/assembler.h"
#include "vm/code/points.h"
#include "vm/decode/value_places.h"

typedef enum {
    ENTRY_SLOT,
    ENTRY_CONSTANT,
    ENTRY_FILLER, /* The upper half of a long or double. */
} EntryKind;

typedef struct {
    EntryKind kind : 8;
    bool is_ref; /* Only kept for a window. */
    uint32_t slot;
    int64_t constant;
} StackEntry;

enum {
    MARK_BLOCK = 1,
    MARK_LOOP = 2, /* The target of a backward branch. */
    MARK_HANDLER = 4,
    MARK_RANGE_EDGE = 8, /* The set of handlers may change here. */
    MARK_REACHED = 16,
    MARK_DECODED = 32,
    MARK_PLACES = 64, /* The frame's layout is wanted here. */
};

/* For each bci. A handler's `catch` has the label after its block's. */
typedef struct {
    Label label;
    uint16_t depth;
    uint8_t marks;
} Position;

#define MAX_SHUFFLE 6 /* The most entries that dup2_x2 and its kin push. */

/* More than half of the deepest stack, and with the most locals that code can name still less than 2^16. */
#define WINDOW_SLOTS 40960

typedef struct StackWindow StackWindow;

typedef struct {
    LiveSet primitives; /* The depths of the entries that are not references. */
    uint32_t depth;
} StackTypes;

typedef struct {
    Point point;
    uint32_t link; /* The span of the handlers that its bytecode lies in. */
} LinkedPoint;

typedef struct {
    Assembler assembler;
    Method *method;
    Class *holder; /* The method's version of it. */
    MethodBody body;
    bool counting; /* The code gathers a profile. */

    Position *positions;
    uint32_t lowest_pending; /* No block below this bci awaits decoding. */
    /* For each local, its slot plus 1 when it holds a primitive and when it holds a reference. Keeping the
     * two apart lets a subroutine pass a local through whatever its type. */
    uint32_t *local_slots;
    uint32_t lock_slot, first_stack_slot, slot_count;

    StackEntry *stack;
    uint32_t depth;
    /* Of the first `stack_filled` entries, popped or not, only those in this range may be away from home. So
     * the work for a block does not grow with the entries that it leaves alone. */
    uint32_t away_start, away_end, stack_filled;
    bool result_is_last; /* The last instruction has a result, and no label follows it. */

    Label unlock_label;                  /* Of a synchronized method's own handler. */
    struct HandlerState *handlers;       /* Null if the method has none. */
    struct SubroutineState *subroutines; /* Likewise. */
    StackWindow *window;                 /* Null unless the frame would be too large without one. */
    StackTypes types;                    /* Only kept for a window. */
    ValuePlaces *layout;                 /* At MARK_PLACES. */

    /* For a debugger. */
    VECTOR(LinkedPoint) points;
    Points landmarks;      /* Without its items. */
    bool needs_checkpoint; /* The last bytecode may have waited. */
} Decoder;

/* The home of the entry at `depth`. */
uint16_t stack_home(Decoder *d, uint32_t depth);
/* `width` is in entries: 2 for a long or double. */
void stack_push_slot(Decoder *d, uint32_t slot, unsigned width);
void stack_push_constant(Decoder *d, int64_t value, unsigned width);
/* The slot of the entry at `depth`, which may have been popped; a constant is put at its home. */
uint16_t stack_slot(Decoder *d, uint32_t depth);
/* Brings every entry home. */
void stack_flush(Decoder *d);
/* Starts a block, with `depth` entries at home. */
void stack_reset(Decoder *d, uint32_t depth);
/* Call before writing a local's slot. */
void stack_release_local(Decoder *d, uint32_t slot);
void stack_store_local(Decoder *d, uint32_t slot, unsigned width);
/* Pops `count` entries and pushes those that the digits of `order` name. */
void stack_shuffle(Decoder *d, unsigned count, const char *order);
/* Pops the inputs of `instruction.op` by their kinds, emits it in its best form, and pushes its result. */
void stack_apply(Decoder *d, Instruction instruction);

void decoder_emit(Decoder *d, const Instruction *instruction);
/* Notes that the block at `bci` is entered with `depth` entries, and returns its label. */
Label decoder_reach(Decoder *d, uint32_t bci, uint32_t depth);
/* The same for an exception, and the label of its `catch`. */
Label decoder_reach_handler(Decoder *d, uint32_t bci);
uint32_t decoder_local_slot(Decoder *d, uint32_t local, bool is_ref);
bool decoder_has_local_slot(const Decoder *d, uint32_t local, bool is_ref);
/* Decoder.local_slots as they were when the method was decoded. The caller frees them. */
uint32_t *decoder_local_slots(Method *method);
ValuePlaces *value_places_of(const Decoder *d);
/* Returns the top of the stack, or nothing, from the method. */
void decoder_emit_return(Decoder *d);

/* For a debugger. Call these only if `passes.debuggable`. */
uint32_t points_next_offset(const Decoder *d);
/* Call before each bytecode is decoded. */
void points_add(Decoder *d, uint32_t bci);
/* Gives the last points an instruction, if they have none. Call before binding a label that jumps lead to. */
void points_close_block(Decoder *d);
Points *points_finish(const Decoder *d, Code *code);

/* Marks the handlers and their ranges. */
void handlers_begin(Decoder *d);
/* Adds the handler of a synchronized method. */
void handlers_add_unlocking(Decoder *d, Label label);
/* Call where the handlers may change, before the bytecode at `bci` is decoded. */
void handlers_enter(Decoder *d, uint32_t bci);
/* Hands the table to `code`, unless that is null. */
void handlers_end(Decoder *d, Code *code);

/* Call for each jsr before any is decoded. */
void subroutines_count_caller(Decoder *d, uint32_t entry);
void subroutines_end(Decoder *d);
/* These four follow the return addresses in a method with subroutines. Call them before the stack changes. */
void subroutines_reach(Decoder *d, uint32_t bci);
void subroutines_begin_block(Decoder *d, uint32_t bci);
void subroutines_shuffle(Decoder *d, unsigned count, const char *order);
/* Decodes an astore if it stores a return address, and returns whether it did. */
bool subroutines_store_address(Decoder *d, uint32_t local);
void decode_jsr(Decoder *d, uint32_t bci);
void decode_ret(Decoder *d, uint32_t local);

/* One window serves every attempt at a method. */
StackWindow *window_new(const Decoder *d);
void window_free(StackWindow *window);
/* Whether the last attempt's code is right. */
bool window_is_settled(const StackWindow *window);
/* Starts an attempt. */
void window_place_slots(Decoder *d);
void window_emit_arrays(Decoder *d);
void window_reach(Decoder *d, uint32_t bci, uint32_t depth);
void window_begin_block(Decoder *d, uint32_t bci);
/* Before and after the entries are brought home. */
void window_note_types(Decoder *d);
void window_slide(Decoder *d);
/* Takes the place of decode_bytecode. */
bool window_decode_bytecode(Decoder *d, uint32_t *bci);

/* Decodes the bytecode at `*bci` and moves that on. Returns whether control can reach the next one. */
bool decode_bytecode(Decoder *d, uint32_t *bci);

static inline unsigned type_width(BasicType type)
{
    return type == TYPE_VOID ? 0 : type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}
