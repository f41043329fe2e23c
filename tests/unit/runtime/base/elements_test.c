#include <criterion/criterion.h>

#include "runtime/base/elements.h"

#define SPACE_BYTES 2000
#define MAX_MOVED_BYTES 1100

Test(elements, moves_as_memmove_does_at_any_size_alignment_and_overlap)
{
    static const int distances[] = {-400, -130, -32, -6, -1, 0, 2, 8, 34, 128, 400};
    uint8_t original[SPACE_BYTES], actual[SPACE_BYTES], wanted[SPACE_BYTES];
    for (size_t i = 0; i < SPACE_BYTES; i++)
        original[i] = (uint8_t)(i % 251);
    size_t wrong = 0;
    for (size_t size_bytes = 0; size_bytes <= MAX_MOVED_BYTES; size_bytes++)
        for (int from = 400; from < 434; from += 2)
            for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
                memcpy(actual, original, SPACE_BYTES);
                memcpy(wanted, original, SPACE_BYTES);
                elements_move(actual + from + distances[i], actual + from, size_bytes);
                memmove(wanted + from + distances[i], wanted + from, size_bytes);
                wrong += memcmp(actual, wanted, SPACE_BYTES) != 0;
            }
    cr_assert_eq(wrong, 0);
}

Test(elements, moves_long_runs_of_each_width)
{
    static uint8_t actual[200000], wanted[sizeof actual];
    for (size_t width = 2; width <= 8; width *= 2)
        for (size_t to = 0; to <= 120000; to += 40000) {
            for (size_t i = 0; i < sizeof actual; i++)
                actual[i] = wanted[i] = (uint8_t)(i % 251);
            elements_move(actual + to + width, actual + 16000, 48000 + width);
            memmove(wanted + to + width, wanted + 16000, 48000 + width);
            cr_assert_arr_eq(actual, wanted, sizeof actual);
        }
}

Test(elements, fills_just_the_range)
{
    uint8_t actual[5000], wanted[sizeof actual];
    for (size_t size_bytes = 0; size_bytes < sizeof actual - 8; size_bytes += 127) {
        memset(actual, 1, sizeof actual);
        memset(wanted, 1, sizeof wanted);
        elements_fill(actual + 8, 7, size_bytes);
        memset(wanted + 8, 7, size_bytes);
        cr_assert_arr_eq(actual, wanted, sizeof actual);
    }
}
