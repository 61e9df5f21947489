/* If-conversion. */
#include "tests/opt/cases.h"

#define IN_LOOP(statement) "while i < a do begin " statement "; i := i + 1 end; result := j + k"

static const Case converted[] = {
    {IN_LOOP("if t[i] > j then j := t[i]"), "select", 1},
    {"if a < b then result := a else result := b", "select", 1},
    {IN_LOOP("if t[i] < b then j := j + i else k := k + i"), "select", 2},
    {IN_LOOP("if t[i] < 0 then t[i] := 0"), "select", 1},
    {IN_LOOP("if (t[i] < b) or (t[i] > c) then j := j + i"), "select", 1},
    {IN_LOOP("if t[i] < b then begin u[j] := i; j := j + 1 end"), "@spare", 1},
    /* One access serves both arms. The selects are of each index, the address and the value. */
    {IN_LOOP("if t[i] < b then j := u[j] else j := t[j]"), "select", 3},
    {IN_LOOP("if t[i] < b then u[c] := i else t[c] := b"), "select", 4},
};

static const Case kept[] = {
    {IN_LOOP("if i < b then j := j + i"), "select", 0},
    {IN_LOOP("if t[i] < t[j] then j := i"), "select", 0},
    {IN_LOOP("if t[i] < b + i then t[i] := b + i"), "select", 0},
    {IN_LOOP("if t[i] < b then writeInteger(i)"), "select", 0},
    {IN_LOOP("if t[i] < b then j := c div d"), "select", 0},
    {IN_LOOP("j := j + t[i]; if j = b then j := 0"), "select", 0},
};

static const char options[] = "-O2 --passes=copy-prop,gcse,load-elim,dce,simplify-cfg,if-convert";

TEST_ROWS(erratic_branches_become_selects, COUNT_OF(converted))
{
    assert_case_with(options, converted[row]);
}

TEST_ROWS(predictable_or_unsafe_branches_stay, COUNT_OF(kept))
{
    assert_case_with(options, kept[row]);
}
