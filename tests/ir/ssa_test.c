/* Into SSA form and out of it. */
#include "ir/print.h"
#include "tests/unit/cli.h"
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

/* ---- Functions whose SSA form would be quadratic ---- */

/* `format` for each number from 1 to `count`, which it may name up to six times. */
static const char *for_each_number(const char *format, int count)
{
    Text text = {0};
    for (int i = 1; i <= count; i++)
        text_printf(&text, format, i, i, i, i, i, i);
    return keep_text(&text);
}

/* Round t adds t to each variable in turn, and leaves at step `stop` of the third round. */
static const char *with_exits(int count)
{
    return arena_printf(
        test_arena(),
        "program p; function f(stop : integer) : integer; label out;"
        "var %s t : integer; c : char; b : boolean; r : real; q : ^integer;"
        "begin while true do begin t := t + 1; stop := stop + 1;"
        "  c := chr(64 + t); b := not b; r := r + 0.5; q := @result; %s end;"
        "out: writeChar(c); writeBoolean(b); writeReal(r); q^ := stop; result := result %s end;"
        "begin writeInteger(f(readInteger())) end.",
        for_each_number("v%d,", count),
        for_each_number("v%d := v%d + t; if (t = 3) and (stop = %d + 3) then goto out;", count),
        for_each_number(" + v%d", count));
}

static int phi_operands_of(const Function *function)
{
    int count = 0;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
            count += phi->arg_count;
    return count;
}

TEST(a_few_exits_leave_every_variable_its_phis)
{
    const Function *f = test_function(test_program("--passes=rename", with_exits(20)), "f");
    ck_assert_int_ge(phi_operands_of(f), 20 * 20);
    ck_assert_int_eq(f->slots.count, 1); /* the result, whose address is taken */
}

TEST(with_many_exits_the_variables_stay_in_slots_through_every_pass)
{
    const Function *f = test_function(test_program("--passes=rename", with_exits(150)), "f");
    ck_assert_int_ge(f->slots.count, 150);
    ck_assert_int_le(phi_operands_of(f), 4 * 150);
    const Function *main_block = test_program("-O2", with_exits(150))->main;
    ck_assert_int_ge(main_block->slots.count, 140); /* f has been inlined */
    ck_assert_int_le(phi_operands_of(main_block), 10 * 150);
}

static const char *const ways_to_run[] = {
    "pclc run -w --verify --passes=rename p.pcl", "pclc run -w --verify -O3 p.pcl",
    "pclc -w -i -O1 p.pcl > p.imm; pclc run --interpret p.imm"};

TEST_ROWS(variables_in_slots_start_as_zero_and_keep_their_values, COUNT_OF(ways_to_run))
{
    write_test_file("p.pcl", with_exits(150));
    /* The first 100 variables are 1 + 2 + 3, the other 50 are 1 + 2, and `stop` is 103. */
    ck_assert_str_eq(shell_output("echo 100 | { %s; }", ways_to_run[row]), "Ctrue1.5853");
}

/* Test i jumps to label i, which runs on into label i + 1. */
TEST_ROWS(a_function_with_quadratic_frontiers_runs, COUNT_OF(ways_to_run))
{
    write_test_file("p.pcl",
                    arena_printf(test_arena(),
                                 "program p; var n, sum : integer; label %s last;"
                                 "begin n := readInteger(); %s %s last: writeInteger(sum) end.",
                                 for_each_number("at%d,", 500),
                                 for_each_number("if n = %d then goto at%d;", 500),
                                 for_each_number("at%d: sum := sum + n;", 500)));
    ck_assert_str_eq(shell_output("echo 491 | { %s; }", ways_to_run[row]), "4910");
}

TEST(a_vector_can_stay_in_a_slot)
{
    Text steps = {0};
    for (int i = 1; i <= 150; i++)
        text_printf(&steps, "%d: splat, %d, -, v%d\n%d: =, n, %d, 1000\n", 2 * i, i, i, 2 * i + 1,
                    i);
    Text uses = {0};
    for (int i = 1; i <= 150; i++)
        text_printf(&uses, "%d: :=, v%d, -, last\n", 999 + i, i);
    const char *text =
        arena_printf(test_arena(),
                     "; procedure f(n: integer)\n; var %s last: byte32\n"
                     "1: unit, f, -, -\n%s%s2000: endu, f, -, -\n"
                     "2001: unit, p, -, -\n2002: endu, p, -, -\n",
                     for_each_number("v%d, ", 150), keep_text(&steps), keep_text(&uses));
    const Function *f = test_function(test_program("--passes=rename", text), "f");
    ck_assert_int_eq(f->slots.count, 149); /* v1 is set before the first exit */
    ck_assert_int_eq(f->slots.items[0]->size, 32);
}
