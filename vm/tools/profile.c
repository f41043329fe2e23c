#include "vm/tools/profile.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/classes/class.h"

#define FIRST_SLOT_COUNT 1024
#define SURROGATE_BYTES 3

static ProfileNode *node_numbered(const Profile *profile, uint32_t number)
{
    return &profile->nodes.items[number - 1];
}

/* The slot that holds the number of the node with these three, or the empty one where it belongs. */
static uint32_t *find_slot(const Profile *profile, uint32_t caller, const Symbol *holder, const Symbol *name)
{
    uint64_t key = ((uintptr_t)holder * 31 + (uintptr_t)name) ^ (uint64_t)caller << 20;
    for (uint32_t i = (uint32_t)(key * 0x9e3779b97f4a7c15U >> 32);; i++) {
        uint32_t *slot = &profile->numbers[i & (profile->slot_count - 1)];
        if (!*slot)
            return slot;
        const ProfileNode *node = node_numbered(profile, *slot);
        if (node->caller == caller && node->holder == holder && node->name == name)
            return slot;
    }
}

static void grow(Profile *profile)
{
    free(profile->numbers);
    profile->slot_count = profile->slot_count ? 2 * profile->slot_count : FIRST_SLOT_COUNT;
    profile->numbers = xcalloc(profile->slot_count, sizeof *profile->numbers);
    for (uint32_t number = 1; number <= profile->nodes.count; number++) {
        const ProfileNode *node = node_numbered(profile, number);
        *find_slot(profile, node->caller, node->holder, node->name) = number;
    }
}

static uint32_t callee_of(Profile *profile, uint32_t caller, const ProfileFrame *frame)
{
    if (profile->nodes.count >= profile->slot_count / 2)
        grow(profile);
    uint32_t *slot = find_slot(profile, caller, frame->holder, frame->name);
    if (!*slot) {
        VECTOR_PUSH(&profile->nodes, (ProfileNode){symbol_hold(frame->holder), symbol_hold(frame->name),
                                                   caller, frame->is_native});
        *slot = profile->nodes.count;
    }
    return *slot;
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
