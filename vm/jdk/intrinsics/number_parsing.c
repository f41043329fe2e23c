/* Reading numbers in their plainest forms. Spaces, suffixes, other digits and all errors stay with Java. */
#include <stdlib.h>

#include "vm/jdk/intrinsics/decimal.h"

#define FLOATING_DECIMAL "jdk/internal/math/FloatingDecimal"
#define MAX_LENGTH 40

typedef struct {
    const uint8_t *at, *end;
} Scanner;

/* Empty, and so no number, for a string that is null, blank, long or not Latin-1. */
static Scanner scanner_of(Ref string)
{
    Text text;
    bool plain = text_of_string(string, &text) && text.coder == CODER_LATIN1 && text.length <= MAX_LENGTH;
    return plain ? (Scanner){text.bytes, text.bytes + text.length} : (Scanner){0};
}

static bool skip(Scanner *scanner, uint8_t character)
{
    bool present = scanner->at < scanner->end && *scanner->at == character;
    if (present)
        scanner->at++;
    return present;
}

static bool scan_minus(Scanner *scanner)
{
    return !skip(scanner, '+') && skip(scanner, '-');
}

/* Appends digits to `*sum` until it has 18, which cannot overflow, and returns how many it took. */
static int32_t scan_digits(Scanner *scanner, int64_t *sum)
{
    int32_t count = 0;
    for (; scanner->at < scanner->end && *scanner->at - (unsigned)'0' <= 9 && *sum < (int64_t)1e17; count++)
        *sum = *sum * 10 + (*scanner->at++ - '0');
    return count;
}

/* Whether all that is left is an integer. */
static bool scan_integer(Scanner scanner, int64_t *value)
{
    bool negative = scan_minus(&scanner);
    *value = 0;
    bool whole = scan_digits(&scanner, value) && scanner.at == scanner.end;
    if (negative)
        *value = -*value;
    return whole;
}

LEAF(parse_int, string)
{
    int64_t value;
    return scan_integer(scanner_of(string.ref), &value) && value == (int32_t)value
               ? int_result((int32_t)value)
               : DECLINED;
}

LEAF(parse_long, string)
{
    int64_t value;
    return scan_integer(scanner_of(string.ref), &value) ? (Value){.j = value} : DECLINED;
}

/* The double nearest to significand * 10^exponent. */
static double scale(int64_t significand, int32_t exponent)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* Both operands are exact, so the result is rounded once. */
    if (significand <= (int64_t)1 << 53 && abs(exponent) < (int)COUNT_OF(powers))
        return exponent < 0 ? (double)significand / powers[-exponent]
                            : (double)significand * powers[exponent];
    /* Without a point, the text means the same in every locale. */
    char digits[MAX_LENGTH] = {0};
    Text text = {(uint8_t *)digits, sizeof digits, CODER_LATIN1};
    int32_t size = decimal_size(significand);
    decimal_write(text, size, significand);
    digits[size] = 'e';
    decimal_write(text, size + 1 + decimal_size(exponent), exponent);
    return strtod(digits, NULL);
}

LEAF(parse_double, string)
{
    Scanner scanner = scanner_of(string.ref);
    bool negative = scan_minus(&scanner);
    int64_t significand = 0, exponent = 0;
    int32_t whole_digits = scan_digits(&scanner, &significand);
    int32_t fraction_digits = skip(&scanner, '.') ? scan_digits(&scanner, &significand) : 0;
    bool finished = skip(&scanner, 'e') || skip(&scanner, 'E') ? scan_integer(scanner, &exponent)
                                                               : scanner.at == scanner.end;
    if (!finished || whole_digits + fraction_digits == 0 || exponent != (int16_t)exponent)
        return DECLINED;
    double magnitude = scale(significand, (int32_t)exponent - fraction_digits);
    return (Value){.d = negative ? -magnitude : magnitude};
}

static const Intrinsic integer[] = {{"parseInt", "(" STRING ")I", READING(parse_int)}, {0}};
static const Intrinsic long_class[] = {{"parseLong", "(" STRING ")J", READING(parse_long)}, {0}};
static const Intrinsic double_class[] = {{"parseDouble", "(" STRING ")D", READING(parse_double)}, {0}};

const IntrinsicClass parse_intrinsics[] = {
    {"java/lang/Integer", integer},
    {"java/lang/Long", long_class},
    {"java/lang/Double", double_class,
     FLOATING_DECIMAL " " FLOATING_DECIMAL "$ASCIIToBinaryBuffer jdk/internal/math/FDBigInteger"},
    {0},
};
