/* The passes `load-elim`, `store-elim` and `widen-access`, on the body of one procedure. */
#include "tests/opt/behaviour.h"
#include "tests/opt/census.h"

typedef struct {
    int left;
    const char *body;
} Row;

static const Function *after(const char *passes, const char *body)
{
    const char *locals = arena_printf(
        test_arena(),
        "var g, unread : integer; a, b : array [99] of integer; s, t : array [99] of char;"
        "procedure setG(); begin g := 1 end; procedure getG(); begin writeInteger(g) end;"
        "procedure f(i, j : integer); var p : ^integer; begin %s end;",
        body);
    const char *block = "f(1, 2); getG(); writeInteger(a[0] + b[0]); writeString(s)";
    return test_function(program_after(passes, locals, block), "f");
}

static const Row load_rows[] = {
    {0, "a[i] := j; writeInteger(a[i])"},
    {1, "j := a[i]; b[j] := 1; a[i + 1] := 2; getG(); writeInteger(a[i])"},
    {2, "j := a[b[i]]; writeInteger(a[b[i]])"},
    {0, "if i > 0 then g := 1 else g := 2; writeInteger(g)"},
    {0, "a[i] := 1; a[i + 1] := 2; if j > 0 then i := i + 1; writeInteger(a[i])"},
    {0, "g := i; while j > 0 do begin a[j] := g; j := j - 1 end"},
    {0, "new p; writeInteger(p^)"},
    {1, "a[i] := 1; a[j] := 2; writeInteger(a[i])"},
    {1, "g := 2; setG(); writeInteger(g)"},
    /* The a[i] that the loop stored is not the a[i] of the next iteration. */
    {1, "a[i] := 0; while j > 0 do begin j := a[i]; a[i] := 1; i := i + 1 end"},
    {1, "while j > 0 do begin i := readInteger(); j := a[i]; a[i] := 1 end"},
};

TEST_ROWS(a_load_goes_only_if_its_value_is_at_hand, COUNT_OF(load_rows))
{
    ck_assert_int_eq(census(after("load-elim", load_rows[row].body), OP_LOAD), load_rows[row].left);
}

#define RUNNING_SUM "while i < 99 do begin a[i] := a[i - 1] + j; i := i + 1 end"

TEST(a_value_is_kept_from_the_iteration_before)
{
    const Function *f = after("copy-prop,load-elim", "i := 1;" RUNNING_SUM);
    ck_assert_int_eq(census_in_loops(f, OP_LOAD), 0);
}

TEST(no_load_that_may_be_out_of_bounds_is_put_before_a_loop)
{
    ck_assert_int_eq(census_in_loops(after("copy-prop,load-elim", RUNNING_SUM), OP_LOAD), 1);
}

static const Row store_rows[] = {
    {1, "g := 1; j := 5 div i; g := 2"},
    {2, "a[i] := 0; if j > 0 then a[i] := 1 else a[i] := 2"},
    {0, "unread := 1"},
    {0, "a[i] := a[i]"},
    {0, "new p; p^ := 0; writeInteger(p^)"},
    {0, "new p; j := p^; p^ := 1; dispose p"},
    {2, "g := 1; getG(); g := 2"},
    {2, "a[i] := 1; j := a[j]; a[i] := 2"},
    {2, "g := 1; if j > 0 then g := 2"},
    {2, "j := a[i]; a[j] := 5; a[i] := j"},
    /* Each iteration stores another element, and the last store overwrites only one. */
    {2, "while j > 0 do begin i := i + 1; a[i] := 1; j := j - 1 end; a[i] := 2"},
};

TEST_ROWS(a_store_goes_only_if_nobody_can_tell, COUNT_OF(store_rows))
{
    ck_assert_int_eq(census(after("store-elim", store_rows[row].body), OP_STORE),
                     store_rows[row].left);
}

TEST_ROWS(a_clear_goes_only_if_all_of_it_is_overwritten, 2)
{
    const char *locals = arena_printf(test_arena(),
                                      "procedure f(i : integer); var t : array [%d] of integer;"
                                      "begin t[1] := 1; t[0] := 2; writeInteger(t[i]) end;",
                                      2 + row);
    const Function *f = test_function(program_after("store-elim", locals, "f(1)"), "f");
    ck_assert_int_eq(census(f, OP_CLEAR), row);
}

#define FILL(test, statement) "while " test " do begin " statement "; i := i + 1 end;"

static const Row clear_rows[] = {
    {0, FILL("i < 20", "t[i] := j")},
    {0, FILL("i < 20", "t[19 - i] := j")},
    {1, FILL("i < 19", "t[i] := j")},
    {1, FILL("i < j", "t[i] := j")},
    {1, FILL("i < 20", "if j > 0 then t[i] := j")},
    {1, FILL("i < 20", "t[i] := t[j]")},
    {1, FILL("(i < 20) and (j > i)", "t[i] := j")},
};

static const Function *with_local_array(const char *statements)
{
    const char *locals = arena_printf(test_arena(),
                                      "procedure f(j : integer); var i : integer;"
                                      "t : array [20] of integer; begin %s writeInteger(t[j]) end;",
                                      statements);
    return test_function(program_after("copy-prop,store-elim", locals, "f(1)"), "f");
}

TEST_ROWS(a_clear_goes_only_if_a_loop_fills_all_of_it, COUNT_OF(clear_rows))
{
    ck_assert_int_eq(census(with_local_array(clear_rows[row].body), OP_CLEAR),
                     clear_rows[row].left);
}

TEST_ROWS(a_clear_waits_for_an_early_return_but_stays_out_of_loops, 2)
{
    const Function *f = with_local_array(row ? "t[j] := 1; if j < 2 then return;"
                                             : "if j < 2 then return;" FILL("i < j", "t[i] := j"));
    ck_assert_int_eq(census(f, OP_CLEAR), 1);
    ck_assert_int_eq(census_in_loops(f, OP_CLEAR), 0);
    ck_assert_int_eq(f->entry->first->op == OP_CLEAR, row);
}

static const struct {
    int loads, stores;
    const char *body;
} wide_rows[] = {
    {0, 1, "s[i] := 'a'; s[i + 1] := 'b'; s[i + 3] := 'd'; s[i + 2] := 'c'"},
    {0, 2, "s[0] := 'a'; s[1] := 'b'; s[2] := 'c'"},
    {1, 1, "s[i] := t[j]; s[i + 1] := t[j + 1]"},
    {1, 0, "writeInteger(ord(s[i]) + 256 * ord(s[i + 1]))"},
    {0, 2, "s[i] := 'a'; s[i + 2] := 'b'"},
    {0, 2, "s[0] := 'a'; writeString(s); s[1] := 'b'"},
    {2, 2, "s[i + 1] := s[i]; s[i + 2] := s[i + 1]"},
    {1, 0, "writeInteger(256 * ord(s[i]) + ord(s[i + 1]))"},
    {1, 0, "writeInteger(ord(s[i + 1]) * 3 - ord(s[i]))"},
    {2, 0, "writeInteger(ord(s[i]) + ord(s[i + 2]))"},
    {2, 0, "writeInteger(ord(s[i]) + ord(t[i + 1]))"},
    {2, 0, "writeInteger(ord(s[i])); writeInteger(ord(s[i + 1]))"},
    {2, 0, "writeChar(s[i]); writeChar(s[i + 1])"},
    {2, 1, "s[j] := 'a'; writeInteger(ord(s[i]) + ord(s[i + 1]))"},
};

TEST_ROWS(neighbouring_bytes_are_joined_only_if_nothing_comes_between, COUNT_OF(wide_rows))
{
    const Function *f = after("widen-access,dce", wide_rows[row].body);
    ck_assert_int_eq(census(f, OP_LOAD), wide_rows[row].loads);
    ck_assert_int_eq(census(f, OP_STORE), wide_rows[row].stores);
}

static const Hazard pair_hazards[] = {
    {"writeInteger(ord(s[i]) * 1000 + ord(s[i + 1]))", "abcde\n1"},
    {"writeInteger(ord(s[i + 1]) * 1000 + ord(s[i]))", "a\xe9\xf1\n1"},
    {"writeInteger(ord(s[i]) + ord(s[i + 1]))", "abcde\n7"},
    {"writeInteger(ord(s[i]) + ord(s[i - 1]))", "abcde\n0"},
    {"writeInteger(7 div (ord(s[i]) - 98) + ord(s[i + 1]))", "abcde\n2"},
    {"n := ord(s[i]); readString(8, s); writeInteger(n * 1000 + ord(s[i + 1]))", "abc\n1xyz\n"},
};

TEST_ROWS(a_pair_of_bytes_is_loaded_as_it_was_and_after_its_checks, COUNT_OF(pair_hazards))
{
    const char *source = arena_printf(test_arena(),
                                      "program p; var s : array [8] of char; i, n : integer;"
                                      "begin readString(8, s); i := readInteger(); %s end.",
                                      pair_hazards[row].code);
    assert_same_behaviour("--passes=copy-prop,widen-access", source, pair_hazards[row].input);
}
