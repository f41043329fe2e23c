#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>

#include "runtime/classes/symbol.h"

Test(symbol, equal_text_is_the_same_symbol)
{
    const Symbol *symbol = symbol_intern("java/lang/Object;", 16);
    cr_assert_str_eq(symbol->text, "java/lang/Object");
    cr_assert_eq(symbol->length, 16);
    cr_assert_eq(symbol_from("java/lang/Object"), symbol);
    cr_assert_eq(SYMBOL("java/lang/Object"), symbol);
    cr_assert_neq(symbol_from("java/lang/Objec"), symbol);
}

Test(symbol, finding_interns_nothing)
{
    cr_assert_null(symbol_find("absent", 6));
    cr_assert_null(symbol_find("absent", 6));
    const Symbol *symbol = symbol_from("absent");
    cr_assert_eq(symbol_find("absent", 6), symbol);
}

Test(symbol, the_empty_and_the_longest_name)
{
    static char longest[65536];
    snprintf(longest, sizeof longest, "%65535d", 1);
    cr_assert_eq(symbol_from("")->length, 0);
    cr_assert_str_eq(symbol_from(longest)->text, longest);
}

enum {
    RACERS = 4,
    NAMES = 50000, /* The table grows several times. */
};

static void *intern_names(void *results)
{
    for (int i = 0; i < NAMES; i++) {
        char name[16];
        snprintf(name, sizeof name, "name%d", i);
        ((const Symbol **)results)[i] = symbol_from(name);
    }
    return NULL;
}

Test(symbol, racing_threads_agree)
{
    static const Symbol *results[RACERS][NAMES];
    pthread_t racers[RACERS];
    for (int i = 0; i < RACERS; i++)
        cr_assert_eq(pthread_create(&racers[i], NULL, intern_names, results[i]), 0);
    for (int i = 0; i < RACERS; i++)
        pthread_join(racers[i], NULL);
    for (int i = 1; i < RACERS; i++)
        cr_assert_arr_eq(results[i], results[0], sizeof results[0]);
    cr_assert_str_eq(results[0][NAMES - 1]->text, "name49999");
}

Test(symbol, a_held_symbol_is_freed_after_its_last_release)
{
    const Symbol *symbol = symbol_hold_text("held", 4);
    cr_assert_eq(symbol_hold_text("held", 4), symbol);
    symbol_release(symbol);
    symbol_free_unused();
    cr_assert_eq(symbol_find("held", 4), symbol);
    symbol_release(symbol);
    cr_assert_eq(symbol_unused_count(), 1);
    symbol_free_unused();
    cr_assert_null(symbol_find("held", 4));
}

Test(symbol, a_released_symbol_stays_if_it_is_held_again_or_interned)
{
    const Symbol *held = symbol_hold_text("held", 4), *interned = symbol_hold_text("interned", 8);
    symbol_release(held);
    symbol_release(interned);
    cr_assert_eq(symbol_hold_text("held", 4), held);
    cr_assert_eq(symbol_from("interned"), interned);
    symbol_free_unused();
    cr_assert_eq(symbol_find("held", 4), held);
    symbol_release(held);
    symbol_release(symbol_hold(interned));
    symbol_free_unused();
    cr_assert_null(symbol_find("held", 4));
    cr_assert_eq(symbol_find("interned", 8), interned);
}

Test(symbol, freeing_some_leaves_the_others_findable)
{
    enum {
        COUNT = 30000
    };
    static const Symbol *symbols[COUNT];
    char text[16];
    for (int i = 0; i < COUNT; i++)
        symbols[i] = symbol_hold_text(text, (size_t)sprintf(text, "n%d", i));
    for (int i = 0; i < COUNT; i++)
        if (i % 3)
            symbol_release(symbols[i]);
    symbol_free_unused();
    for (int i = 0; i < COUNT; i++)
        cr_assert_eq(symbol_find(text, (size_t)sprintf(text, "n%d", i)), i % 3 ? NULL : symbols[i], "%d", i);
}
