/* Encodes instructions, for the decoder and the optimiser. */
#pragma once

#include "runtime/base/util.h"
#include "vm/code/instruction.h"

typedef uint32_t Label;

/* Ready for use when zeroed. */
typedef struct {
    VECTOR(uint32_t) words, tables;
    VECTOR(Site) sites;
    VECTOR(uint32_t) labels; /* Their offsets. */
    /* For the sites that follow. */
    uint16_t bci;
    uint32_t link;
} Assembler;

/* One with room for about that many instructions. */
Assembler assembler_begin(uint32_t site_count);

Label assembler_new_label(Assembler *a);
/* May add a site. */
void assembler_bind(Assembler *a, Label label);

/* A variadic instruction is given as its _0 form. One without size keeps its input in place of a bci. */
void assembler_emit(Assembler *a, const Instruction *instruction);
/* `keys` is null for a table switch. Returns the index in `tables` of the first target's Label. */
uint32_t assembler_emit_switch(Assembler *a, const Instruction *instruction, const Label *targets,
                               const int32_t *keys, uint32_t count);
void assembler_emit_constant(Assembler *a, uint16_t slot, int64_t value);
void assembler_emit_move(Assembler *a, uint16_t to, uint16_t from);
void assembler_emit_jump(Assembler *a, Label target);

/* The last instruction's bytes. */
uint8_t *assembler_last(const Assembler *a);

/* After the tables, so that instruction_read may read a whole word at any operand. */
#define CODE_PADDING_BYTES 4

/* Code.pack_call of code that has no function in the pack. */
extern void *code_unpacked_call __attribute__((visibility("hidden")));

/* Copies everything to the method area; null if that is full. Labels stay readable until the release. */
Code *assembler_finish(Assembler *a, Method *method, uint32_t frame_slots);
void assembler_release(Assembler *a);
/* For code that was never published. */
void code_free(Code *code);

typedef struct {
    uint16_t to, from;
} Move;

/* Orders moves that are meant to happen at once, using `scratch` to break cycles. `moves` is destroyed, and
 * `ordered` has room for twice `count`. Returns how many it holds. */
uint32_t moves_order(Move *moves, uint32_t count, uint16_t scratch, Move *ordered);
