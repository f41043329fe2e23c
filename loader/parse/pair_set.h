/* A short-lived set of pointer pairs, for finding repeats in linear time. Not a HashIndex: each class
 * that is parsed makes several, and a small one needs no malloc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const void *first, *second;
} Pair;

typedef struct {
    Pair *pairs;
    size_t mask;
    Pair small[128];
} PairSet;

/* Makes room for `count` pairs. */
void pair_set_init(PairSet *set, size_t count);
/* False if the pair is there already. `first` is not null. */
bool pair_set_add(PairSet *set, const void *first, const void *second);
void pair_set_free(PairSet *set);
