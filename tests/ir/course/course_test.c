/* Whole programs in the course's notation. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

#define COURSE "pclc -w --notation=course "

static const char *in_course(const char *options, const char *declarations, const char *block)
{
    write_test_file("p.pcl",
                    arena_printf(test_arena(), "program p; %s begin %s end.", declarations, block));
    return shell_output(COURSE "-i %s p.pcl", options);
}

#define SCALARS "var i, j : integer; b : boolean; x : real;"
#define NESTED(body)                                                                 \
    "procedure outer(var n : integer; var v : array of integer); var own : integer;" \
    "procedure inner(); begin " body " end; begin inner() end;"

static const struct {
    const char *declarations, *block, *lines;
} translations[] = {
    {SCALARS, "i := -j div 2 mod i",
     "1: unit, p, -, -\n2: -, j, -, $1\n3: /, $1, 2, $2\n4: %, $2, i, $3\n5: :=, $3, -, i\n"
     "6: endu, p, -, -\n"},
    {SCALARS, "if (i < j) or b then i := 1",
     "2: <, i, j, 6\n3: jump, -, -, 4\n4: ifb, b, -, 6\n5: jump, -, -, 7\n6: :=, 1, -, i\n"},
    {SCALARS, "b := i < j",
     "2: <, i, j, 4\n3: jump, -, -, 6\n4: :=, true, -, $1\n5: jump, -, -, 7\n"
     "6: :=, false, -, $1\n7: :=, $1, -, b\n"},
    {SCALARS, "x := sqrt(x)", "2: par, x, V, -\n3: par, $1, RET, -\n4: call, -, -, sqrt\n"},
    {"var m : array [2] of array [3] of char;", "m[1][2] := m[0][0]",
     "2: array, m, 1, $1\n3: array, [$1], 2, $2\n4: array, m, 0, $3\n5: array, [$3], 0, $4\n"
     "6: :=, [$4], -, [$2]\n"},
    {"var q : ^^integer;", "q^^ := 1", "2: :=, [q], -, $1\n3: :=, 1, -, [$1]\n"},
    {"var q, r : ^array of char;", "q := r; writeString(q^); writeString(\"a, b\")",
     "2: :=, r, -, q\n3: par, [q], R, -\n4: call, -, -, writeString\n5: par, \"a, b\", R, -\n"},
    {NESTED("own := v[n] + own; n := 0"), "",
     "1: unit, inner, -, -\n2: array, v, n, $1\n3: +, [$1], own, $2\n4: :=, $2, -, own\n"
     "5: :=, 0, -, n\n6: endu, inner, -, -\n7: unit, outer, -, -\n8: call, -, -, inner\n"},
    {"var i : integer; a : array [4] of integer;" NESTED(""), "outer(i, a)",
     "7: par, i, R, -\n8: par, a, R, -\n9: call, -, -, outer\n"},
    {"procedure f(var link : integer); begin f(link) end;", "", "2: par, link, R, -\n"},
    /* The call changes g, so its old value needs a temporary. */
    {"var g : integer; function f() : integer; begin g := g + 1; result := 2 end;", "g := g + f()",
     "4: :=, 2, -, $$\n5: endu, f, -, -\n6: unit, p, -, -\n7: :=, g, -, $2\n8: par, $3, RET, -\n"
     "9: call, -, -, f\n10: +, $2, $3, $4\n"},
};

TEST_ROWS(the_lines_are_those_that_the_course_teaches, COUNT_OF(translations))
{
    assert_contains(
        in_course("-fno-checks", translations[row].declarations, translations[row].block),
        translations[row].lines);
}

TEST(a_check_keeps_our_form_and_names_its_length)
{
    assert_contains(in_course("", NESTED("v[n] := 1"), ""),
                    "2: check-bounds, n, v.length, -\n3: array, v, n, $1\n");
}

TEST(lengths_that_are_only_handed_on_stay_hidden_in_optimised_code)
{
    const char *swapping = "procedure f(n : integer; var s, t : array of char); begin"
                           " if n > 0 then begin writeString(s); f(n - 1, t, s) end end;";
    const char *lines = in_course("--passes=copy-prop,tail-recursion,copy-prop", swapping, "");
    assert_lacks(lines, "call, -, -, f");
    assert_lacks(lines, "length");
}

TEST(the_first_element_is_not_shown_as_its_array)
{
    assert_contains(
        in_course("--passes=algebra,copy-prop", "var a : array [2] of integer;", "a[0] := 5"),
        ":=, 5, -, [@a]\n");
}

#define LOOP \
    "while i < 9 do begin if a[i] > 0 then j := j + a[i] div 2; i := i + 1 end; writeInteger(j)"
#define LOOP_VARIABLES SCALARS "a : array [9] of integer;"

TEST(tables_have_the_blocks_and_names_of_those_lines)
{
    in_course("", LOOP_VARIABLES, LOOP);
    const char *tables =
        shell(COURSE "-fno-checks -fsyntax-only --print=blocks,reaching-defs p.pcl").err;
    assert_contains(tables, "B2: from B1; to B7\n     3: jump, -, -, 14\n");
    assert_contains(tables, "     4: array, a, i, $1\n     5: >, [$1], 0, 7\n");
    assert_contains(tables, "GEN   {d7:$2, d8:$3, d9:$4, d10:j}");
}

TEST(the_executable_is_the_same_and_the_file_beside_it_follows_the_option)
{
    const char *printed = in_course("-O2", LOOP_VARIABLES, LOOP);
    shell_output("pclc -w -O2 p.pcl && mv p.asm plain.asm && " COURSE
                 "-O2 p.pcl && cmp p.asm plain.asm");
    ck_assert_str_eq(shell_output("cat p.imm"), printed);
}

TEST(dumps_explanations_and_pages_follow_the_option)
{
    in_course("", LOOP_VARIABLES, LOOP);
    assert_contains(shell(COURSE "--passes=rename --print-after=rename -i p.pcl").err, "    /, [$");
    assert_contains(shell_output("pclc explain --notation=course licm"),
                    "call, -, -, writeInteger");
    assert_contains(shell_output("pclc explore -w --notation=course p.pcl -o -"), "/, [$");
}

TEST_ROWS(the_blocks_of_every_example_hold_exactly_its_lines, 2)
{
    const char *level = row ? "-O3" : "-O0";
    shell_output("for p in \"$ROOT\"/examples/*.pcl; do " COURSE "%s -i \"$p\" > listed &&" COURSE
                 "%s -fsyntax-only --print=liveness,induction,def-use,blocks \"$p\" 2> tables &&"
                 "sed -n '/^Basic blocks/,$s/^  *//p' tables | cmp - listed || exit 1; done",
                 level, level);
}
