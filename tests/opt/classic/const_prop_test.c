/* Sparse conditional constant propagation. */
#include "tests/opt/cases.h"

static const Case folded[] = {
    {"i := 2 + 3; result := a * i", "*, a, 5, $$", 1},
    {"i := 4; if i > 2 then j := 8 else j := a; result := a * j", "*, a, 8, $$", 1},
    {"i := 1; while a > 0 do begin if i <> 1 then i := 2; a := a - i end", "-, a, 1, a", 1},
    {"u[3] := 1", "check-bounds", 0},
    {"result := a div (1 + 1)", "check-divisor", 0},
    {"r := @(u[0]); r := @i; r^ := 1", "check-nil", 0},
    {"writeInteger(9223372036854775807 + 1)", "-9223372036854775808", 1},
    {"x := 0.0 / 0.0; if x = x then writeInteger(1)", "writeInteger", 0},
};

static const Case kept[] = {
    {"if p then i := 1 else i := 2; result := a * i", "*, a, i", 1},
    {"while i < a do i := i + 1; result := i", "+, ", 1},
    {"u[10] := 1", "check-bounds", 1},
    {"result := 1 div 0", "check-divisor", 1},
    {"r^ := 1", "check-nil", 1},
    {"if p then x := 0.0 else x := -0.0; writeReal(1.0 / x)", "/, ", 1},
};

TEST_ROWS(constants_are_folded, COUNT_OF(folded))
{
    assert_case("const-prop,copy-prop", folded[row]);
}

TEST_ROWS(what_varies_or_faults_stays, COUNT_OF(kept))
{
    assert_case("const-prop,copy-prop", kept[row]);
}
