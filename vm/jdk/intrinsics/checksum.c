/* CRC32 and Adler32 by libdeflate, and CRC32C by the CPU's instruction for it. */
#include <libdeflate.h>

#include "cpu_features.h"
#include "vm/jdk/intrinsics/steps.h"

CPU_CRC32C static int32_t step_crc32c(void *sum, const void *input, int32_t count)
{
    if (!CPU_HAS_CRC32C())
        return 0;
    const uint8_t *bytes = input, *end = bytes + count;
    uint64_t crc = *(uint32_t *)sum;
    for (; end - bytes >= 8; bytes += 8)
        crc = CPU_CRC32C_WORD(crc, load_word(bytes));
    for (; bytes < end; bytes++)
        crc = CPU_CRC32C_BYTE((uint32_t)crc, *bytes);
    *(uint32_t *)sum = (uint32_t)crc;
    return count;
}

static int32_t step_crc32(void *sum, const void *bytes, int32_t count)
{
    *(uint32_t *)sum = libdeflate_crc32(*(uint32_t *)sum, bytes, (size_t)count);
    return count;
}

static int32_t step_adler(void *sum, const void *bytes, int32_t count)
{
    *(uint32_t *)sum = libdeflate_adler32(*(uint32_t *)sum, bytes, (size_t)count);
    return count;
}

static ALWAYS_INLINE Value update(Step step, int32_t sum, const uint8_t *bytes, int32_t count)
{
    return leaf_scan(step, FIXED(&sum), STREAM(bytes), count) == count ? int_result(sum) : DECLINED;
}

static ALWAYS_INLINE Value update_byte(Step step, Value sum, Value byte)
{
    return update(step, sum.i, &(uint8_t){(uint8_t)byte.i}, 1);
}

static ALWAYS_INLINE Value update_array(Step step, Value sum, Ref array, int32_t start, int64_t count)
{
    return array_has(array, start, count)
               ? update(step, sum.i, ELEMENTS(uint8_t, array) + start, (int32_t)count)
               : DECLINED;
}

static ALWAYS_INLINE Value update_buffer(Step step, Value sum, uint64_t address, int32_t start, int64_t count)
{
    return address && range_fits(start, count, INT32_MAX)
               ? update(step, sum.i, (const uint8_t *)(uintptr_t)address + start, (int32_t)count)
               : DECLINED;
}

LEAF(crc32_byte, sum, byte)
{
    return update_byte(step_crc32, sum, byte);
}

LEAF(crc32_array, sum, array, start, count)
{
    return update_array(step_crc32, sum, array.ref, start.i, count.i);
}

LEAF(crc32_buffer, sum, address, start, count)
{
    return update_buffer(step_crc32, sum, address.bits, start.i, count.i);
}

LEAF(crc32c_array, sum, array, start, end)
{
    return update_array(step_crc32c, sum, array.ref, start.i, (int64_t)end.i - start.i);
}

LEAF(crc32c_buffer, sum, address, start, end)
{
    return update_buffer(step_crc32c, sum, address.bits, start.i, (int64_t)end.i - start.i);
}

LEAF(adler_byte, sum, byte)
{
    return update_byte(step_adler, sum, byte);
}

LEAF(adler_array, sum, array, start, count)
{
    return update_array(step_adler, sum, array.ref, start.i, count.i);
}

LEAF(adler_buffer, sum, address, start, count)
{
    return update_buffer(step_adler, sum, address.bits, start.i, count.i);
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
