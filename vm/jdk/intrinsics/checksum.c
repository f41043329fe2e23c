/* CRC32, CRC32C and Adler32. */
#include <pthread.h>

#include "vm/jdk/intrinsics/crypto_instructions.h"
#include "vm/jdk/intrinsics/steps.h"

/* Polynomials here have their lowest power in their highest bit. */
typedef struct {
    uint32_t remainders[8][256]; /* Of a byte that so many zero bytes follow. */
    CrcFactors factors;
} CrcTables;

typedef struct {
    const CrcTables *tables;
    uint32_t value;
} Crc;

static CrcTables ieee_tables, castagnoli_tables;

static uint32_t times_power_of_x(uint32_t value, unsigned power, uint32_t polynomial)
{
    while (power--)
        value = value >> 1 ^ (value & 1 ? polynomial : 0);
    return value;
}

static void set_factors(uint64_t factors[2], unsigned distance_bytes, uint32_t polynomial)
{
    factors[0] = (uint64_t)times_power_of_x(1U << 31, 8 * distance_bytes + 32, polynomial) << 1;
    factors[1] = (uint64_t)times_power_of_x(1U << 31, 8 * distance_bytes - 32, polynomial) << 1;
}

static void build_tables(CrcTables *tables, uint32_t polynomial)
{
    for (uint32_t byte = 0; byte < 256; byte++)
        tables->remainders[0][byte] = times_power_of_x(byte, 8, polynomial);
    for (int zeros = 1; zeros < 8; zeros++)
        for (int byte = 0; byte < 256; byte++) {
            uint32_t shorter = tables->remainders[zeros - 1][byte];
            tables->remainders[zeros][byte] = shorter >> 8 ^ tables->remainders[0][shorter & 0xff];
        }
    set_factors(tables->factors.near, 16, polynomial);
    set_factors(tables->factors.far, CRC_FOLD_BYTES, polynomial);
}

static void build_all_tables(void)
{
    build_tables(&ieee_tables, 0xedb88320);
    build_tables(&castagnoli_tables, 0x82f63b78);
}

static const CrcTables *built(const CrcTables *tables)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_all_tables);
    return tables;
}

#define IEEE CACHED(const CrcTables *, built(&ieee_tables))
#define CASTAGNOLI CACHED(const CrcTables *, built(&castagnoli_tables))

static uint32_t crc_byte(const CrcTables *tables, uint32_t crc, uint8_t byte)
{
    return crc >> 8 ^ tables->remainders[0][(crc ^ byte) & 0xff];
}

static uint32_t crc_bytes(const CrcTables *tables, uint32_t crc, const uint8_t *bytes, int32_t count)
{
    for (; count >= 8; bytes += 8, count -= 8) {
        uint64_t word = load_word(bytes) ^ crc;
        crc = 0;
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            crc ^= tables->remainders[7 - i][word >> 8 * i & 0xff];
    }
    while (count--)
        crc = crc_byte(tables, crc, *bytes++);
    return crc;
}

static int32_t step_crc(void *running, const void *input, int32_t count)
{
    Crc *crc = running;
    int32_t done = count - count % CRC_FOLD_BYTES;
    uint8_t folded[16];
    if (done && platform_crc_fold(&crc->tables->factors, crc->value, input, (size_t)done, folded))
        crc->value = crc_bytes(crc->tables, 0, folded, sizeof folded);
    else
        done = 0;
    crc->value = crc_bytes(crc->tables, crc->value, (const uint8_t *)input + done, count - done);
    return count;
}

/* Null unless the range is valid. */
static const uint8_t *in_array(Ref array, int32_t start, int64_t count)
{
    return array_has(array, start, count) ? ELEMENTS(uint8_t, array) + start : NULL;
}

static const uint8_t *in_buffer(uint64_t address, int32_t start, int64_t count)
{
    return address && range_fits(start, count, INT32_MAX) ? (const uint8_t *)(uintptr_t)address + start
                                                          : NULL;
}

/* CRC32 keeps its value complemented between calls, and CRC32C does not: `mask` says which. */
static Value update_crc(const CrcTables *tables, uint32_t mask, Value value, const uint8_t *bytes,
                        int64_t count)
{
    if (!bytes)
        return DECLINED;
    Crc crc = {tables, (uint32_t)value.i ^ mask};
    int32_t passed = leaf_scan(step_crc, FIXED(&crc), STREAM(bytes), (int32_t)count);
    return scan_result(passed, int_result((int32_t)(crc.value ^ mask)));
}

LEAF(crc32_byte, crc, byte)
{
    return int_result((int32_t)~crc_byte(IEEE, ~(uint32_t)crc.i, (uint8_t)byte.i));
}

LEAF(crc32_array, crc, array, start, count)
{
    return update_crc(IEEE, ~0U, crc, in_array(array.ref, start.i, count.i), count.i);
}

LEAF(crc32_buffer, crc, address, start, count)
{
    return update_crc(IEEE, ~0U, crc, in_buffer(address.bits, start.i, count.i), count.i);
}

LEAF(crc32c_array, crc, array, start, end)
{
    int64_t count = (int64_t)end.i - start.i;
    return update_crc(CASTAGNOLI, 0, crc, in_array(array.ref, start.i, count), count);
}

LEAF(crc32c_buffer, crc, address, start, end)
{
    int64_t count = (int64_t)end.i - start.i;
    return update_crc(CASTAGNOLI, 0, crc, in_buffer(address.bits, start.i, count), count);
}

#define ADLER_MODULUS 65521

static int32_t step_adler(void *running, const void *input, int32_t count)
{
    const uint8_t *bytes = input;
    uint32_t *adler = running;
    uint64_t sum = *adler & 0xffff, sum_of_sums = *adler >> 16;
#pragma GCC unroll 8
    for (int32_t i = 0; i < count; i++) {
        sum += bytes[i];
        sum_of_sums += sum;
    }
    *adler = (uint32_t)(sum_of_sums % ADLER_MODULUS << 16 | sum % ADLER_MODULUS);
    return count;
}

static Value update_adler(int32_t adler, const uint8_t *bytes, int32_t count)
{
    if (!bytes)
        return DECLINED;
    int32_t passed = leaf_scan(step_adler, FIXED(&adler), STREAM(bytes), count);
    return scan_result(passed, int_result(adler));
}

LEAF(adler_byte, adler, byte)
{
    uint8_t input = (uint8_t)byte.i;
    return update_adler(adler.i, &input, 1);
}

LEAF(adler_array, adler, array, start, count)
{
    return update_adler(adler.i, in_array(array.ref, start.i, count.i), count.i);
}

LEAF(adler_buffer, adler, address, start, count)
{
    return update_adler(adler.i, in_buffer(address.bits, start.i, count.i), count.i);
}

static const Intrinsic crc32[] = {
    {"update", "(II)I", READING(crc32_byte)},
    {"updateBytes", "(I[BII)I", READING(crc32_array)},
    {"updateByteBuffer", "(IJII)I", RAW_LEAF(crc32_buffer)},
    {0},
};

static const Intrinsic crc32c[] = {
    {"updateBytes", "(I[BII)I", READING(crc32c_array)},
    {"updateDirectByteBuffer", "(IJII)I", RAW_LEAF(crc32c_buffer)},
    {0},
};

static const Intrinsic adler32[] = {
    {"update", "(II)I", READING(adler_byte)},
    {"updateBytes", "(I[BII)I", READING(adler_array)},
    {"updateByteBuffer", "(IJII)I", RAW_LEAF(adler_buffer)},
    {0},
};

const IntrinsicClass checksum_intrinsics[] = {
    {"java/util/zip/CRC32", crc32},
    {"java/util/zip/CRC32C", crc32c},
    {"java/util/zip/Adler32", adler32},
    {0},
};
