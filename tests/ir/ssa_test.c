/* Into SSA form and out of it. */
#include "ir/print.h"
#include "tests/unit/quads.h"

static const char *dump_after(const char *passes, const char *text)
{
    Text dump = {0};
    dump_function(&dump,
                  test_program(arena_printf(test_arena(), "--passes=%s", passes), text)->main);
    return keep_text(&dump);
}

static const char counting[] = "; var i, unread: integer\n"
                               "1: unit, p, -, -\n"
                               "2: >=, i, 10, 7\n"
                               "3: :=, i, -, unread\n"
                               "4: +, i, 1, $1\n"
                               "5: :=, $1, -, i\n"
                               "6: jump, -, -, 2\n"
                               "7: endu, p, -, -\n";

TEST(only_a_variable_that_is_read_gets_a_phi_and_it_starts_as_zero)
{
    const char *dump = dump_after("rename", counting);
    ck_assert_int_eq(occurrences(dump, "phi"), 1);
    assert_contains(dump, ": 0; B");
}

TEST(a_round_trip_gives_the_variables_back)
{
    ck_assert_str_eq(optimize("rename", counting), "1: unit, p, -, -\n"
                                                   "2: :=, 0, -, i\n"
                                                   "3: >=, i, 10, 8\n"
                                                   "4: :=, i, -, unread\n"
                                                   "5: +, i, 1, $1\n"
                                                   "6: :=, $1, -, i\n"
                                                   "7: jump, -, -, 3\n"
                                                   "8: endu, p, -, -\n");
}

TEST(phis_that_swap_need_one_temporary)
{
    const char *after = optimize("copy-prop", "; procedure f(a: integer, b: integer)\n"
                                              "1: unit, f, -, -\n"
                                              "2: :=, a, -, t\n"
                                              "3: :=, b, -, a\n"
                                              "4: :=, t, -, b\n"
                                              "5: <, a, b, 2\n"
                                              "6: endu, f, -, -\n"
                                              "7: unit, p, -, -\n"
                                              "8: endu, p, -, -\n");
    ck_assert_int_eq(occurrences(after, ":="), 3);
}

TEST(versions_that_are_alive_together_stay_apart)
{
    const char *after = optimize("copy-prop", "; function f(x: integer): integer\n"
                                              "1: unit, f, -, -\n"
                                              "2: :=, x, -, old\n"
                                              "3: +, x, 1, x\n"
                                              "4: *, x, old, $$\n"
                                              "5: endu, f, -, -\n"
                                              "6: unit, p, -, -\n"
                                              "7: endu, p, -, -\n");
    assert_contains(after, "+, x, 1, x.2\n3: *, x.2, x, $$\n");
}
