/* The pass `ipa-prop`. */
#include "tests/opt/census.h"

static const Function *f_after(const char *locals, const char *block)
{
    return test_function(program_after("ipa-prop", locals, block), "f");
}

#define ARRAYS "var a, b : array [9] of integer; c : array [5] of integer;"
#define FIRST ARRAYS "procedure f(var x : array of integer); begin x[1] := 1 end;"
#define BOTH "procedure f(x, y : integer); begin writeInteger(x + y); "

static const struct {
    int params;
    const char *locals, *block;
} param_rows[] = {
    {1, BOTH "end;", "f(1, 2); f(1, 3)"},
    {1, BOTH "f(x, y + 1) end;", "f(1, 2)"},
    {2, BOTH "f(y, x) end;", "f(1, 2)"},
    {1, BOTH "end;", "f(1, 2); f(5, 6)"},
    {1, "var n : integer;" BOTH "f(x, y) end;", "n := readInteger(); f(n, n - 1); f(1, 0)"},
    {2, "var n : integer;" BOTH "end;", "n := readInteger(); f(n, n - 1); f(n, n)"},
    {0, FIRST, "f(a); f(a)"},
    {1, FIRST, "f(a); f(b)"},
    {2, FIRST, "f(a); f(c)"},
    {1, "procedure f(x, y : integer); begin if x > 0 then f(x - 1, y) end;", "f(9, readInteger())"},
};

TEST_ROWS(only_what_differs_between_calls_is_passed, COUNT_OF(param_rows))
{
    ck_assert_int_eq(f_after(param_rows[row].locals, param_rows[row].block)->params.count,
                     param_rows[row].params);
}

TEST(a_constant_result_is_not_returned)
{
    const char *locals =
        "function f(x : integer) : integer; begin writeInteger(x); result := 7 end;"
        "function g(x : integer) : integer; begin result := x end;";
    const Program *program = program_after("ipa-prop", locals, "writeInteger(f(g(1)) + f(g(2)))");
    ck_assert_int_eq(test_function(program, "f")->result_type, TYPE_NONE);
    ck_assert_int_eq(test_function(program, "g")->result_type, TYPE_INTEGER);
}

static const struct {
    int loads;
    const char *block;
} global_rows[] = {
    {0, "n := 5; f()"},
    {0, "while readBoolean() do writeInteger(1); n := 5; while readBoolean() do f()"},
    {1, "f(); n := 5; f()"},
    {1, "if readBoolean() then n := 5; f()"},
    {1, "n := 5; f(); n := 6; f()"},
    {1, "n := 5; set(n); f()"},
    {1, "n := readInteger(); f()"},
};

TEST_ROWS(a_global_set_once_before_any_use_is_a_constant, COUNT_OF(global_rows))
{
    const char *locals = "var n : integer; procedure f(); begin writeInteger(n) end;"
                         "procedure set(var x : integer); begin x := 1 end;";
    ck_assert_int_eq(census(f_after(locals, global_rows[row].block), OP_LOAD),
                     global_rows[row].loads);
}

static const struct {
    int nil_checks, bounds_by_length;
    const char *block;
} heap_rows[] = {
    {0, 0, "k := readInteger(); n := k; new [k + 1] p; f()"},
    {0, 0, "while true do begin k := readInteger(); n := k; new [k + 1] p; f() end"},
    {0, 1, "k := readInteger(); n := k; new [k + 1] p; n := 1; f()"},
    {0, 1, "k := readInteger(); if k > 5 then n := k; new [k + 1] p; f()"},
    {1, 1, "k := readInteger(); n := k; if k > 5 then new [k + 1] p; f()"},
};

TEST_ROWS(an_array_made_once_is_not_nil_and_keeps_its_length, COUNT_OF(heap_rows))
{
    const Function *f = f_after("var k, n : integer; p : ^array of integer;"
                                "procedure f(); begin p^[n] := 1 end;",
                                heap_rows[row].block);
    int nil_checks = 0, lengths = 0;
    for (const Quad *quad = f->entry->first; quad; quad = quad->next) {
        nil_checks += quad->op == OP_CHECK_NIL && quad_is_open_check(quad);
        lengths += quad->op == OP_LOAD && quad->type == TYPE_LENGTH;
    }
    ck_assert_int_eq(nil_checks, heap_rows[row].nil_checks);
    ck_assert_int_eq(lengths, heap_rows[row].bounds_by_length);
}

static const struct {
    int calls;
    const char *body, *between;
} repeat_rows[] = {
    {1, "result := 100 div x", "if readBoolean() then a[0] := 1"},
    {1, "result := a[x]", "b[0] := 1"},
    {2, "result := a[x]", "a[0] := 1"},
    {2, "result := a[x]", "if readBoolean() then a[0] := 1"},
    {2, "result := x", "i := readInteger()"},
    {2, "result := x + readInteger()", ""},
    {2, "a[x] := a[x] + 1; result := a[x]", ""},
};

TEST_ROWS(a_repeated_call_goes_if_it_only_computes, COUNT_OF(repeat_rows))
{
    const Program *program = program_after(
        "ipa-prop",
        arena_printf(test_arena(),
                     ARRAYS "i : integer; function f(x : integer) : integer; begin %s end;",
                     repeat_rows[row].body),
        arena_printf(test_arena(), "i := readInteger(); writeInteger(f(i)); %s; writeInteger(f(i))",
                     repeat_rows[row].between));
    ck_assert_int_eq(census(program->main, OP_CALL), repeat_rows[row].calls);
}

static const struct {
    Range range;
    const char *body;
} range_rows[] = {
    {{2, 5}, ""},
    {{2, 9}, "if x < 9 then f(x + 1)"},
    {{0, 5}, "if x > 0 then f(x - 1)"},
    /* Nothing keeps x + 1 from wrapping around. */
    {{INT64_MIN, INT64_MAX}, "if x <> 9 then f(x + 1)"},
    {{INT64_MIN, INT64_MAX}, "g()"},
};

TEST_ROWS(a_parameter_lies_within_what_all_calls_pass, COUNT_OF(range_rows))
{
    const char *locals = arena_printf(test_arena(),
                                      "forward procedure g();"
                                      "procedure f(x : integer); begin writeInteger(x); %s end;"
                                      "procedure g(); begin f(readInteger()) end;",
                                      range_rows[row].body);
    Range range = f_after(locals, "f(2); f(5)")->params.items[0].range;
    ck_assert_int_eq(range.least, range_rows[row].range.least);
    ck_assert_int_eq(range.most, range_rows[row].range.most);
}

TEST(a_result_lies_within_what_is_returned)
{
    const Function *f = f_after("function f() : integer; begin result := ord(readChar()) + 1 end;",
                                "writeInteger(f())");
    ck_assert_int_eq(f->result_range.least, 1);
    ck_assert_int_eq(f->result_range.most, 256);
}

TEST(what_nothing_reaches_is_removed)
{
    const Program *program =
        program_after("ipa-prop", ARRAYS "procedure f(); begin a[1] := 1; f() end;", "b[1] := 1");
    ck_assert_int_eq(program->functions.count, 1);
    ck_assert_int_eq(program->globals.count, 1);
}

#define TABLES "var t, u : ^array of ^array of integer; r : ^array of integer; n, m, i : integer;"
#define EACH_ROW(statement) "i := 0; while i < 5 do begin " statement "; i := i + 1 end;"
#define START "m := readInteger(); new [5] t;"
#define READ "writeInteger(t^[readInteger()]^[3])"

static const struct {
    bool is_known;
    const char *block;
} length_rows[] = {
    {true, START EACH_ROW("new [m + 1] t^[i]") READ},
    {true, START EACH_ROW("new [m] t^[i]") "r := t^[m]; t^[m] := t^[1]; t^[1] := r;" READ},
    {true, "while true do begin " START EACH_ROW("new [m] t^[i]") READ " end"},
    {false, START EACH_ROW("new [i + 1] t^[i]") READ},
    {false, START EACH_ROW("new [m] t^[i]") "new [2] t^[m];" READ},
    {false, START EACH_ROW("m := readInteger(); new [m] t^[i]") READ},
    /* The table is that of the round before, whose m was another. */
    {false, "while true do begin m := readInteger(); if t <> nil then " READ
            "; new [5] t;" EACH_ROW("new [m] t^[i]") " end"},
};

/* The number of rows is the same value, and is kept in a global too. */
TEST(a_subprogram_finds_the_side_of_a_square_matrix_in_its_global)
{
    const char *text = "program p; " TABLES " procedure f(); begin " READ "; writeInteger(n) end;"
                       "begin m := readInteger(); n := m; new [m] t;" EACH_ROW(
                           "new [m] t^[i]") "f(); writeInteger(t^[0]^[0]) end.";
    ck_assert_int_eq(occurrences(remarks_of("copy-prop,ipa-prop", text), "the same length: `check"),
                     2);
}

TEST_ROWS(rows_of_one_length_are_checked_against_it, COUNT_OF(length_rows))
{
    const char *text =
        arena_printf(test_arena(), "program p; " TABLES " begin %s end.", length_rows[row].block);
    ck_assert_int_eq(occurrences(remarks_of("copy-prop,ipa-prop", text), "the same length: `check"),
                     length_rows[row].is_known);
}

static int params_of_hanoi(const char *middle)
{
    const char *locals = arena_printf(
        test_arena(),
        "var moves : integer; procedure h(n, a, b, c : integer); begin if n = 0 then return;"
        "h(n - 1, a, c, b + 1); %s; h(n - 1, c, b, a) end;",
        middle);
    const Program *program =
        program_after("tail-recursion,ipa-prop", locals, "h(readInteger(), 1, 2, 3)");
    return test_function(program, "h")->params.count;
}

TEST(parameters_that_a_recursion_only_permutes_go)
{
    ck_assert_int_eq(params_of_hanoi("moves := moves + 1"), 1);
    ck_assert_int_eq(params_of_hanoi("writeInteger(a)"), 4);
}
