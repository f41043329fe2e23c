#include "vm/jdk/intrinsics/decimal.h"

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

int32_t decimal_size(int64_t value)
{
    static const uint64_t powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    uint64_t rest = magnitude(value) | 1;
    /* 1233 / 4096 is just below log10(2), so this is the number of digits or one less. */
    int32_t digits = (64 - __builtin_clzll(rest)) * 1233 >> 12;
    return digits + (rest >= powers[digits]) + (value < 0);
}

void decimal_write(Text text, int32_t end, int64_t value)
{
    uint64_t rest = magnitude(value);
    do
        text_set_char(text, --end, '0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        text_set_char(text, end - 1, '-');
}

static Value put_number(int64_t value, int32_t end, Ref bytes)
{
    int32_t size = decimal_size(value);
    if (!array_has(bytes, (int64_t)end - size, size))
        return DECLINED;
    decimal_write(text_in_bytes(bytes, CODER_LATIN1), end, value);
    return int_result(end - size);
}

LEAF(int_size, value)
{
    return int_result(decimal_size(value.i));
}

LEAF(long_size, value)
{
    return int_result(decimal_size(value.j));
}

LEAF(int_get_chars, value, end, bytes)
{
    return put_number(value.i, end.i, bytes.ref);
}

LEAF(long_get_chars, value, end, bytes)
{
    return put_number(value.j, end.i, bytes.ref);
}

static const Intrinsic integer[] = {
    {"stringSize", "(I)I", READING(int_size)},
    {"getChars", "(II[B)I", WRITING(int_get_chars)},
    {0},
};

static const Intrinsic long_class[] = {
    {"stringSize", "(J)I", READING(long_size)},
    {"getChars", "(JI[B)I", WRITING(long_get_chars)},
    {0},
};

static const Intrinsic digits[] = {
    {"stringSize", "(I)I", READING(int_size)},
    {"stringSize", "(J)I", READING(long_size)},
    {"uncheckedGetCharsLatin1", "(II[B)I", WRITING(int_get_chars)},
    {"uncheckedGetCharsLatin1", "(JI[B)I", WRITING(long_get_chars)},
    {0},
};

const IntrinsicClass decimal_intrinsics[] = {
    {"java/lang/Integer", integer},
    {"java/lang/Long", long_class},
    {"jdk/internal/util/DecimalDigits", digits},
    {0},
};
