/* Which pages are taken, and the search for a run of free ones. Pages are just numbers here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t count;
    uint64_t *taken;
    size_t leaves;        /* A power of two. */
    uint16_t *shortfalls; /* See page_map.c. */
} PageMap;

/* All its pages are free. */
PageMap page_map_new(size_t count);
void page_map_take(PageMap *map, size_t from, size_t end);
void page_map_free(PageMap *map, size_t from, size_t end);
/* The start of the first `count` free pages in a row, or `map->count`. Its cost does not grow with the number
 * of shorter runs before them. */
size_t page_map_first_fit(PageMap *map, size_t count);

/* A bit for each page, all clear. */
uint64_t *page_bits_new(size_t count);
/* The first page of [from, end) whose bit is `value`, or `end`. */
size_t page_bits_find(const uint64_t *bits, size_t from, size_t end, bool value);
void page_bits_fill(uint64_t *bits, size_t from, size_t end, bool value);
