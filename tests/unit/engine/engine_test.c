/* Seeded properties of the instruction tables and of the assembler. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "vm/code/assembler.h"
#include "vm/code/sequence.h"
#include "vm/run/engine.h"

#define SLOTS 9
#define ROUNDS 2000

static uint32_t next_random(unsigned *seed, uint32_t limit)
{
    return (uint32_t)rand_r(seed) % limit;
}

Test(moves, ordered_moves_act_as_if_at_once)
{
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Move moves[SLOTS], ordered[2 * SLOTS];
        int values[SLOTS + 1] = {0}, expected[SLOTS];
        uint32_t count = 0;
        for (uint16_t slot = 0; slot < SLOTS; slot++) {
            values[slot] = expected[slot] = slot;
            if (next_random(&seed, 4)) {
                expected[slot] = (int)next_random(&seed, SLOTS);
                moves[count++] = (Move){slot, (uint16_t)expected[slot]};
            }
        }
        count = moves_order(moves, count, SLOTS, ordered);
        for (uint32_t i = 0; i < count; i++)
            values[ordered[i].to] = values[ordered[i].from];
        cr_assert_arr_eq(values, expected, sizeof expected, "round %d", round);
    }
}

Test(tables, a_key_is_found_exactly_if_it_is_there)
{
    enum {
        MAX_KEYS = 20
    };
    for (int32_t count = 1; count <= MAX_KEYS; count++) {
        int32_t table[1 + 2 * MAX_KEYS] = {count};
        for (int32_t i = 0; i < count; i++)
            table[1 + count + i] = 2 * i - 10;
        for (int32_t key = -12; key < 2 * count; key++) {
            bool present = key % 2 == 0 && key >= -10 && key < 2 * count - 10;
            cr_assert_eq(table_find_key((const uint8_t *)table, key), present ? (key + 10) / 2 : -1);
        }
    }
}

Test(ops, negations_and_swaps_agree_with_the_bodies)
{
    /* As doubles and as floats these include zeros, NaNs and ordinary numbers. */
    static const int64_t values[] = {0,        1, -1, 7, INT32_MIN, INT32_MAX, 0x3f800000, 0x3ff0000000000000,
                                     INT64_MIN};
    unsigned checked = 0;
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpInfo *info = &op_infos[op];
        if (!(info->flags & OP_FOLDS) || !info->label_offset || info->general_form)
            continue;
        for (size_t i = 0; i < COUNT_OF(values) * COUNT_OF(values); i++) {
            int64_t a = values[i / COUNT_OF(values)], b = values[i % COUNT_OF(values)], taken, other;
            cr_assert(op_fold(op, (int64_t[]){a, b}, &taken));
            cr_assert(op_fold(info->negation, (int64_t[]){a, b}, &other) && other == !taken, "%s",
                      info->name);
            if (info->swapped)
                cr_assert(op_fold(info->swapped, (int64_t[]){b, a}, &other) && other == taken, "%s",
                          info->name);
            checked++;
        }
    }
    cr_assert_gt(checked, 0);
}

static Instruction random_instruction(Op op, unsigned *seed, Input *listed)
{
    const OpInfo *info = &op_infos[op];
    Instruction instruction = {op_base(op), (uint16_t)next_random(seed, UINT16_MAX),
                               info->arguments < 0 ? SLOTS : info->input_count, .listed_inputs = listed};
    Input *inputs = info->arguments < 0 ? listed : instruction.fixed_inputs;
    for (uint32_t i = 0; i < instruction.input_count; i++)
        inputs[i] = (Input){(uint16_t)next_random(seed, UINT16_MAX), info->flags & OP_VARIADIC
                                                                         ? (uint16_t)next_random(seed, 2)
                                                                         : info->input_kinds[i] == KIND_REF};
    for (unsigned i = 0; i < info->immediate_count; i++) {
        int64_t magnitude = next_random(seed, INT16_MAX);
        instruction.immediates[i] = (info->immediate_sizes[i] < 0 ? -magnitude : magnitude) *
                                    ((int64_t)1 << (8 * abs(info->immediate_sizes[i]) - 16));
    }
    return instruction;
}

Test(assembler, every_instruction_reads_back_as_written)
{
    cr_assert(method_area_init());
    cr_assert_null(engine_init());
    unsigned seed = 2;
    for (Op op = 0; op < OP_COUNT; op++) {
        if (op_has(op, OP_SWITCHES))
            continue;
        Assembler a = {0};
        Input listed[SLOTS];
        Instruction written = random_instruction(op, &seed, listed);
        written.target = assembler_new_label(&a);
        assembler_emit(&a, &written);
        assembler_bind(&a, written.target);
        assembler_emit(&a, &(Instruction){OP_return_void});
        Code *code = assembler_finish(&a, NULL, SLOTS);
        assembler_release(&a);

        const OpInfo *info = &op_infos[op];
        Instruction read = instruction_read(code, &code->sites[0]);
        cr_assert(read.op == op && read.input_count == written.input_count, "%s", info->name);
        cr_assert(!info->out_offset || read.out == written.out, "%s", info->name);
        cr_assert(!info->label_offset || read.target == info->size, "%s", info->name);
        cr_assert(memcmp(instruction_inputs(&read), instruction_inputs(&written),
                         read.input_count * sizeof(Input)) == 0,
                  "%s", info->name);
        cr_assert(memcmp(read.immediates, written.immediates, sizeof read.immediates) == 0, "%s", info->name);
        if (info->flags & OP_CALL) {
            cr_assert_eq(return_result_slot(code->instructions + info->size), written.out);
            cr_assert_eq(return_frame_slots(code->instructions + info->size), SLOTS);
        }
        cr_assert_eq(code_at(code->instructions + info->size), code);
        code_free(code);
    }
}
