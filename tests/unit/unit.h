/* Unit tests, on Check. A file named *_test.c anywhere under tests/ needs no registering:
 *
 *     TEST(an_empty_map_has_no_key)
 *     {
 *         ck_assert_ptr_null(map_get(&(Map){0}, 1));
 *     }
 *
 * Each test runs in a process of its own, from the top of the source tree. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include "support/arena.h"

#include <check.h>

void unit_register(const TTest *test, int runs);

/* A test that runs once for each `row` below `rows`, usually of a table. */
#define TEST_ROWS(name, rows)                                        \
    static void name(int row);                                       \
    __attribute__((constructor)) static void register_##name(void)   \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        unit_register(&test, rows);                                  \
    }                                                                \
    static void name(int row __attribute__((unused)))

#define TEST(name) TEST_ROWS(name, 1)

/* Ends the test as skipped if what it needs is missing:
 *
 *     skip_unless(shell("command -v gdb").status == 0, "gdb");
 *
 * `need` is one word. If $EXPECTED_SKIPS is set, as it is in CI, and does not list that word, then
 * the test fails instead. scripts/skip does the same for scripts. */
void skip_unless(bool is_available, const char *need);

/* An arena that lasts as long as the test. */
Arena *test_arena(void);

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part) != NULL, "no \"%s\" in:\n%.3000s", part, text)
#define assert_lacks(text, part) \
    ck_assert_msg(strstr(text, part) == NULL, "unwanted \"%s\" in:\n%.3000s", part, text)

#endif
