/* The pass `peel-recursion`. */
#include "tests/opt/census.h"

static const struct {
    const char *test, *step, *start;
    int writes, calls; /* that the main program is left with */
} recursions[] = {
    {"n = 3", "n + 1", "0", 3, 0},
    {"n < 1", "n - 2", "7", 4, 0},
    {"n > 3", "n + 1", "0", 4, 0},
    {"n = 3", "n + 1", "readInteger()", 0, 1},
    {"n = 3", "n + 2", "0", 0, 1}, /* it never ends */
    {"n = 30", "n + 1", "0", 0, 1},
    {"n = g", "n + 1", "0", 0, 1},
    {"n > 3", "n * 2", "1", 0, 1},
    /* The first test that turns is not the last word, so a call must stay. */
    {"(n > 1) and (g > 0)", "n + 1", "0", 3, 1},
};

TEST_ROWS(a_known_depth_leaves_a_copy_for_each_level, COUNT_OF(recursions))
{
    const char *locals = arena_printf(test_arena(),
                                      "var g : integer; procedure r(n : integer);"
                                      "begin if %s then return; r(%s); g := n end;",
                                      recursions[row].test, recursions[row].step);
    const char *block = arena_printf(test_arena(), "r(%s)", recursions[row].start);
    const Program *program = program_after("peel-recursion,const-prop", locals, block);
    ck_assert_int_eq(census(program->main, OP_STORE), recursions[row].writes);
    ck_assert_int_eq(census(program->main, OP_CALL), recursions[row].calls);
}
