/* What the interpreter does beyond running correct programs, which tests/conformance covers. */
#include "tests/unit/cli.h"

static Outcome interpret_pcl(const char *options, const char *source)
{
    write_test_file("p.pcl", source);
    return shell("pclc run --interpret %s p.pcl", options);
}

/* `body` is the quadruples of a main program that has a global `g` of 16 bytes. */
static Outcome interpret_quads(const char *options, const char *body)
{
    write_test_file("p.imm",
                    arena_printf(test_arena(),
                                 "; pclc-imm 1\n; global g: 16 bytes\n; global h: 16 bytes\n"
                                 "; procedure p()\n"
                                 "100: unit, p, -, -\n%s101: endu, p, -, -\n",
                                 body));
    return shell("pclc run --interpret %s p.imm", options);
}

static const struct {
    const char *statements, *position, *message;
} misuses[] = {
    {"new p; q := p; dispose p;\nq^ := 1",
     "p.pcl:5:", "use of an object after dispose: its life ended at p.pcl:4:16"},
    {"new p; q := p; dispose p; new p;\nn := q^", "p.pcl:5:", "use of an object after dispose"},
    {"new p; q := p; dispose p;\ndispose q", "p.pcl:5:1:", "dispose of an object after dispose"},
    {"new p; q := p; dispose p;\nif q = nil then n := 1", "p.pcl:5:", "comparison of a pointer"},
    {"p := escape();\nn := p^",
     "p.pcl:5:", "use of a local of 'escape' after return: its life ended at p.pcl:2:"},
    {"p := @n;\ndispose p", "p.pcl:5:1:", "which `new` did not make"},
    {"new [2] a; p := @(a^[0]);\ndispose p", "p.pcl:5:1:", "only a part"},
    {"new [2] a; p := @(a^[1]);\ndispose p", "p.pcl:5:1:", "only a part"},
    /* However many lives end meanwhile, this one's end is remembered. */
    {"new p; q := p; dispose p;\nwhile n < 50000 do begin new p; dispose p; p := escape(); "
     "n := n + 1 end;\nq^ := 1",
     "p.pcl:6:", "its life ended at p.pcl:4:16"},
};

TEST_ROWS(undefined_behaviour_is_caught, COUNT_OF(misuses))
{
    Outcome run = interpret_pcl(
        "", arena_printf(test_arena(),
                         "program p; var p, q : ^integer; a : ^array of integer; n : integer;\n"
                         "function escape() : ^integer; var x : integer; begin result := @x end;\n"
                         "begin writeChar('>');\n%s end.",
                         misuses[row].statements));
    ck_assert_int_eq(run.status, 3);
    ck_assert_str_eq(run.out, ">");
    assert_contains(run.err, "runtime error: undefined behaviour: ");
    assert_contains(run.err, misuses[row].position);
    assert_contains(run.err, misuses[row].message);
}

TEST(a_dangling_pointer_may_be_copied)
{
    Outcome run = interpret_pcl("", "program p; var p : ^integer; a, b : array [2] of ^integer;\n"
                                    "begin new p; a[0] := p; dispose p; a[1] := a[0]; b := a end.");
    ck_assert_int_eq(run.status, 0);
}

static const struct {
    const char *quads, *message;
} wild_quads[] = {
    {"1: array, @g, 2, $1\n2: :=, 1, -, [$1]\n", "8 bytes at offset 16 of g, which has 16"},
    {"1: array.1, @g, 9, $1\n2: :=, [$1], -, $2\n", "8 bytes at offset 9 of g"},
    {"1: array, @h, -1, $1\n2: :=, [$1], -, $2\n", "offset -8 of h"},
    {"1: array.1, @g, 9223372036854775807, $1\n2: :=, 1, -, [$1]\n", "out of bounds"},
    {"1: clear.any.24, @g, -, -\n", "24 bytes at offset 0"},
    {"1: :=, 1, -, [nil]\n", "nil pointer"},
    {"; var p: pointer\n1: :=, 4096, -, [@g]\n2: :=, [@g], -, p\n3: :=, 1, -, [p]\n",
     "nil pointer"},
    {"1: div, 1, 0, $1\n", "division by zero"},
    {"1: new, -1, -, $1\n", "size -1"},
    {"1: dispose, nil, 1, -\n", "nil pointer"},
    {"1: par, g, R, -\n2: par, -1, V, -\n3: call, -, -, writeString\n", "out of bounds"},
};

TEST_ROWS(what_no_check_guards_is_caught, COUNT_OF(wild_quads))
{
    Outcome run = interpret_quads("", wild_quads[row].quads);
    assert_contains(run.err, wild_quads[row].message);
    assert_contains(run.err, "undefined behaviour");
    ck_assert_int_eq(run.status, 3);
}

TEST(an_address_may_stray_be_compared_and_return)
{
    Outcome run = interpret_quads("", "1: array, @g, 1000000000000000, $1\n"
                                      "2: <=, $1, @g, 101\n"
                                      "3: array, $1, -999999999999999, $2\n"
                                      "4: :=, 7, -, [$2]\n"
                                      "5: distance, $2, @g, $3\n"
                                      "6: par, $3, V, -\n"
                                      "7: call, -, -, writeInteger\n");
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(run.out, "8");
}

TEST(a_failed_assertion_names_its_pass_and_is_not_counted)
{
    Outcome run = interpret_quads("--stats", "1: check-bounds.bce, 2, 2, -\n");
    ck_assert_int_eq(run.status, 4);
    assert_contains(run.err, "pass 'bce' removed a check that fails\nquads: 1\nbounds-checks: 0\n");
}

/* Lines 1, 100 and 101 run once, 2 three times, and 3 to 10 twice. */
static const char counted_loop[] = "1: :=, 0, -, i\n"
                                   "2: >=, i, 2, 101\n"
                                   "3: check-bounds, i, 2, -\n"
                                   "4: array, @g, i, $1\n"
                                   "5: :=, [$1], -, $2\n"
                                   "6: :=, i, -, [$1]\n"
                                   "7: par, $2, V, -\n"
                                   "8: call, -, -, writeInteger\n"
                                   "9: +, i, 1, i\n"
                                   "10: jump, -, -, 2\n";

TEST(the_counts_are_those_of_the_lines_that_ran)
{
    ck_assert_str_eq(interpret_quads("--stats", counted_loop).err,
                     "quads: 22\nbounds-checks: 2\nloads: 2\nstores: 2\nbranches: 3\ncalls: 2\n");
}

TEST(the_counts_follow_a_run_time_error)
{
    Outcome run = interpret_quads("--stats", "1: check-bounds, 2, 2, -\n2: :=, 1, -, [@g]\n");
    ck_assert_int_eq(run.status, 3);
    assert_contains(run.err, "size 2\nquads: 2\nbounds-checks: 1\nloads: 0\nstores: 0\n");
}

TEST(the_phis_of_a_block_are_set_at_once)
{
    Outcome run =
        interpret_pcl("--passes=copy-prop --stop-after=copy-prop",
                      "program p;\n"
                      "procedure rotate(a, b, c, n : integer); var t : integer;\n"
                      "begin\n"
                      "  while n > 0 do begin t := a; a := b; b := c; c := t; n := n - 1 end;\n"
                      "  writeInteger(100 * a + 10 * b + c)\n"
                      "end;\n"
                      "begin rotate(1, 2, 3, 4) end.");
    ck_assert_str_eq(run.out, "231");
}

TEST(endless_recursion_is_a_stack_overflow)
{
    Outcome run = interpret_pcl("", "program p; procedure f(); var a : array [99] of integer;\n"
                                    "begin f() end; begin f() end.");
    ck_assert_int_eq(run.status, 3);
    ck_assert_str_eq(run.err, "p.pcl: runtime error: stack overflow\n");
}
