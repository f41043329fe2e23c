/* As much of Criterion's interface as the collector's tests use. Criterion's own runner maps memory at
 * addresses that ThreadSanitizer needs for itself. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

typedef struct TestCase {
    const char *name;
    void (*body)(void);
    const struct TestCase *suite;
    struct TestCase *next;
    void (*init)(void);
    int signal;
    unsigned timeout;
} TestCase;

extern TestCase *test_cases;

#define TestSuite(suite_name, ...) static const TestCase suite_name##_suite = {#suite_name, __VA_ARGS__}

#define Test(suite_name, test_name, ...)                                                                   \
    static void suite_name##_##test_name(void);                                                            \
    __attribute__((constructor)) static void register_##suite_name##_##test_name(void)                     \
    {                                                                                                      \
        static TestCase test = {#suite_name "/" #test_name, suite_name##_##test_name, &suite_name##_suite, \
                                __VA_ARGS__};                                                              \
        test.next = test_cases;                                                                            \
        test_cases = &test;                                                                                \
    }                                                                                                      \
    static void suite_name##_##test_name(void)

#define cr_assert(condition, ...) \
    ((condition) ? (void)0 : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), _Exit(1)))
#define cr_assert_fail(...) cr_assert(false)
#define cr_assert_not(condition, ...) cr_assert(!(condition))
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b))
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b))
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b))
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b))
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b))
