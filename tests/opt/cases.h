/* Tables of small cases for the scalar passes. */
#ifndef TESTS_OPT_CASES_H
#define TESTS_OPT_CASES_H

#include "tests/unit/quads.h"

/* After the passes, the quadruples of `statements` contain `part` exactly `count` times. */
typedef struct {
    const char *statements;
    const char *part;
    int count;
} Case;

/* A program whose function `f` has `statements` as its body. */
static inline const char *program_around(const char *statements)
{
    return arena_printf(test_arena(),
                        "program cases;\n"
                        "function f(a, b, c, d : integer; x, y : real; p, q : boolean; ch : char;\n"
                        "           var t : array of integer) : integer;\n"
                        "var i, j, k : integer; r : ^integer; u, v, w : array [10] of integer;\n"
                        "label one, two;\n"
                        "begin %s end;\n"
                        "begin end.\n",
                        statements);
}

static inline void assert_case_with(const char *options, Case test)
{
    const char *after = optimize_with(options, program_around(test.statements));
    ck_assert_msg(occurrences(after, test.part) == test.count, "%s\nshould have %d of \"%s\":\n%s",
                  test.statements, test.count, test.part, after);
}

static inline void assert_case(const char *passes, Case test)
{
    assert_case_with(arena_printf(test_arena(), "--passes=%s", passes), test);
}

#endif
