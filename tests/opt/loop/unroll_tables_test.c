/* Constant tables: ipa-prop finds them, unroll-tables writes out their loops, and load-elim puts
 * in their entries. */
#include "tests/opt/census.h"
#include "tests/unit/cli.h"

#define PASSES "const-prop,copy-prop,ipa-prop,unroll-tables,const-prop,load-elim"

/* A program whose `show` prints the first n entries of t. */
static const char *with_block(const char *n, const char *block)
{
    return arena_printf(
        test_arena(),
        "program p; var t : array [4] of integer; u : ^integer; m : array [2] of array [2] of real;"
        "procedure show(); var k : integer;"
        "begin k := 0; while k < %s do begin writeInteger(t[k]); k := k + 1 end end;"
        "procedure put(var x : integer); begin x := 9 end;"
        "begin %s end.",
        n, block);
}

static Outcome run_optimised(const char *text)
{
    write_test_file("p.pcl", text);
    return shell("echo 1 | pclc run --interpret -w --verify --passes=" PASSES " p.pcl");
}

TEST(the_entries_take_the_place_of_the_loads)
{
    const char *text = with_block("4", "t[0] := 5; t[1] := -6; t[3] := 7; show()");
    const Function *show = test_function(test_program("--passes=" PASSES, text), "show");
    ck_assert_int_eq(census(show, OP_LOAD), 0);
    ck_assert_str_eq(run_optimised(text).out, "5-607");
}

TEST(a_table_may_have_rows_and_hold_reals)
{
    const char *text = with_block("4", "m[0][1] := 1.5; m[1][0] := 2.5; t[0] := 0;"
                                       "while t[0] < 1 do t[0] := t[0] + trunc(m[0][1] + m[1][1])");
    assert_contains(remarks_of(PASSES, text), "'m' is a constant table");
}

TEST(a_loop_that_runs_past_the_table_still_fails)
{
    Outcome run = run_optimised(with_block("5", "t[0] := 5; t[3] := 7; show()"));
    ck_assert_str_eq(run.out, "5007");
    assert_contains(run.err, "bounds");
}

static const struct {
    const char *block, *output;
} changing[] = {
    {"t[0] := 5; show(); t[1] := 6; show()", "50005600"},
    {"t[0] := 5; show(); t[0] := 6; show()", "50006000"},
    {"t[0] := 5; if readInteger() = 0 then t[1] := 6; show()", "5000"},
    {"t[0] := 5; t[1] := readInteger(); show()", "5100"},
    {"t[0] := 5; t[readInteger()] := 6; show()", "5600"},
    {"t[0] := 5; put(t[2]); show()", "5090"},
    {"t[0] := 5; u := @t[1]; if readInteger() = 0 then new u; u^ := 3; show()", "5300"},
};

TEST_ROWS(an_array_that_is_read_early_or_changes_is_no_table, COUNT_OF(changing))
{
    const char *text = with_block("4", changing[row].block);
    assert_lacks(remarks_of(PASSES, text), "constant table");
    ck_assert_str_eq(run_optimised(text).out, changing[row].output);
}

TEST(a_loop_of_unknown_length_stays)
{
    assert_lacks(remarks_of(PASSES, with_block("readInteger()", "t[0] := 5; show()")), "wrote out");
}
