/* merge-branches: where it fires, and that its short cut loses no error and touches no stray
 * memory. */
#include "tests/opt/behaviour.h"

/* f[i] is true for every third i, and so is g^[i] if `use` is 1. If that is 0, g is nil;
 * and if 3, f is all false and g is nil. The loop runs while i < n. */
static const char *program_around(const char *condition)
{
    return arena_printf(
        test_arena(),
        "program p; var f, few : array [30] of boolean; a : array [30] of integer;\n"
        "  m : array [4] of array [30] of integer; g : ^array of boolean; use, n, d, s : integer;\n"
        "  q : ^array [30] of integer;\n"
        "function noisy() : integer; begin writeChar('!'); result := 1 end;\n"
        "procedure run(); var i : integer; begin\n"
        "  while i < n do begin if %s then writeInteger(i); i := i + 1 end end;\n"
        "begin use := readInteger(); n := readInteger(); d := readInteger();\n"
        "  if use mod 3 <> 0 then begin new [10 + use] g; new q end;\n"
        "  while s < 30 do begin f[s] := (s mod 3 = 0) and (use < 3); a[s] := s mod 2; few[s] := s "
        "< 4;\n"
        "    m[s mod 4][s] := s; if (use = 1) and (s < 11) then g^[s] := f[s]; s := s + 1 end;\n"
        "  run() end.\n",
        condition);
}

#define OPTIONS "-O2 -fno-inline -fno-if-convert"
#define MERGED "tests together"

static const char *remarks(void)
{
    return shell("pclc -w " OPTIONS " --remarks -i p.pcl").err;
}

static const Hazard merged[] = {
    {"f[i] and not few[i] and (a[i] = 0)", "1 30 0"},
    {"not (f[i] or few[i])", "1 30 0"},
    {"(a[i] = 0) and (m[1][i] = 0)", "1 30 0"},
    {"f[i] and (a[i] = d)", "1 30 1"},
    /* An index that is out of range is an error only where the first test passes. */
    {"few[i] and (a[i + d] = 0)", "1 30 20"},
    {"few[i] and (a[d - i] = 0)", "1 30 3"},
    {"f[i] and (a[i + d] = 0)", "1 30 2"},
    {"few[i] and (m[i + d][3] = 0)", "1 30 0"},
    {"few[i] and g^[i]", "1 30 0"},
    {"f[i] and g^[i]", "1 30 0"},
    /* So is nil. */
    {"f[i] and g^[i]", "3 30 0"},
    {"f[i] and g^[i]", "0 30 0"},
    /* A check counts even if nothing is loaded behind it. */
    {"f[i] and (a[i + d] * 0 + a[i] = 0)", "1 30 29"},
    {"f[i] and (q^[0] * 0 + a[i] = 1)", "0 2 0"},
};

TEST_ROWS(merged_tests_behave_as_they_did, COUNT_OF(merged))
{
    assert_same_behaviour(OPTIONS, program_around(merged[row].code), merged[row].input);
    assert_contains(remarks(), MERGED);
}

/* These programs make no error, so they may go without checks. Their loads still need guards. */
static const Hazard unchecked[] = {
    {"few[i] and g^[i]", "1 30 0"},
    {"few[i] and (m[i][3] = 0)", "1 30 0"},
    {"f[i] and (q^[i] = 0)", "3 30 0"},
};

TEST_ROWS(a_load_is_guarded_where_it_has_no_check, COUNT_OF(unchecked))
{
    assert_same_behaviour(OPTIONS " -fno-checks", program_around(unchecked[row].code),
                          unchecked[row].input);
}

static const Hazard kept[] = {
    {"f[i] and (a[i] + noisy() = 1)", "1 30 0"},
    {"few[i] and (a[i] div (i - 9) = 1)", "1 30 0"},
    /* These would be right, but no faster. */
    {"(a[i] > 0) and f[a[i]]", "1 30 0"},
    {"f[i] and (a[i] < d)", "1 30 1"},
    {"(a[i] <> d) and f[i]", "1 30 1"},
};

TEST_ROWS(other_tests_stay_apart, COUNT_OF(kept))
{
    assert_same_behaviour(OPTIONS, program_around(kept[row].code), kept[row].input);
    assert_lacks(remarks(), MERGED);
}

TEST(an_array_that_may_be_disposed_of_is_not_read_early)
{
    assert_same_behaviour(
        OPTIONS,
        "program p; var f : array [30] of boolean; g, h : ^array of boolean; "
        "i, n : integer;\n"
        "begin n := readInteger(); new [n] g; h := g; f[n] := true;\n"
        "  if n > 5 then dispose [] g;\n"
        "  while i < n do begin if f[i] and h^[i] then writeInteger(i); i := i + 1 end end.",
        "20");
}

/* Outside a loop, the pointer is loaded between the tests. That load is safe as it is. */
TEST(a_pointer_that_may_be_nil_is_loaded_without_a_guard)
{
    assert_same_behaviour(
        OPTIONS,
        "program p; var f : array [30] of boolean; g : ^array of boolean; n : integer;\n"
        "procedure try(i : integer); begin if f[i] and g^[i] then writeInteger(i) end;\n"
        "begin n := readInteger(); f[n] := true; try(n + 1);\n"
        "  new [9] g; g^[n] := true; try(n); g := nil; try(n) end.",
        "4");
    assert_contains(remarks(), MERGED);
}

TEST(tests_that_leave_different_values_stay_apart)
{
    assert_same_behaviour(
        OPTIONS,
        "program p; var f, g : array [30] of boolean; i, k, n : integer;\n"
        "begin n := readInteger(); f[n] := true; g[n + 1] := true;\n"
        "  while i < 9 do begin k := 1;\n"
        "    if f[i] then begin k := 2; if g[i] then begin k := 3; writeChar('!') end end;\n"
        "    writeInteger(k); i := i + 1 end end.",
        "4");
}
