/* Code unification. */
#include "tests/opt/cases.h"

static const Case shared[] = {
    {"if p then writeInteger(a * b) else result := b * a", "*, ", 1},
    {"if p then begin writeChar(ch); i := 1 end else writeChar(ch); result := i", "writeChar", 1},
    {"if p then writeInteger(a) else if q then writeInteger(b) else writeInteger(c)",
     "writeInteger", 1},
    {"if p then u[a] := 1 else u[a] := 2; result := u[b]", ", -, [", 1},
    {"if p then result := a * c else result := b * c", "*, ", 1},
};

static const Case kept[] = {
    {"if p then i := t[a] else j := t[a]; result := i - j", "check-bounds", 2},
    {"if p then result := readInteger() else result := readInteger()", "readInteger", 2},
    {"if p then begin writeChar(ch); writeReal(x) end else begin writeReal(x); writeChar(ch) end",
     "call", 4},
    {"if p then u[a] := 1 else u[b] := 1; result := u[c]", ", -, [", 2},
    {"if p then result := a div 3 else result := a div 5", "div, ", 2},
};

TEST_ROWS(common_code_is_done_once, COUNT_OF(shared))
{
    assert_case("copy-prop,simplify-cfg,unify-code", shared[row]);
}

TEST_ROWS(order_and_places_of_faults_are_kept, COUNT_OF(kept))
{
    assert_case("copy-prop,simplify-cfg,unify-code", kept[row]);
}
