/* If-conversion. */
#include "tests/opt/behaviour.h"
#include "tests/opt/cases.h"

#define IN_LOOP(statement) "while i < a do begin " statement "; i := i + 1 end; result := j + k"
#define DISPATCH "if j = 1 then writeChar('a') else if j = 2 then writeChar('b')"

static const Case converted[] = {
    {IN_LOOP("if t[i] > j then j := t[i]"), "select", 1},
    {IN_LOOP("if t[i] >= j then j := t[i] + 1"), "select", 1},
    {IN_LOOP("k := t[i]; if k < 0 then begin t[i] := b; u[0] := k end"), "select", 2},
    {IN_LOOP("if t[i] <> k then begin k := t[i]; j := j + 1 end"), "select", 2},
    {IN_LOOP("if u[i] >= j then j := v[i]"), "select", 1},
    {"if a < b then result := a else result := b", "select", 1},
    {IN_LOOP("if t[i] < b then j := j + i else k := k + i"), "select", 2},
    {IN_LOOP("if t[i] < 0 then t[i] := 0"), "select", 1},
    {IN_LOOP("if (t[i] < b) or (t[i] > c) then j := j + i"), "select", 1},
    {IN_LOOP("if (t[i] < b) or (t[i] > c) or (t[i] < d) then j := j + i"), "select", 1},
    {IN_LOOP("if t[i] < b then begin u[j] := i; j := j + 1 end"), "@spare", 1},
    /* One access serves both arms. The selects are of each index, the address and the value. */
    {IN_LOOP("if t[i] < b then j := u[j] else j := t[j]"), "select", 3},
    {IN_LOOP("if t[i] < b then u[c] := i else t[c] := b"), "select", 4},
    {IN_LOOP("if t[i] < b then j := j + i else if b < t[i] then j := j - 2 else return"), "select",
     1},
    {IN_LOOP("if (i > c) or (t[i] < b) then j := j + i else j := j - 2"), "select", 1},
    {IN_LOOP("if (i > c) or (t[i] < b) then j := j + i"), "select", 1},
    /* The check of the test serves both loads. */
    {IN_LOOP("if u[j] < b then j := v[j] else j := w[j]"), "select", 1},
    /* Sums that do not fill up to a limit, and a count that is dispatched on. */
    {IN_LOOP("j := j + t[i]; if j >= b then j := j - b"), "select", 1},
    {IN_LOOP("j := j + t[i]; if j < 0 then j := 0"), "select", 1},
    {IN_LOOP("if t[i] < b then j := j + 1;" DISPATCH), "select", 1},
};

static const Case kept[] = {
    {IN_LOOP("if i < b then j := j + i"), "select", 0},
    {IN_LOOP("if t[i] < t[j] then j := i"), "select", 0},
    {IN_LOOP("if t[i] < b + i then t[i] := b + i"), "select", 0},
    {IN_LOOP("if t[i] < b then writeInteger(i)"), "select", 0},
    {IN_LOOP("if t[i] < b then j := c div d"), "select", 0},
    {IN_LOOP("j := j + t[i]; if j = b then j := 0"), "select", 0},
    {IN_LOOP("if t[j] = b then j := j + 1 else j := j - 1"), "select", 0},
    {IN_LOOP("if t[i] < 0 then begin t[i] := b; u[j] := i; j := j + 1 end"), "select", 0},
    /* A counter may step by any invariant. */
    {IN_LOOP("j := j + b; if j > c then j := j - d"), "select", 0},
    /* Sums that fill up to a limit. */
    {IN_LOOP("j := j + t[i]; if j < 0 then begin j := 0; k := i end"), "select", 0},
    {IN_LOOP("c := j + t[i]; if c <= b then j := c"), "select", 0},
    {IN_LOOP("j := t[i] + j; if j > b then j := t[i]"), "select", 0},
    {IN_LOOP("if t[i] < b then j := c else j := d;" DISPATCH), "select", 0},
};

static const char options[] =
    "-O2 --passes=copy-prop,gcse,load-elim,copy-prop,dce,simplify-cfg,if-convert,merge-branches";

TEST_ROWS(erratic_branches_become_selects, COUNT_OF(converted))
{
    assert_case_with(options, converted[row]);
}

TEST_ROWS(predictable_or_unsafe_branches_stay, COUNT_OF(kept))
{
    assert_case_with(options, kept[row]);
}

#define WALK(rows, statement)                                                            \
    "program walk; var last : integer; m : " rows "; function f(x : integer) : integer;" \
    "var i, j : integer; begin while (i < 90) and (j < 90) do begin " statement          \
    " end; result := i + j end; begin end."
#define STEP "j := j + 1 else i := i + 1"
#define STORE "; last := j"
#define LONG_ROWS "array [99] of array [99] of integer"

static const struct {
    const char *source;
    bool has_selects;
} walks[] = {
    {WALK(LONG_ROWS, "if m[0][i] > m[1][j] then " STEP), false},
    {WALK(LONG_ROWS, "if m[i][j] > x then " STEP STORE), false},
    {WALK(LONG_ROWS, "if m[i][j] > x then j := j + 1; i := i + 1" STORE), false},
    {WALK("array [99] of ^array of integer", "if m[i]^[j] > x then " STEP STORE), false},
    /* Merges of two rows, and of short records. */
    {WALK(LONG_ROWS, "if m[0][i] > m[1][j] then " STEP STORE), true},
    {WALK("array [99] of array [2] of integer", "if m[i][0] > m[j][1] then " STEP STORE), true},
    /* The test does not wait for the count. */
    {WALK(LONG_ROWS, "if m[i][0] > x then j := j + 1; i := i + 1"), true},
};

TEST_ROWS(a_walk_keeps_its_branch_unless_it_merges, COUNT_OF(walks))
{
    const char *after = optimize_with(options, walks[row].source);
    ck_assert_msg((occurrences(after, "select") > 0) == walks[row].has_selects, "%s", after);
}

#define GENEROUS "-O2 --param=if-convert-work=99 --param=if-convert-erratic-work=99 --passes="

/* The input is k m. `a` has 3 elements, `none` is nil, h^ is g, and t[i] is i + 1. */
static const Hazard hazards[] = {
    /* Shapes with another way in or out. */
    {"if k > 0 then begin if m > 0 then goto out; writeInteger(1) end", "1 0"},
    {"if k > 0 then begin if m <= 0 then writeInteger(1) end", "1 0"},
    {"if k = 7 then begin writeInteger(7); goto one end;"
     "if k > 0 then one: if m > 0 then goto two; j := m + 1; goto out; two: j := m - 5",
     "7 1"},
    {"if k = 7 then begin writeInteger(7); goto out end; if k > 0 then j := m", "7 1"},

    /* Only a comparison of a boolean with a constant is that boolean. */
    {"if k = 5 then j := m", "5 1"},
    {"p := k > 0; q := m > 0; writeBoolean(p); if p = q then j := 3", "1 1"},
    {"p := k > 0; q := m > 0; writeBoolean(p); if p = q then j := 3", "0 0"},

    /* Accesses at the ends of the arms that cannot share one. */
    {"if k > 0 then t[m] := 9 else text[m] := 'a'; writeChar(text[m])", "0 1"},
    {"if k > 0 then j := t[m] else i := t[m + 1]", "0 1"},
    {"if k > 0 then begin j := t[m]; i := j + 1 end else begin j := t[m + 1]; i := j + 2 end",
     "0 1"},
    {"if k > 0 then begin j := t[m]; i := j; i := i + 1 end "
     "else begin j := t[m + 1]; i := j; i := i + 2 end",
     "0 1"},

    /* The arm that is not taken would fail its check, or stray. */
    {"if k > 0 then j := t[m]", "0 99"},
    {"if k > 0 then t[m] := 1", "0 99"},
    {"if k > 0 then j := t[m] else i := t[m - 99]", "1 1"},
    {"if k > 0 then j := t[m] else i := a^[m]", "1 5"},
    {"if k > 0 then i := a^[m] else j := t[m]", "0 5"},
    {"if k > 0 then j := t[m - 99] else i := t[m]", "0 1"},
    {"if none <> nil then j := none^[0]", "0 0"},
    {"if k = 0 then a := nil; i := t[k]; if a <> nil then j := a^[0]", "0 0"},
    {"if k > 0 then t[1] := 9; j := t[1]", "0 0"},

    /* An earlier check that says too little of this element. */
    {"i := t[m]; if k > 0 then j := a^[m]", "0 8"},
    {"i := t[m]; if k > 0 then j := t[m + 1]", "0 8"},
    {"if k > 0 then i := t[m]; writeInteger(1); if k > 1 then j := t[m]", "0 99"},

    {"if t[m] < k then j := few[m]", "0 8"},
    {"if t[k] < k then j := t[m]", "0 99"},
    {"if text[m] = 'a' then j := few[m]", "0 8"},

    /* What is written back is not what was last seen there. */
    {"i := g; setG(); if m > 0 then g := 2", "0 0"},
    {"if k = 9 then new h; i := g; h^ := 5; if m > 0 then g := 2", "0 0"},
    {"i := h^; g := 5; i := other; if m > 0 then g := 2", "0 0"},
    {"i := g; if m > 0 then begin g := 1; other := 1 end else begin g := 2; text[0] := 'a' end",
     "0 1"},
    {"i := g; if m <= 0 then begin g := 2; text[0] := 'a' end else begin g := 1; other := 1 end",
     "0 1"},
};

TEST_ROWS(an_arm_that_is_not_taken_does_no_harm, COUNT_OF(hazards))
{
    const char *text =
        arena_printf(test_arena(),
                     "program p; var t : array [9] of integer; text : array [9] of char;\n"
                     "few : array [2] of integer;\n"
                     "a, none : ^array of integer; i, j, k, m : integer; p, q : boolean;\n"
                     "g, other : integer; h : ^integer; label one, two, out;\n"
                     "procedure setG(); begin g := 7; other := 8 end;\n"
                     "begin h := @g; while i < 9 do begin t[i] := i + 1; i := i + 1 end;\n"
                     "k := readInteger(); m := readInteger(); new [3] a; %s;\n"
                     "out: writeInteger(i); writeInteger(j); writeInteger(g) end.",
                     hazards[row].code);
    assert_same_behaviour(GENEROUS "copy-prop,nil-checks,dce,simplify-cfg,if-convert", text,
                          hazards[row].input);
    assert_same_behaviour(GENEROUS "promote,copy-prop,gcse,load-elim,copy-prop,gcse,bce,dce,"
                                   "simplify-cfg,if-convert,merge-branches",
                          text, hazards[row].input);
}

/* k and m are small integers, and x is k or NaN. */
#define THREE_WAYS(first, second) \
    "if " first " then j := j + 1 else if " second " then j := j * 2 else writeInteger(j)"

static const struct {
    const char *statement;
    bool is_reordered;
} three_ways[] = {
    {THREE_WAYS("k < m", "k > m"), true},
    {THREE_WAYS("k < m", "m < k"), true},
    {THREE_WAYS("k > m", "k <> m"), true},
    {THREE_WAYS("k <= m", "k > m"), false},
    {THREE_WAYS("k = m", "k < m"), false},
    {THREE_WAYS("k < m", "k < m"), false},
    {THREE_WAYS("k < m", "i > m"), false},
    {THREE_WAYS("k < m", "k > i"), false},
    {THREE_WAYS("k < m", "i < k"), false},
    {THREE_WAYS("k < m", "m < i"), false},
    {THREE_WAYS("x < y", "x > y"), false},
    {"if k >= m then if k > m then j := j * 2 + 1 else writeInteger(j)", true},
    /* The second test computes something, or has another way in. */
    {"if k < m then j := j + 1 else begin s := s + i; if k > m then j := j * 2 else "
     "writeInteger(j) end",
     false},
    {"if i = 5 then goto two; if k < m then j := j + 1 else two: if k > m then j := j * 2 else "
     "writeInteger(i)",
     false},
};

TEST_ROWS(equality_is_tested_first_only_among_just_three_outcomes, COUNT_OF(three_ways))
{
    const char *text = arena_printf(
        test_arena(),
        "program p; var t : array [27] of integer; i, j, k, m, s : integer; x, y : real;\n"
        "label two; begin while i < 27 do begin t[i] := i mod 3; i := i + 1 end; i := 0;\n"
        "while i < 27 do begin k := t[i]; m := t[i div 3]; x := k * k / k; y := m; %s;\n"
        "i := i + 1 end; writeInteger(j + s) end.",
        three_ways[row].statement);
    const char *passes = GENEROUS "copy-prop,dce,simplify-cfg,if-convert";
    assert_same_behaviour(passes, text, "");
    const char *remarks = shell("pclc -w %s --remarks -i p.pcl", passes).err;
    ck_assert_int_eq(occurrences(remarks, "equality comes first"), three_ways[row].is_reordered);
}

/* Unlike PCL, quadruples have empty arrays, places of several types, and an order of booleans. */
static const char *const stored_hazards[] = {
    "5: =, k, 0, 9\n6: check-bounds, k, 0, -\n",
    "4: check-bounds, k, 1, -\n5: =, k, 0, 9\n6: check-bounds, 3, k, -\n",
    "4: :=.char.2, 25185, -, [@g]\n5: =, k, 0, 7\n6: :=, 'x', -, [@g]\n7: :=.char.2, [@g], -, k\n",
    "4: :=, 1.5, -, [@g]\n5: =, k, 0, 9\n6: :=, 7, -, [@g]\n",
    "5: set=, k, 0, p\n6: <, p, true, 9\n7: +, k, 5, k\n",
    "5: set<>, k, 0, p\n6: <=, p, true, 9\n7: +, k, 5, k\n",
    "5: set=, k, 0, p\n6: <=, p, true, 9\n7: +, k, 5, k\n",
};

TEST_ROWS(odd_quadruples_keep_their_meaning, COUNT_OF(stored_hazards))
{
    assert_same_behaviour(
        "--passes=if-convert",
        arena_printf(test_arena(),
                     "; global g: 8 bytes\n"
                     "1: unit, f, -, -\n2: par, k, RET, -\n3: call, -, -, readInteger\n%s"
                     "9: par, k, V, -\n10: call, -, -, writeInteger\n11: endu, f, -, -\n",
                     stored_hazards[row]),
        "0");
}

/* Any bits would do for a number, but `and` and `not` need a boolean to be 0 or 1. */
TEST(no_boolean_is_loaded_from_the_spare_slot)
{
    assert_lacks(
        optimize_with(
            "-O2 --param=if-convert-work=99 --param=if-convert-erratic-work=99 --passes=if-convert",
            "program p; var t : array [9] of boolean; p : boolean; k : integer;"
            "begin k := readInteger(); if k > 0 then p := t[k]; writeBoolean(p) end."),
        "select");
}

/* They need the processor's vectors, and a select of vectors needs a mask. */
static const char *const vector_arms[] = {
    "5: :=.integer.32, v, -, [@g]\n6: jump, -, -, 9\n7: :=.integer.32, w, -, [@g]\n",
    "5: :=.integer.32, v, -, [@g]\n7: jump, -, -, 9\n",
    "5: :=, w, -, v\n7: jump, -, -, 9\n",
};

TEST_ROWS(arms_with_vectors_stay, COUNT_OF(vector_arms))
{
    const char *quads = arena_printf(test_arena(),
                                     "; global g: 32 bytes\n; procedure f(k: integer)\n"
                                     "1: unit, f, -, -\n2: splat, k, -, v\n3: splat, 1, -, w\n"
                                     "4: >, k, 0, 7\n%s9: :=.integer.32, v, -, [@g]\n"
                                     "10: endu, f, -, -\n11: unit, p, -, -\n12: endu, p, -, -\n",
                                     vector_arms[row]);
    assert_lacks(optimize("copy-prop,simplify-cfg,if-convert", quads), "select");
}
