/* Tests of peel-loops. */
#include "tests/opt/fixture.h"

static const LoopCase peel_cases[] = {
    {"while i < 4 do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 0},
    {"while i <= 3 do begin if a[i] = d then goto out; i := i + 1 end", OP_LOAD, 0},
    {"while i < 2 do begin j := 0; while j < 2 do begin s := s + m[i][j]; j := j + 1 end; i := i + "
     "1 end",
     OP_LOAD, 0},
    {"while i < n do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 1},
    {"while i < 90 do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 1},
    {"while i < 9 do begin if a[i] = d then goto out; i := i + 1 end", OP_LOAD, 1},
    /* The counter wraps around, so the loop is longer than it looks. */
    {"i := 9223372036854775805; while i <= 9223372036854775807 do begin s := s + a[0]; i := i + 1 "
     "end",
     OP_LOAD, 1},
};

TEST_ROWS(only_small_known_counts_are_peeled, COUNT_OF(peel_cases))
{
    assert_loop_case("--passes=peel-loops", peel_cases[row]);
}

TEST(each_iteration_is_written_out_once)
{
    const char *text = in_procedure("i := 7; while i > 0 do begin s := s * n; i := i - 3 end");
    ck_assert_int_eq(occurrences(optimize("peel-loops", text), ": *,"), 3);
}

static const struct {
    const char *body;
    bool is_peeled;
} first_cases[] = {
    {"if i = 0 then s := d else s := s + a[i]", true},
    {"if i > 0 then s := s + a[i - 1]", true},
    {"if i >= 0 then s := s + a[i]", false},
    {"if i = 1 then s := d", false},
    {"s := d; if b[i] > 0 then s := a[i - 1] + 1; a[i] := s", true},
    {"s := d; if b[i] > 0 then s := 1; a[i] := s + a[i - 1]", true},
    {"s := d; if b[i] > 0 then s := a[i - 1]; a[i] := s", true},
    {"s := d; if b[i] > 0 then s := a[i + 1] + 1; a[i] := s", false},
    {"a[i] := a[i - 1] + 1", false},
};

TEST_ROWS(a_first_iteration_is_peeled_if_it_differs, COUNT_OF(first_cases))
{
    const char *loop = arena_printf(test_arena(), "while i < n do begin %s; i := i + 1 end",
                                    first_cases[row].body);
    Function *f = procedure_after("-fno-checks --passes=copy-prop,peel-loops", loop);
    int tests = 0;
    for (const Block *block = f->entry; block; block = block->next)
        tests += block->last->op == OP_BRANCH && block->last->relation == REL_LT;
    ck_assert_int_eq(tests, first_cases[row].is_peeled ? 2 : 1);
}

TEST(the_later_iterations_lose_the_test_for_the_first)
{
    LoopCase edge = {"while i < n do begin if i = 0 then s := s * d; i := i + 1 end", OP_MUL, 0};
    assert_loop_case("--passes=copy-prop,peel-loops", edge);
}
