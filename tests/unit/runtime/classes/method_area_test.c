#include <criterion/criterion.h>
#include <string.h>

#include "runtime/classes/method_area.h"

static void reserve(void)
{
    cr_assert(method_area_init());
}

TestSuite(method_area, .init = reserve);

Test(method_area, blocks_are_aligned_and_apart)
{
    uint8_t *previous = method_area_allocate_code(1);
    for (size_t size = 1; size < 5000; size += 7) {
        uint8_t *block = method_area_allocate(size);
        cr_assert_leq(block + size, previous);
        cr_assert_eq((uintptr_t)block % 8, 0);
        cr_assert_eq(method_area_at(method_area_offset(block)), block);
        previous = block;
    }
}

Test(method_area, a_freed_block_is_reused_and_zeroed)
{
    static const uint8_t zeros[1000];
    uint8_t *block = method_area_allocate(sizeof zeros);
    memset(block, 0xff, sizeof zeros);
    method_area_free(block, sizeof zeros);
    cr_assert_neq(method_area_allocate(2 * sizeof zeros), block);
    cr_assert_eq(method_area_allocate(sizeof zeros), block);
    cr_assert_arr_eq(block, zeros, sizeof zeros);
}

Test(method_area, any_address_in_code_finds_its_block)
{
    const size_t sizes[] = {1, 32, 33, 1000, 3 << 20, 31};
    uint8_t *blocks[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        blocks[i] = method_area_allocate_code(sizes[i]);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        cr_assert_eq((uintptr_t)blocks[i] % 32, 0);
        cr_assert_eq(method_area_code_block(blocks[i]), blocks[i]);
        cr_assert_eq(method_area_code_block(blocks[i] + sizes[i] / 2), blocks[i]);
        cr_assert_eq(method_area_code_block(blocks[i] + sizes[i] - 1), blocks[i]);
    }
}

Test(method_area, a_full_area_gives_null)
{
    const size_t size = (size_t)100 << 20;
    cr_assert_null(method_area_allocate(SIZE_MAX));
    void *last = NULL;
    for (void *block; (block = method_area_allocate(size));)
        last = block;
    cr_assert_gt(method_area_offset(last), 0);
    cr_assert_lt(method_area_offset(last) + size, INT32_MAX);
    cr_assert_not_null(method_area_allocate_code(64));
}
