/* Tests of licm. */
#include "tests/opt/behaviour.h"
#include "tests/opt/fixture.h"

static const LoopCase moved_cases[] = {
    {"while i < n do begin s := s + n * d; i := i + 1 end", OP_MUL, 0},
    {"while i < n do begin s := s + n div d; i := i + 1 end", OP_DIV, 0},
    {"while i < n do begin s := s + a[d]; i := i + 1 end", OP_LOAD, 0},
    {"while i < n do begin g[0] := i; s := s + a[d]; i := i + 1 end", OP_CHECK_BOUNDS, 0},
    {"while i < n do begin if i > d then s := s + total; i := i + 1 end", OP_LOAD, 0},
    {"while i < n do begin one: s := s + n * d; j := j + 1; if j < 9 then goto one; i := i + 1 end",
     OP_MUL, 0},
};

TEST_ROWS(invariant_code_leaves_the_loop, COUNT_OF(moved_cases))
{
    assert_loop_case("--passes=invert-loops,licm", moved_cases[row]);
}

static const LoopCase kept_cases[] = {
    /* The division may never be reached, or be reached after something that shows. */
    {"while i < n do begin if i > 5 then s := s + n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin writeInteger(i); s := s + n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin s := a[i] + n div d; i := i + 1 end", OP_CHECK_DIVISOR, 1},
    {"while i < n do begin if s > 9 then goto out; s := s + n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin while s <> 0 do s := s + 2; s := n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin if i = s then goto two; one: s := s + 2; two: if s <> 0 then goto one; "
     "s := n div d; i := i + 1 end",
     OP_DIV, 1},
    /* The store may change what is loaded. */
    {"while i < n do begin s := s + a[d]; b[i] := s; i := i + 1 end", OP_LOAD, 1},
    /* It would take a register, for little or nothing. */
    {"while i < n do begin if i > 5 then if s > 5 then s := n * d; i := i + 1 end", OP_MUL, 1},
    {"while i < n do begin g[3] := i; i := i + 1 end", OP_ARRAY, 1},
};

TEST_ROWS(what_may_fault_or_change_stays, COUNT_OF(kept_cases))
{
    assert_loop_case("--passes=invert-loops,licm", kept_cases[row]);
}

TEST(a_check_overtakes_that_of_a_counter_but_no_other)
{
    const char *options = "-O2 --passes=invert-loops,licm";
    assert_loop_case(
        options, (LoopCase){"while i < n do begin s := a[i] + n div d; i := i + 1 end", OP_DIV, 0});
    assert_loop_case(
        options, (LoopCase){"while i < n do begin s := a[s] + n div d; i := i + 1 end", OP_DIV, 1});
}

TEST(the_pivot_of_quicksort_has_its_address_computed_once)
{
    const char *partition = "while i < j + n do begin"
                            "  while a[i] < a[(d + n) div 2] do i := i + 1;"
                            "  a[i] := j; j := j - 1 end";
    assert_loop_case("--passes=copy-prop,invert-loops,licm", (LoopCase){partition, OP_DIV, 0});
}

/* Each is the body of a loop from i = first to 2, in which `a` has 9 elements. The input is
 * first k. */
static const Hazard hazards[] = {
    /* The load is never reached, and the store and the call count each time. */
    {"if i > 5 then s := a[k]", "0 99"},
    {"s := s + a[0]; a[0] := k", "0 7"},
    {"writeInteger(k)", "0 7"},
    /* The column is fixed, but the row is not. */
    {"s := s + m[i][1]", "0 7"},
    /* The division by zero must not come before the error or the output that precedes it. */
    {"s := a[i] + 9 div k", "-1 0"},
    {"s := a[i] + a[i + 1] + a[i + 2] + a[i + 3] + a[i + 4] + a[i + 5] + 9 div k", "0 0"},
    {"if i < 1 then if s < 1 then s := a[s - 1]; s := 9 div k", "0 0"},
    {"if i < 1 then if s < 1 then writeInteger(s); s := 9 div k", "0 0"},
    /* A check that the first iteration skips is not repeated before the loop. */
    {"if i > 0 then s := a[i - 1]; s := 9 div k", "0 1"},
};

TEST_ROWS(the_output_and_the_first_error_stay_the_same, COUNT_OF(hazards))
{
    assert_same_behaviour(
        "-O2 --passes=copy-prop,invert-loops,licm",
        arena_printf(test_arena(),
                     "program p; var a : array [9] of integer; i, k, s : integer;\n"
                     "m : array [3] of array [2] of integer;\n"
                     "begin m[1][1] := 4; i := readInteger(); k := readInteger();\n"
                     "while i <= 2 do begin %s; i := i + 1 end; writeInteger(s) end.",
                     hazards[row].code),
        hazards[row].input);
}

/* `text` holds "abc" and `other` nothing, not even a '\0'. */
static const char *with_length_function(const char *loop)
{
    return arena_printf(
        test_arena(),
        "program p; var text, other : array [4] of char; i, k, s : integer;\n"
        "function length(var t : array of char) : integer; begin\n"
        "  while t[result] <> '\\0' do result := result + 1 end;\n"
        "function noisy() : integer; begin writeChar('.') end;\n"
        "procedure cut(); begin text[1] := '\\0' end;\n"
        "begin k := readInteger(); while i < 4 do begin other[i] := 'x'; i := i + 1 end;\n"
        "text[0] := 'a'; text[1] := 'b'; text[2] := 'c'; i := 0; %s; writeInteger(s) end.",
        loop);
}

TEST(a_length_that_each_test_asks_for_is_found_once)
{
    write_test_file("p.pcl", with_length_function("while i < length(text) do begin other[i] := "
                                                  "text[i]; s := s + 1; i := i + 1 end"));
    const char *remarks = shell("pclc -w -O2 --remarks -i p.pcl").err;
    assert_contains(remarks, "cannot change it: `call, length");
}

TEST(a_call_under_an_if_cannot_move_and_so_is_inlined)
{
    write_test_file("p.pcl", with_length_function("while i < k do begin if i mod 3 > 0 then "
                                                  "s := s + length(text); i := i + 1 end"));
    assert_contains(shell("pclc -w -O2 --remarks -i p.pcl").err, "'length' is inlined");
}

static const char *const call_hazards[] = {
    "while i < k do begin s := s + length(text); text[1] := '\\0'; i := i + 1 end",
    "while i < k do begin s := s + length(text); cut(); i := i + 1 end",
    "while i < k do begin s := s + noisy(); i := i + 1 end",
    "while i < k do begin if i > 5 then s := length(other); i := i + 1 end",
    "while i < k do begin writeInteger(i); s := length(other); i := i + 1 end",
};

TEST_ROWS(a_call_moves_only_if_it_is_certain_and_always_does_the_same, COUNT_OF(call_hazards))
{
    assert_same_behaviour("--passes=copy-prop,invert-loops,licm",
                          with_length_function(call_hazards[row]), "3");
}
