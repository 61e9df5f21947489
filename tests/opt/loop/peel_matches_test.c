/* Tests of peel-matches. */
#include "tests/opt/fixture.h"

static const struct {
    const char *inner;
    bool is_peeled;
} matching_cases[] = {
    {"while (j < d) and (a[i + j] = b[j]) do j := j + 1", true},
    {"j := i + 1; while j mod d = 0 do j := j div d", false},
    {"while (j < d) and (a[i + j] <> b[j]) do j := j + 1", false},
    {"while j = 0 do j := a[i] + s", false},
    {"while a[j] = d do begin writeInteger(j); j := j + 1 end", false},
};

TEST_ROWS(a_loop_that_needs_a_match_to_go_on_is_peeled_once, COUNT_OF(matching_cases))
{
    const char *nest =
        arena_printf(test_arena(), "while i < n do begin j := 0; %s; s := s + j; i := i + 1 end",
                     matching_cases[row].inner);
    const char *remarks = remarks_of("copy-prop,peel-matches,peel-matches", in_procedure(nest));
    ck_assert_int_eq(occurrences(remarks, "likely to be the last"), matching_cases[row].is_peeled);
}
