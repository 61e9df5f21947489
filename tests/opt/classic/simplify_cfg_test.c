/* Simplification of the control-flow graph. */
#include "tests/opt/cases.h"

static const Case simplified[] = {
    {"goto one; two: writeInteger(1); return; one: goto two", "jump", 0},
    {"if a < b then begin if c < d then end else begin end", ", a, b, ", 0},
    {"if a < b then writeInteger(1)", ">=, a, b", 1},
    {"if a < b then writeInteger(1)", "jump", 0},
    {"if x = y then writeInteger(1)", "<>, x, y", 1},
    {"if p then begin if q then writeInteger(1) else writeChar(ch) end else writeReal(x)", "jump",
     2},
};

static const Case kept[] = {
    {"if x < y then writeInteger(1)", ">=, x, y", 0},
    {"if a < b then i := 1 else i := 2; result := i", ", a, b, ", 1},
    {"one: goto two; two: goto one", "jump", 1},
};

TEST_ROWS(needless_jumps_go, COUNT_OF(simplified))
{
    assert_case("simplify-cfg", simplified[row]);
}

TEST_ROWS(nan_choices_and_endless_loops_are_respected, COUNT_OF(kept))
{
    assert_case("copy-prop,simplify-cfg", kept[row]);
}
