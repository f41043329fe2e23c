#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/base/util.h"

Test(util, a_vector_keeps_its_items_as_it_grows)
{
    VECTOR(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        VECTOR_PUSH(&numbers, i * 3);
    cr_assert_eq(numbers.count, 1000);
    for (int i = 0; i < 1000; i++)
        cr_assert_eq(numbers.items[i], i * 3);
    free(numbers.items);
}

Test(util, a_buffer_is_terminated_after_any_append)
{
    Buffer buffer = {0};
    buffer_append(&buffer, NULL, 0);
    cr_assert_str_eq(buffer.bytes, "");
    buffer_printf(&buffer, "%500d", 7);
    buffer_append(&buffer, "abc", 2);
    cr_assert_eq(buffer.length, 502);
    cr_assert_str_eq(buffer.bytes + 499, "7ab");
    free(buffer.bytes);
}

Test(util, every_byte_changes_the_hash)
{
    uint8_t bytes[40] = {0};
    for (size_t length = 1; length <= sizeof bytes; length++) {
        uint32_t plain = hash_bytes(bytes, length);
        cr_assert_neq(plain, hash_bytes(bytes, length - 1));
        for (size_t i = 0; i < length; i++) {
            bytes[i] = 1;
            cr_assert_neq(hash_bytes(bytes, length), plain);
            bytes[i] = 0;
        }
    }
}

Test(util, similar_names_spread_over_the_low_bits)
{
    unsigned counts[256] = {0};
    for (unsigned i = 0; i < 256 * 100; i++) {
        char name[32];
        counts[hash_bytes(name, (size_t)snprintf(name, sizeof name, "lambda$main$%u", i)) % 256]++;
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        cr_assert(counts[i] > 50 && counts[i] < 150);
}
