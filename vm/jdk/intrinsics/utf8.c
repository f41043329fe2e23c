/* UTF-8, for strings and for the charset's coders. Malformed input is left to the Java bodies. */
#include "vm/jdk/intrinsics/text.h"

#define BUFFER "java/nio/Buffer"
#define BYTE_BUFFER "java/nio/ByteBuffer"
#define CHAR_BUFFER "java/nio/CharBuffer"
#define CODER_RESULT "java/nio/charset/CoderResult"

/* A string that is encoded in no more is encoded once. A longer one needs a pass to find its size. */
#define STAGING_BYTES 2048

/* How many elements a run has taken from its input, and added to its output. */
typedef struct {
    int32_t read, written;
} Progress;

/* Converts about a slice at most. It stops before what is malformed, incomplete or without room. */
typedef Progress (*Run)(Text from, Text to);

/* Decodes the sequence of two to four bytes at `*at` and moves past it. Negative if it is malformed. */
static int32_t decode_sequence(const uint8_t **at, const uint8_t *end, uint8_t lead)
{
    static const int32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    int size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || end - *at < size)
        return -1;
    int32_t point = lead & 0x7f >> size;
    for (int i = 1; i < size; i++) {
        uint8_t byte = (*at)[i];
        if ((byte & 0xc0) != 0x80)
            return -1;
        point = point << 6 | (byte & 0x3f);
    }
    *at += size;
    return point < smallest[size] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) ? -1 : point;
}

static Progress decode_run(Text from, Text to)
{
    int32_t count = smaller(from.length, SLICE_ELEMENTS);
    int32_t ascii =
        step_inflate(to.bytes, from.bytes, step_ascii(from.bytes, NULL, smaller(count, to.length)));
    const uint8_t *at = from.bytes + ascii;
    uint16_t *chars = (uint16_t *)to.bytes;
    int32_t written = ascii;
    while (at < from.bytes + count && written < to.length) {
        const uint8_t *next = at;
        int32_t point = *at;
        if (point < 0x80)
            next++;
        else
            point = decode_sequence(&next, from.bytes + from.length, (uint8_t)point);
        if (point < 0 || (point > UINT16_MAX && to.length - written < 2))
            break;
        if (point > UINT16_MAX) {
            chars[written++] = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
            point = 0xdc00 + (point & 0x3ff);
        }
        chars[written++] = (uint16_t)point;
        at = next;
    }
    return (Progress){(int32_t)(at - from.bytes), written};
}

/* The code point at `index`, or -1 for a surrogate that is not in a pair. */
static ALWAYS_INLINE int32_t point_at(Text text, int32_t index)
{
    int32_t first = text_char(text, index);
    if (likely(first < 0xd800 || first > 0xdfff))
        return first;
    int32_t low = index + 1 < text.length ? text_char(text, index + 1) - 0xdc00 : -1;
    return first < 0xdc00 && (uint32_t)low < 0x400 ? 0x10000 + ((first - 0xd800) << 10) + low : -1;
}

static Progress encode_run(Text from, Text to)
{
    static const uint8_t leads[] = {[2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
    int32_t count = smaller(from.length, SLICE_ELEMENTS);
    int32_t read = from.coder ? step_compress_ascii(to.bytes, from.bytes, smaller(count, to.length)) : 0;
    int32_t written = read;
    while (read < count) {
        int32_t point = point_at(from, read);
        int32_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point <= UINT16_MAX ? 3 : 4;
        if (point < 0 || size > to.length - written)
            break;
        for (int32_t i = size - 1; i > 0; i--, point >>= 6)
            to.bytes[written + i] = (uint8_t)(0x80 | (point & 0x3f));
        to.bytes[written] = (uint8_t)(leads[size] | point);
        read += size == 4 ? 2 : 1;
        written += size;
    }
    return (Progress){read, written};
}

static ALWAYS_INLINE Text text_from(Text text, int32_t start)
{
    return text_part(text, start, text.length - start);
}

/* Goes on until a run stops short, or a poll is due. */
static ALWAYS_INLINE Progress convert(Run run, Text from, Text to)
{
    Progress total = {0}, part;
    do {
        part = run(text_from(from, total.read), text_from(to, total.written));
        total = (Progress){total.read + part.read, total.written + part.written};
    } while (part.read >= SLICE_ELEMENTS && !leaf_must_yield());
    return total;
}

LEAF(decode_string, from, start, end, to, index)
{
    int64_t count = (int64_t)end.i - start.i;
    if (!array_has(from.ref, start.i, count) || !array_has(to.ref, 2 * (int64_t)index.i, 2 * count))
        return DECLINED;
    Progress done =
        convert(decode_run, text_part(text_in_bytes(from.ref, CODER_LATIN1), start.i, (int32_t)count),
                text_from(text_in_bytes(to.ref, CODER_UTF16), index.i));
    return done.read == count ? int_result(index.i + done.written) : DECLINED;
}

/* (byte coder, byte[] bytes, boolean replaces) */
ROUTINE(encode_string)
{
    Handle bytes = &args[1].ref;
    if (!*bytes || array_length(*bytes) > INT32_MAX / 4)
        return DECLINED;
    StringCoder coder = args[0].i ? CODER_UTF16 : CODER_LATIN1;
    int32_t length = array_length(*bytes) >> coder, size = 0;
    if (!coder && leaf_scan(step_ascii, STREAM(ELEMENTS(uint8_t, *bytes)), FIXED(bytes), length) == length)
        return ref_result(object_clone_quickly(t, *bytes) ?: object_clone(t, *bytes));

    uint8_t staged[STAGING_BYTES];
    Progress part = {0};
    for (int32_t read = 0; read < length; read += part.read, size += part.written) {
        thread_poll(t);
        part = encode_run(text_from(text_in_bytes(*bytes, coder), read),
                          (Text){staged, sizeof staged, CODER_LATIN1});
        if (!part.read)
            return DECLINED;
    }
    if (part.written == size)
        return ref_result(array_from_bytes(t, staged, size));
    HANDLE_SCOPE(t);
    Handle result = handle_new(t, array_new_primitive(t, TYPE_BYTE, size));
    for (int32_t read = 0, written = 0; *result && read < length;
         read += part.read, written += part.written) {
        thread_poll(t);
        part = encode_run(text_from(text_in_bytes(*bytes, coder), read),
                          text_from(text_in_bytes(*result, CODER_LATIN1), written));
        if (!part.read)
            return DECLINED;
    }
    return ref_result(*result);
}

static int32_t *position_of(Ref buffer)
{
    return object_at(buffer, KNOWN_OFFSET(BUFFER, "position"));
}

/* What is left of a ByteBuffer, or for CODER_UTF16 a CharBuffer. False unless that lies in an array. */
static ALWAYS_INLINE bool remaining_in(Ref buffer, StringCoder coder, Text *text, int32_t *position)
{
    if (!buffer)
        return false;
    Ref array =
        object_get_ref(buffer, coder ? KNOWN_OFFSET(CHAR_BUFFER, "hb") : KNOWN_OFFSET(BYTE_BUFFER, "hb"));
    uint32_t offset = coder ? KNOWN_OFFSET(CHAR_BUFFER, "offset") : KNOWN_OFFSET(BYTE_BUFFER, "offset");
    const int32_t *limit = object_at(buffer, KNOWN_OFFSET(BUFFER, "limit"));
    *position = __atomic_load_n(position_of(buffer), __ATOMIC_RELAXED);
    int64_t start = (int64_t)OBJECT_FIELD(int32_t, buffer, offset) + *position;
    int64_t count = (int64_t)__atomic_load_n(limit, __ATOMIC_RELAXED) - *position;
    if (!array_has(array, start, count))
        return false;
    *text = text_part((Text){array_data(array), 0, coder}, (int32_t)start, (int32_t)count);
    return true;
}

/* (this, Buffer from, Buffer to). It moves both positions past what it has converted, so if it declines, the
 * Java body goes on from there. That happens once for each full buffer, which is too often for a leaf. */
static ALWAYS_INLINE Value convert_buffer(Thread *t, Value *args, Run run, StringCoder input)
{
    Text from, to;
    int32_t from_position, to_position;
    if (!KNOWN_CLASS(t, CODER_RESULT) || !remaining_in(args[1].ref, input, &from, &from_position) ||
        !remaining_in(args[2].ref, input ? CODER_LATIN1 : CODER_UTF16, &to, &to_position))
        return DECLINED;
    Progress done = convert(run, from, to);
    *position_of(args[1].ref) = from_position + done.read;
    *position_of(args[2].ref) = to_position + done.written;
    return done.read == from.length ? ref_result(STATIC_REF(CODER_RESULT, "UNDERFLOW")) : DECLINED;
}

ROUTINE(decode_buffer)
{
    return convert_buffer(t, args, decode_run, CODER_LATIN1);
}

ROUTINE(encode_buffer)
{
    return convert_buffer(t, args, encode_run, CODER_UTF16);
}

static const Intrinsic string[] = {
    {"decodeUTF8_UTF16", "([BII[BIZ)I", WRITING(decode_string)},
    {"encodeUTF8", "(B[BZ)[B", RUNNING(encode_string)},
    {0},
};

static const Intrinsic decoder[] = {
    {"decodeArrayLoop", "(L" BYTE_BUFFER ";L" CHAR_BUFFER ";)L" CODER_RESULT ";", RUNNING(decode_buffer)},
    {0}};
static const Intrinsic encoder[] = {
    {"encodeArrayLoop", "(L" CHAR_BUFFER ";L" BYTE_BUFFER ";)L" CODER_RESULT ";", RUNNING(encode_buffer)},
    {0}};

#define CODER_HELPERS "sun/nio/cs/UTF_8 " BUFFER " " BYTE_BUFFER " " CHAR_BUFFER

const IntrinsicClass utf8_intrinsics[] = {
    {"java/lang/String", string},
    {"sun/nio/cs/UTF_8$Decoder", decoder, CODER_HELPERS},
    {"sun/nio/cs/UTF_8$Encoder", encoder, CODER_HELPERS},
    {0},
};
