/* --print=ANALYSIS. The expected sets were worked from the definitions, on this graph:
 *
 *     ENTRY -> B1 -> B2 -> B3 -> B4 -> B5,  B2 -> B4,  B4 -> B2
 */
#include "tests/unit/cli.h"

static const char exercise[] = "; pclc-imm 1\n"
                               "; procedure f(a: integer, b: integer)\n"
                               "1: unit, f, -, -\n"
                               "2: +, a, b, x\n" /* B1 */
                               "3: *, a, 2, y\n"
                               "4: :=, 0, -, i\n"
                               "5: <, x, y, 8\n" /* B2 */
                               "6: -, a, 1, a\n" /* B3 */
                               "7: +, a, b, x\n"
                               "8: +, i, 1, i\n" /* B4 */
                               "9: <, i, 10, 5\n"
                               "10: par, x, V, -\n" /* B5 */
                               "11: call, -, -, writeInteger\n"
                               "12: endu, f, -, -\n"
                               "13: unit, main, -, -\n"
                               "14: par, 1, V, -\n"
                               "15: par, 2, V, -\n"
                               "16: call, -, -, f\n"
                               "17: endu, main, -, -\n";

/* On one line, with single blanks. */
static const char *table(const char *options)
{
    write_test_file("f.imm", exercise);
    return shell_output("pclc -fsyntax-only --function=f %s f.imm 2>&1 | tr -s ' \\n' ' '",
                        options);
}

static const struct {
    const char *options, *expected;
} tables[] = {
    {"--print=reaching-defs",
     "B1: 2-4; to B2 GEN {d2:x, d3:y, d4:i} KILL {d7:x, d8:i} IN {} OUT {d2:x, d3:y, d4:i} "
     "B2: 5; to B4 B3 GEN {} KILL {} IN {d2:x, d3:y, d4:i, d6:a, d7:x, d8:i} "
     "OUT {d2:x, d3:y, d4:i, d6:a, d7:x, d8:i} "
     "B3: 6-7; to B4 GEN {d6:a, d7:x} KILL {d2:x} IN {d2:x, d3:y, d4:i, d6:a, d7:x, d8:i} "
     "OUT {d3:y, d4:i, d6:a, d7:x, d8:i} "
     "B4: 8-9; to B2 B5 GEN {d8:i} KILL {d4:i} IN {d2:x, d3:y, d4:i, d6:a, d7:x, d8:i} "
     "OUT {d2:x, d3:y, d6:a, d7:x, d8:i} "
     "B5: 10-12; to EXIT GEN {} KILL {} IN {d2:x, d3:y, d6:a, d7:x, d8:i} "
     "OUT {d2:x, d3:y, d6:a, d7:x, d8:i} "},
    {"--print=available-exprs",
     "B1: 2-4; to B2 GEN {a + b, a * 2} KILL {i + 1} IN {} OUT {a + b, a * 2} "
     "B2: 5; to B4 B3 GEN {} KILL {} IN {a + b} OUT {a + b} "
     "B3: 6-7; to B4 GEN {a + b} KILL {a * 2, a - 1} IN {a + b} OUT {a + b} "
     "B4: 8-9; to B2 B5 GEN {} KILL {i + 1} IN {a + b} OUT {a + b} "
     "B5: 10-12; to EXIT GEN {} KILL {} IN {a + b} OUT {a + b} "},
    {"--print=liveness",
     "ENTRY: 1; to B1 GEN {} KILL {} IN {a, b} OUT {a, b} "
     "B1: 2-4; to B2 GEN {a, b} KILL {x, y, i} IN {a, b} OUT {a, b, x, y, i} "
     "B2: 5; to B4 B3 GEN {x, y} KILL {} IN {a, b, x, y, i} OUT {a, b, x, y, i} "
     "B3: 6-7; to B4 GEN {a, b} KILL {a, x} IN {a, b, y, i} OUT {a, b, x, y, i} "
     "B4: 8-9; to B2 B5 GEN {i} KILL {i} IN {a, b, x, y, i} OUT {a, b, x, y, i} "
     "B5: 10-12; to EXIT GEN {x} KILL {} IN {x} OUT {} "},
    {"--print=liveness --rounds", "Round 1 B5 OUT {} IN {x} B4 OUT {x} IN {x, i} "
                                  "B3 OUT {x, i} IN {a, b, i} B2 OUT {a, b, x, i} "},
    {"--print=liveness --rounds", "Round 3 changes nothing"},
    {"--print=available-exprs --rounds", "B2 IN {a + b, a * 2} OUT {a + b, a * 2} B3"},
    {"--print=blocks", "B3: from B2; to B4 6: -, a, 1, a 7: +, a, b, x B4:"},
    {"--print=blocks", " 4: :=, 0, -, i B2:"},
    {"--print=dominators", "B3 B2 {ENTRY, B1, B2, B3} B4 B2 {ENTRY, B1, B2, B4} B5 B4 "},
    {"--print=loops", "depth 1 blocks {B2, B3, B4} back edges B4->B2 exits B4->B5 "},
    {"--print=frequencies",
     "B2 7 8 B4 50%, B3 50% B3 8 4 B4 100% B4 10 8 B2 88%, B5 12% B5 13 1 EXIT"},
    {"--print=induction", "Loop at B2: the test at 9 stays in it 9 times"},
    {"--print=induction", "begins i starts at 0, step 1 8: +, i, 1, i i starts at 1, step 1 "},
    {"--print=ranges", "8: +, i, 1, i i in [1, 10]"},
    {"--print=cfg", "B4 -> B2 [label=true] [color=blue, penwidth=2]; B4 -> B5 [label=false];"},
    {"--print=def-use", "q2 -> q11 [label=\"x\"]; q7 -> q11 [label=\"x\"]; }"},
    {"--print=call-graph", "\"main\" -> \"f\";"},
    {"--print=live", "--print takes blocks|dominators|"},
};

TEST_ROWS(the_tables_are_those_worked_on_paper, COUNT_OF(tables))
{
    const char *printed = table(tables[row].options);
    assert_contains(printed, tables[row].expected);
    assert_lacks(printed, "of main");
}

TEST(a_definition_kills_an_earlier_one_of_its_own_block)
{
    write_test_file("p.pcl", "program p; var a : integer; begin a := 3; a := 4 end.");
    assert_contains(shell_output("pclc -i --print=reaching-defs p.pcl 2>&1 | tr -s ' \\n' ' '"),
                    "GEN {d3:a} KILL {d2:a, d3:a} IN {} OUT {d3:a}");
}

TEST(modref_and_symbols_use_the_names_of_the_source)
{
    write_test_file("p.pcl", "program p; var g, h, k : integer;\n"
                             "procedure set(var x : integer); begin x := g end;\n"
                             "begin g := 1; k := 2; set(h); writeInteger(h + k) end.");
    const char *printed =
        shell_output("pclc -fsyntax-only --print=modref,symbols p.pcl 2>&1 | tr -s ' \\n' ' '");
    assert_contains(printed, "set MOD {h} REF {g}");
    assert_contains(printed, "2 x var parameter integer");
    assert_contains(printed, "1 g variable integer, used by a nested subprogram");
    assert_contains(printed, "2 set procedure (var integer)");
}

static const struct {
    const char *statement, *rows;
} dependences[] = {
    {"t[i][j] := t[i - 1][j + 1]", "flow: direction (<, >), distance (1, -1)\n"},
    {"t[i][j] := t[i][j + 2]", "anti: direction (=, <), distance (0, 2)\n"},
    {"t[i][j] := t[i][j] + 1", "anti: direction (=, =), distance (0, 0)\n"},
    {"t[i][0] := j", "output: direction (=, <)\n"},
    {"t[i][j] := t[j][i]", "none: by Banerjee's test\n"},
    {"t[i][2 * j] := t[i][2 * j + 1]", "none: by the GCD test\n"},
};

TEST_ROWS(dependences_have_their_kinds_and_vectors, COUNT_OF(dependences))
{
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var t : array [9] of array [9] of integer;\n"
                                          "i, j, n : integer; begin n := readInteger(); i := 1;\n"
                                          "while i < n do begin j := 0; while j < i do\n"
                                          "begin %s; j := j + 1 end; i := i + 1 end end.",
                                          dependences[row].statement));
    ck_assert_str_eq(shell_output("pclc -fsyntax-only --print=dependences p.pcl 2>&1 | "
                                  "sed -n 's/^  \\([a-z][a-z]*\\) [^:]*/\\1/p'"),
                     dependences[row].rows);
}

static const char *const levels[] = {"-O0", "-O1", "-O2", "-O3"};

TEST_ROWS(the_blocks_hold_exactly_the_lines_of_the_listing, COUNT_OF(levels))
{
    shell_output(
        "for p in \"$ROOT\"/examples/calculator.pcl \"$ROOT\"/examples/bench/[dq]*.pcl; do "
        "pclc %s -i \"$p\" | grep '^[0-9]' >listed && "
        "pclc %s -f --print=blocks \"$p\" 2>&1 >/dev/null | sed -n 's/^ *\\([0-9]\\)/\\1/p' "
        "| cmp - listed && pclc %s -fsyntax-only \"$p\" 2>/dev/null --rounds --print="
        "dominators,loops,frequencies,induction,dependences,ranges,modref,symbols,reaching-defs,"
        "available-"
        "exprs,"
        "liveness,cfg,call-graph,def-use || exit; done",
        levels[row], levels[row], levels[row]);
}
