#include <criterion/criterion.h>

#include "loader/parse/pair_set.h"
#include "loader/registry/name_table.h"
#include "runtime/base/util.h"

enum {
    COUNT = 1000,
};

static const Symbol *key(unsigned number)
{
    AUTO_FREE char *text = xasprintf("key%u", number);
    return symbol_from(text);
}

Test(table, keeps_every_entry_as_it_grows)
{
    static char values[COUNT];
    NameTable table = {0};
    for (unsigned i = 0; i < COUNT; i++) {
        cr_assert_null(name_table_get(&table, key(i)));
        name_table_add_locked(&table, key(i), &values[i]);
    }
    for (unsigned i = 0; i < COUNT; i++)
        cr_assert_eq(name_table_get(&table, key(i)), &values[i]);
    cr_expect_null(name_table_get(&table, NULL));

    unsigned visited = 0;
    for (uint32_t position = 0; name_table_next_locked(&table, &position);)
        visited++;
    cr_expect_eq(visited, COUNT);
    name_table_free(&table);
}

Test(pair_set, tells_repeats_from_pairs_that_share_a_half)
{
    static char items[COUNT];
    PairSet set;
    pair_set_init(&set, COUNT);
    for (unsigned i = 0; i < COUNT; i++)
        cr_assert(pair_set_add(&set, &items[i / 10], &items[i % 10]));
    for (unsigned i = 0; i < COUNT; i++)
        cr_assert_not(pair_set_add(&set, &items[i / 10], &items[i % 10]));
    pair_set_free(&set);
}
