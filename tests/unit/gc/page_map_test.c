/* The search for free pages, against one that tries every page. */
#include "gc/memory/page_map.h"
#include "tests/unit/gc/toy.h"

#include <criterion/criterion.h>

#define PAGES 20001

static bool taken[PAGES];

static size_t plain_first_fit(size_t count)
{
    for (size_t page = 0, length = 0; page < PAGES; page++) {
        length = taken[page] ? 0 : length + 1;
        if (length == count)
            return page + 1 - count;
    }
    return PAGES;
}

TestSuite(page_map, .timeout = 300);

Test(page_map, finds_the_first_fit_whatever_was_freed)
{
    static struct {
        size_t from, end;
    } runs[300];
    PageMap map = page_map_new(PAGES);
    uint64_t position = 0;
    for (int step = 0; step < 10000; step++) {
        __typeof__(*runs) *run = &runs[toy_random(&position) % COUNT_OF(runs)];
        page_map_free(&map, run->from, run->end);
        for (size_t page = run->from; page < run->end; page++)
            taken[page] = false;
        size_t count = 1 + toy_random(&position) % (step % 20 ? 60 : 2500);
        size_t from = page_map_first_fit(&map, count);
        if (from != plain_first_fit(count))
            cr_assert_fail("step %d: %zu pages at %zu", step, count, from);
        run->from = from;
        run->end = from < PAGES ? from + count : from;
        page_map_take(&map, run->from, run->end);
        for (size_t page = run->from; page < run->end; page++)
            taken[page] = true;
    }
}
