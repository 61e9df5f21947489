/* Tests of unroll-and-jam. */
#include "tests/opt/fixture.h"

static const LoopCase jammed_cases[] = {
    {"while i < n do begin s := 0; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j < n then "
     "goto one; h[i] := s; i := i + 1 end",
     OP_MUL, 5},
    {"while i < n do begin s := h[i]; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j < n "
     "then goto one; h[i] := s; i := i + 1 end",
     OP_MUL, 5},
    {"while i < n do begin s := h[i]; j := 0; one: g[j] := g[j] + s * m[i][j]; j := j + 1; if j < "
     "n then goto one; s := 0; i := i + 1 end",
     OP_MUL, 5},
};

TEST_ROWS(independent_iterations_are_jammed, COUNT_OF(jammed_cases))
{
    assert_loop_case("-fno-checks --passes=copy-prop,dce,unroll-and-jam", jammed_cases[row]);
}

static const LoopCase kept_cases[] = {
    {"while i < n do begin s := 0; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j < n then "
     "goto one; g[h[i]] := s; i := i + 1 end",
     OP_MUL, 1},
    {"while i < n do begin s := i + n; j := 0; one: g[j] := g[j + 1] * s; j := j + 1; if j < n "
     "then "
     "goto one; s := 0; i := i + 1 end",
     OP_MUL, 1},
    {"while i < n do begin d := 0; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j < n then "
     "goto one; h[i] := s; i := i + 1 end",
     OP_MUL, 1},
    {"while i < n do begin s := 0; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j + g[j] < "
     "i then "
     "goto one; h[i] := s; i := i + 1 end",
     OP_MUL, 1},
};

TEST_ROWS(dependent_iterations_are_not, COUNT_OF(kept_cases))
{
    assert_loop_case("-fno-checks --passes=copy-prop,dce,unroll-and-jam", kept_cases[row]);
}

static const char *const overlapping[] = {
    "while i < n do begin s := 0; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j < n then "
    "goto one; g[i] := s; i := i + 1 end",
    "while i < n do begin s := 0; j := 0; one: s := s + m[i][j] * a[j]; j := j + 1; if j < n then "
    "goto one; b[i] := s; i := i + 1 end",
    "while i < n do begin s := h[i]; j := 0; one: s := s + m[i][j] * g[j]; j := j + 1; if j < n "
    "then goto one; h[i + 1] := s; i := i + 1 end",
};

TEST_ROWS(lanes_that_may_read_what_others_store_test_their_distance, COUNT_OF(overlapping))
{
    const char *options = "-fno-checks --passes=copy-prop,dce,unroll-and-jam";
    ck_assert_int_gt(count_in_loops(procedure_after(options, overlapping[row]), OP_DISTANCE), 0);
}

static const LoopCase checked_cases[] = {
    {"while i < n do begin d := 0; j := 0; one: d := d + m[j][i] * g[j]; j := j + 1; if j < n then "
     "goto one; s := s + d; i := i + 1 end",
     OP_MUL, 5},
    /* The original would store again what the lanes have stored. */
    {"while i < n do begin d := 0; j := 0; one: g[j] := g[j] + m[h[j]][i] * n; j := j + 1; if j < "
     "n "
     "then goto one; i := i + 1 end",
     OP_MUL, 1},
};

TEST_ROWS(an_inner_loop_may_have_checks_only_if_it_stores_nothing, COUNT_OF(checked_cases))
{
    assert_loop_case("--passes=copy-prop,dce,unroll-and-jam", checked_cases[row]);
}

static const char *nest_with_tail(const char *tail)
{
    return arena_printf(test_arena(),
                        "while i < n do begin s := 0; j := 0;"
                        "one: s := s + m[i][j] * g[j]; j := j + 1; if j < n then goto one;"
                        "%s; i := i + 1 end",
                        tail);
}

static const LoopCase tail_cases[] = {
    {"h[i] := s", OP_MUL, 5},
    {"if s > d then total := i else h[s] := 1", OP_MUL, 5},
    {"writeInteger(s)", OP_MUL, 5},
    {"if s > d then goto out", OP_MUL, 1},
    {"if s > d then g[s] := 1", OP_MUL, 1},
    {"writeChar(chr(i))", OP_MUL, 5},
};

TEST_ROWS(the_tail_may_do_what_later_lanes_do_not_depend_on, COUNT_OF(tail_cases))
{
    LoopCase nest = tail_cases[row];
    nest.statements = nest_with_tail(nest.statements);
    assert_loop_case("--passes=copy-prop,dce,unroll-and-jam", nest);
}

static const char *guarded_nest(const char *head)
{
    return in_procedure(
        arena_printf(test_arena(),
                     "while i < n do begin %s; j := 0;"
                     "  while j < d do begin s := s + a[i * d + j] * g[j]; j := j + 1 end;"
                     "  h[i] := s; i := i + 1 end",
                     head));
}

TEST(a_nest_is_jammed_behind_the_guards_that_replace_its_checks)
{
    const char *passes = "copy-prop,dce,invert-loops,licm,version-loops,copy-prop,unroll-and-jam";
    assert_contains(remarks_of(passes, guarded_nest("s := 0")), "side by side");
    /* If a later lane's guard failed, the store would be made again. */
    assert_lacks(remarks_of(passes, guarded_nest("s := 0; h[i] := h[i] + 1")), "side by side");
}
