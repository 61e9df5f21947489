/* Tests of induction-elim. */
#include "tests/opt/fixture.h"

static const LoopCase counter_cases[] = {
    {"while i < n do begin a[i] := 0; i := i + 1 end", OP_ADD, 0},
    {"while i < n do begin a[i] := 0; i := i + 1 end; s := i", OP_ADD, 1},
    {"j := 1; while i < n do begin writeInteger(i); j := j + 1; i := i + 1 end; s := j", OP_PHI, 1},
    {"while i < n do begin writeInteger(d); d := d - 1; i := i + 1 end", OP_ADD, 0},
    {"while i < n do begin a[i] := i; i := i + 1 end", OP_ADD, 1},
    /* The limit may lie so far off that the pointer's last value would wrap around. */
    {"while i < n do begin if a[i] = 0 then goto out; i := i + 1 end", OP_ADD, 1},
    /* If n is the greatest integer, the loop never ends. */
    {"while i <= n do begin writeInteger(d); d := d - 1; i := i + 1 end", OP_ADD, 1},
};

TEST_ROWS(a_counter_goes_only_if_another_can_do_its_work, COUNT_OF(counter_cases))
{
    assert_loop_case(
        "-fno-checks --passes=copy-prop,dce,invert-loops,strength-reduce,induction-elim,dce",
        counter_cases[row]);
}
