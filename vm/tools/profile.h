/* CPU time by call stack, as a tree with a node for each distinct path from an outermost frame.
 *
 * It holds names for good, and no methods: classes may be unloaded at any time. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "runtime/base/hash_index.h"
#include "runtime/base/util.h"
#include "runtime/classes/symbol.h"

typedef struct {
    const Symbol *holder; /* Null if `name` is a label, and not a method's. */
    const Symbol *name;
    bool is_native, is_inlined;
} ProfileFrame;

typedef struct {
    const Symbol *holder, *name;
    uint32_t caller; /* A node's number. They count from 1, callers first; 0 is none. */
    bool is_native;
    int64_t self_nanos;
    int64_t inlined_nanos; /* The time, with that of callees, for which it had no frame of its own. */
} ProfileNode;

/* Empty when zeroed. */
typedef struct {
    VECTOR(ProfileNode) nodes;
    HashIndex index;
    int64_t total_nanos;
} Profile;

/* `frames` has the innermost first, and at least one. */
void profile_add(Profile *profile, const ProfileFrame *frames, unsigned depth, int64_t nanos);

/* "java.lang.String.indexOf", in standard UTF-8 and with '?' for each control character. The caller frees it.
 */
char *profile_node_name(const ProfileNode *node);
static inline long long profile_micros(int64_t nanos)
{
    return (nanos + 999) / 1000;
}

/* A line for each stack: its names from the outermost, joined by ';', then a space and microseconds. */
void profile_write_collapsed(const Profile *profile, FILE *file);
