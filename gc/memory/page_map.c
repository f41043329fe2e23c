/* A binary tree remembers where searches have failed. Each leaf stands for LEAF_PAGES pages; node 1 is the
 * root, and node n has the children 2n and 2n + 1.
 *
 * Invariant: if a node has a shortfall s above 0, then at most LEAF_PAGES - s free pages in a row start at
 * any page under it. So zeroed memory is a valid tree, taking pages keeps it valid, and only freeing must
 * forget.
 */
#include "gc/memory/page_map.h"

#include "gc/memory/support.h"

#define LEAF_PAGES ((size_t)1024)

uint64_t *page_bits_new(size_t count)
{
    return gc_zeroed(ALIGN_UP(count, 64) / 8);
}

size_t page_bits_find(const uint64_t *bits, size_t from, size_t end, bool value)
{
    while (from < end) {
        uint64_t word = (value ? bits[from / 64] : ~bits[from / 64]) >> (from % 64);
        if (word)
            return gc_min(from + (size_t)__builtin_ctzll(word), end);
        from = (from / 64 + 1) * 64;
    }
    return end;
}

void page_bits_fill(uint64_t *bits, size_t from, size_t end, bool value)
{
    while (from < end) {
        size_t count = gc_min(end - from, 64 - from % 64);
        uint64_t mask = (UINT64_MAX >> (64 - count)) << (from % 64);
        bits[from / 64] = value ? bits[from / 64] | mask : bits[from / 64] & ~mask;
        from += count;
    }
}

PageMap page_map_new(size_t count)
{
    size_t leaves = 1;
    while (leaves * LEAF_PAGES < count)
        leaves *= 2;
    return (PageMap){count, page_bits_new(count), leaves, gc_zeroed(2 * leaves * sizeof(uint16_t))};
}

void page_map_take(PageMap *map, size_t from, size_t end)
{
    page_bits_fill(map->taken, from, end, true);
}

void page_map_free(PageMap *map, size_t from, size_t end)
{
    page_bits_fill(map->taken, from, end, false);
    /* A run that reaches here from further back was too long for a shortfall already. */
    for (size_t leaf = gc_excess(from, LEAF_PAGES) / LEAF_PAGES; leaf * LEAF_PAGES < end; leaf++) {
        for (size_t node = map->leaves + leaf; node && map->shortfalls[node]; node /= 2)
            map->shortfalls[node] = 0;
    }
}

/* The first fit that starts in the leaf. If there is none, it notes the leaf's shortfall. */
static size_t search_leaf(PageMap *map, size_t node, size_t count)
{
    size_t from = (node - map->leaves) * LEAF_PAGES, end = gc_min(from + LEAF_PAGES, map->count), longest = 0;
    while ((from = page_bits_find(map->taken, from, end, false)) < end) {
        size_t obstacle = page_bits_find(map->taken, from, gc_min(from + count, map->count), true);
        if (obstacle == from + count)
            return from;
        longest = gc_max(longest, obstacle - from);
        from = obstacle;
    }
    map->shortfalls[node] = (uint16_t)gc_excess(LEAF_PAGES, longest);
    return map->count;
}

size_t page_map_first_fit(PageMap *map, size_t count)
{
    uint16_t *shortfalls = map->shortfalls;
    for (size_t node = 1;;) {
        if (shortfalls[node] <= gc_excess(LEAF_PAGES, count)) {
            if (node < map->leaves) {
                node *= 2;
                continue;
            }
            size_t from = search_leaf(map, node, count);
            if (from < map->count)
                return from;
        }
        /* On to the next subtree, past the parents whose children have both failed. */
        for (; node % 2; node /= 2) {
            if (node == 1)
                return map->count;
            shortfalls[node / 2] = (uint16_t)gc_min(shortfalls[node - 1], shortfalls[node]);
        }
        node++;
    }
}
