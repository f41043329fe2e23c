#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>

#include "runtime/symbol.h"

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
