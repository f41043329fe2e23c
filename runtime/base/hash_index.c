#include "runtime/base/hash_index.h"

#include <assert.h>
#include <stdlib.h>

#include "runtime/base/util.h"

#define FIRST_CAPACITY 16
#define MAX_COUNT ((uint32_t)1 << 30)

static void place(HashIndex *index, HashSlot slot)
{
    uint32_t mask = index->capacity - 1, at = slot.hash & mask;
    while (index->slots[at].number)
        at = (at + 1) & mask;
    index->slots[at] = slot;
}

void hash_index_reserve(HashIndex *index, uint32_t count)
{
    if (count <= index->capacity / 2)
        return;
    if (count > MAX_COUNT)
        fatal("a table has outgrown its 32-bit count");
    HashIndex old = *index;
    index->capacity = FIRST_CAPACITY;
    while (index->capacity / 2 < count)
        index->capacity *= 2;
    index->slots = xcalloc(index->capacity, sizeof(HashSlot));
    /* From an empty slot on, so that a run that wraps round the end keeps its order. */
    uint32_t first = 0;
    while (first < old.capacity && old.slots[first].number)
        first++;
    for (uint32_t i = 0; i < old.capacity; i++) {
        HashSlot slot = old.slots[(first + i) & (old.capacity - 1)];
        if (slot.number)
            place(index, slot);
    }
    free(old.slots);
}

void hash_index_add(HashIndex *index, uint32_t hash, uint32_t position)
{
    assert(position != UINT32_MAX);
    if (unlikely(index->count == index->capacity / 2))
        hash_index_reserve(index, index->count + 1);
    place(index, (HashSlot){hash, position + 1});
    index->count++;
}

void hash_index_free(HashIndex *index)
{
    free(index->slots);
    *index = (HashIndex){0};
}
