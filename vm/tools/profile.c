#include "vm/tools/profile.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/classes/class.h"

#define SURROGATE_BYTES 3

static ProfileNode *node_numbered(const Profile *profile, uint32_t number)
{
    return &profile->nodes.items[number - 1];
}

static uint32_t callee_of(Profile *profile, uint32_t caller, const ProfileFrame *frame)
{
    uint32_t hash = hash_two((uintptr_t)frame->holder * 31 + (uintptr_t)frame->name, caller);
    for (HashProbe probe = hash_index_probe(&profile->index, hash); hash_probe_next(&probe);) {
        const ProfileNode *node = &profile->nodes.items[probe.position];
        if (node->caller == caller && node->holder == frame->holder && node->name == frame->name)
            return probe.position + 1;
    }
    hash_index_add(&profile->index, hash, profile->nodes.count);
    VECTOR_PUSH(&profile->nodes, (ProfileNode){symbol_hold(frame->holder), symbol_hold(frame->name), caller,
                                               frame->is_native});
    return profile->nodes.count;
}

void profile_add(Profile *profile, const ProfileFrame *frames, unsigned depth, int64_t nanos)
{
    uint32_t number = 0;
    while (depth--) {
        number = callee_of(profile, number, &frames[depth]);
        if (frames[depth].is_inlined)
            node_numbered(profile, number)->inlined_nanos += nanos;
    }
    node_numbered(profile, number)->self_nanos += nanos;
    profile->total_nanos += nanos;
}

/* The ten bits of the surrogate at `bytes`, or -1. `kind` is 0xa0 for a high one, 0xb0 for a low one. */
static int surrogate_bits(const uint8_t *bytes, uint8_t kind)
{
    return bytes[0] == 0xed && (bytes[1] & 0xf0) == kind && bytes[2]
               ? (bytes[1] & 0xf) << 6 | (bytes[2] & 0x3f)
               : -1;
}

/* Rewrites modified UTF-8 in place; no character grows. */
static void make_printable(char *text)
{
    uint8_t *out = (uint8_t *)text;
    for (const uint8_t *in = out; *in;) {
        int high = surrogate_bits(in, 0xa0);
        int low = high < 0 ? -1 : surrogate_bits(in + SURROGATE_BYTES, 0xb0);
        if (low >= 0) {
            int point = 0x10000 + (high << 10 | low);
            *out++ = (uint8_t)(0xf0 | point >> 18);
            for (int shift = 12; shift >= 0; shift -= 6)
                *out++ = (uint8_t)(0x80 | (point >> shift & 0x3f));
            in += (size_t)2 * SURROGATE_BYTES;
        } else if (high >= 0 || surrogate_bits(in, 0xb0) >= 0) {
            *out++ = '?';
            in += SURROGATE_BYTES;
        } else if ((in[0] == 0xc0 || in[0] == 0xc2) &&
                   (in[1] & 0xe0) == 0x80) { /* NUL, or U+0080 to U+009F. */
            *out++ = '?';
            in += 2;
        } else {
            *out++ = *in < ' ' || *in == 0x7f || *in == ';' ? '?' : *in;
            in++;
        }
    }
    *out = '\0';
}

char *profile_node_name(const ProfileNode *node)
{
    char *name =
        node->holder ? xasprintf("%s.%s", node->holder->text, node->name->text) : xstrdup(node->name->text);
    name_to_external(name);
    make_printable(name);
    return name;
}

void profile_write_collapsed(const Profile *profile, FILE *file)
{
    VECTOR(const ProfileNode *) path = {0};
    for (uint32_t number = 1; number <= profile->nodes.count; number++) {
        int64_t nanos = node_numbered(profile, number)->self_nanos;
        if (nanos == 0)
            continue;
        for (uint32_t step = number; step; step = node_numbered(profile, step)->caller)
            VECTOR_PUSH(&path, node_numbered(profile, step));
        while (path.count) {
            AUTO_FREE char *name = profile_node_name(path.items[--path.count]);
            fputs(name, file);
            fputc(path.count ? ';' : ' ', file);
        }
        fprintf(file, "%lld\n", profile_micros(nanos));
    }
    free((void *)path.items);
}
