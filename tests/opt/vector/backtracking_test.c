/* A loop whose rare arm recurses is vectorised only if it does not take back its move. */
#include "tests/unit/cli.h"

static const char *remarks_with(const char *after_call)
{
    write_test_file(
        "p.pcl",
        arena_printf(test_arena(),
                     "program t; var free : array [999] of boolean; n : integer;"
                     "procedure visit(v : integer); var u : integer; begin writeInteger(v); u := 0;"
                     "while u < n do begin if free[u] then begin free[u] := false; visit(u) %s end;"
                     "u := u + 1 end end; begin n := readInteger(); free[n] := true; visit(0) end.",
                     after_call));
    return shell_output("pclc -O3 --remarks -i p.pcl 2>&1 >/dev/null");
}

TEST(a_depth_first_search_gets_vectors_and_backtracking_does_not)
{
    assert_contains(remarks_with(""), "vectorised the loop");
    assert_lacks(remarks_with("; free[u] := true"), "vectorised the loop");
}
