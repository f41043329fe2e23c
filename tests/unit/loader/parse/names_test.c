#include <criterion/criterion.h>
#include <string.h>

#include "loader/parse/names.h"

static Span span_of(const char *text)
{
    return (Span){(const uint8_t *)text, (uint32_t)strlen(text)};
}

Test(names, class_names)
{
    const char *good[] = {"C", "p/q/C$1", "odd-name<>", "[I", "[[Lp/C;"};
    const char *bad[] = {"", "p.C", "p//C", "/C", "p/", "C;", "[", "[V", "[L;", "[Lp/C", "[II"};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        cr_expect(name_is_class(span_of(good[i]), NAMES_UNQUALIFIED), "%s", good[i]);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not(name_is_class(span_of(bad[i]), NAMES_UNQUALIFIED), "%s", bad[i]);
}

Test(names, member_names)
{
    cr_expect(name_is_field(span_of("<odd>"), NAMES_UNQUALIFIED));
    cr_expect_not(name_is_method(span_of("<odd>"), NAMES_UNQUALIFIED));
    cr_expect(name_is_method(span_of("<init>"), NAMES_IDENTIFIERS));
    cr_expect_not(name_is_field(span_of("a/b"), NAMES_UNQUALIFIED));
    cr_expect(name_is_field(span_of("$a_1"), NAMES_IDENTIFIERS));
    cr_expect_not(name_is_field(span_of("a-b"), NAMES_IDENTIFIERS));
    cr_expect_not(name_is_field(span_of("1a"), NAMES_IDENTIFIERS));
}

Test(names, arrays_have_at_most_255_dimensions)
{
    char descriptor[258] = {0};
    memset(descriptor, '[', 256);
    descriptor[256] = 'I';
    cr_expect(descriptor_is_field(span_of(descriptor + 1), NAMES_UNQUALIFIED));
    cr_expect_not(descriptor_is_field(span_of(descriptor), NAMES_UNQUALIFIED));
}

Test(names, parameter_slots)
{
    const struct {
        const char *descriptor;
        int32_t slots;
    } cases[] = {{"()V", 0},   {"(IJ[DLp/C;D)[I", 7}, {"(La)b;)V", 1}, {"", -1},     {"(", -1}, {"()", -1},
                 {"(V)V", -1}, {"()VV", -1},          {"()[V", -1},    {"(L)V", -1}, {"I", -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(descriptor_parameter_slots(span_of(cases[i].descriptor), NAMES_UNQUALIFIED),
                     cases[i].slots, "%s", cases[i].descriptor);
}

Test(names, modified_utf8)
{
    cr_expect(utf8_is_valid(span_of("plain text, then \xc0\x80 \xc3\xa9 \xe2\x82\xac"), false));
    cr_expect_not(utf8_is_valid(span_of("\xf0\x9f\x98\x80"), false));
    cr_expect_not(utf8_is_valid(span_of("cut \xe2\x82"), false));
    cr_expect_not(utf8_is_valid(span_of("\xc1\x81"), false));
    cr_expect(utf8_is_valid(span_of("\xc1\x81"), true));
}

Test(names, a_bad_byte_is_found_at_any_position)
{
    for (uint32_t length = 1; length <= 24; length++) {
        for (uint32_t at = 0; at < length * 2; at++) {
            uint8_t text[24];
            memset(text, 'a', sizeof(text));
            text[at / 2] = at % 2 ? 0x80 : 0;
            cr_assert_not(utf8_is_valid((Span){text, length}, false), "%u of %u", at / 2, length);
        }
    }
}
