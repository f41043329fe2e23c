#include "loader/parse/pair_set.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/util.h"

void pair_set_init(PairSet *set, size_t count)
{
    size_t capacity = 1;
    while (capacity < count * 2)
        capacity *= 2;
    set->mask = capacity - 1;
    set->pairs = capacity <= COUNT_OF(set->small) ? set->small : xmalloc(capacity * sizeof(Pair));
    memset(set->pairs, 0, capacity * sizeof(Pair));
}

bool pair_set_add(PairSet *set, const void *first, const void *second)
{
    for (size_t at = ((uintptr_t)first * 31 + (uintptr_t)second) * 0x9e3779b97f4a7c15U >> 32;; at++) {
        Pair *pair = &set->pairs[at & set->mask];
        if (!pair->first) {
            *pair = (Pair){first, second};
            return true;
        }
        if (pair->first == first && pair->second == second)
            return false;
    }
}

void pair_set_free(PairSet *set)
{
    if (set->pairs != set->small)
        free(set->pairs);
}
