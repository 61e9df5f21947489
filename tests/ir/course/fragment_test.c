/* Bare fragments: reading them, their tables, and what passes make of them. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

static Outcome with_fragment(const char *options, const char *text)
{
    write_test_file("my exercise.imm", text);
    return shell("pclc %s 'my exercise.imm'", options);
}

#define PLAIN "7: <=, i, n, 9\n8: :=, -1, -, [p]\n9: jump, -, -, 10\n"

static const char *const spellings[] = {
    PLAIN,
    "(7) <=, i, n, (9)\n(8) :=, -1, -, [p]\n(9): jump, -, -, (10)",
    "7. (<=, i, n, 9)\n8) (:=, -1, _, [p])\n09 JUMP, , , 10\n",
    "7:<=,i,n,9\n8:=,-1,-,[p]\n9:jump,-,-,10\n",
    "\xef\xbb\xbf; \xce\xb1\r\n\r\n 7 :\t<= , i , n , 9 # a\r\n:=, -1, -, [p] // b\r\njump, -, -, "
    "10\r\n",
    "7: <=,\xc2\xa0i, n, 9\n8: :=, \xe2\x88\x92"
    "1, \xe2\x80\x93, [p]\n9: jump, -, -, 10\n10:\n",
};

TEST_ROWS(a_fragment_reads_the_same_however_it_is_typed, COUNT_OF(spellings))
{
    ck_assert_str_eq(with_fragment("-i", spellings[row]).out, PLAIN);
}

static const struct {
    const char *text, *message;
} flawed[] = {
    {"1: +, a, b\n", ":1:4: error: expected a quadruple: four fields"},
    {"1: :=, a, -, b\r2: :=, b, -, c\r", "the lines end in CR alone"},
    {"1: pow, a, b, c\n", "unknown operator 'pow'"},
    {"1: :=, a, -, b\n1: :=, a, -, c\n", ":2:1: error: an earlier quadruple has the label 1"},
    {"1: jump, -, -, 2\n3: :=, a, -, b\n", "there is no quadruple 2"},
    {"1: jump, -, -, out\n", "there is no quadruple out"},
    {"1: +, $1, 1, x\n", "the temporary $1 is never set"},
    {"1: +, a, 1, 2\n", "expected a name"},
    {"1: *, a, -, b\n", "an operand is missing"},
    {"1: array, a, i, $1\n2: *, i, 0.5, x\n", "'0.5' is a real, but this place needs an integer"},
    {"1: array, a, i, $1\n2: :=, a, -, b\n", "whole array"},
    {"1: :=, [[p]], -, x\n", "expected a name"},
    {"1: par, x, V, -\n", "must be followed by its 'call'"},
    {"1: par, x, V, -\n2: call, -, -, f\n3: jump, -, -, 2\n", "must be followed by its 'call'"},
    {"1: par, x, W, -\n2: call, -, -, f\n", "expected V, R or RET"},
    {"1: select, a, b, c\n", "'with' must come"},
    {"1: unit, p, -, -\n2: endu, p, -, -\n", "a fragment without that line has no 'unit'"},
};

TEST_ROWS(a_flaw_is_named, COUNT_OF(flawed))
{
    Outcome run = with_fragment("-i", flawed[row].text);
    ck_assert_int_eq(run.status, STATUS_REJECTED);
    assert_contains(run.err, flawed[row].message);
}

TEST_ROWS(a_fragment_cannot_run, 5)
{
    static const char *const calls[] = {"", "-f", "--emit=llvm", "run", "run --interpret"};
    Outcome run = with_fragment(calls[row], PLAIN);
    ck_assert_int_eq(run.status, STATUS_REJECTED);
    assert_contains(run.err, "this is a fragment");
}

TEST(quadruples_that_are_taken_for_pcl_get_a_hint)
{
    assert_contains(with_fragment("-i <", PLAIN).err, "add the option '-x imm'");
}

#define COUNTING \
    "10: :=, 0, -, s\n20: >, i, n, 99\n30: /, i, 2, $7\n40: +, s, $7, s\n50: jump, -, -, 20\n"

static const struct {
    const char *option, *part;
} tables[] = {
    {"--print=blocks", "B2: from B1 B3; to EXIT B3\n    20: >, i, n, 99\n"},
    {"--print=dominators", "EXIT    B2      {ENTRY, B1, B2, EXIT}"},
    {"--print=loops", "back edges  B3->B2\n  exits       B2->EXIT"},
    {"--print=reaching-defs", "B3: 30-50; to B2\n        GEN   {d30:$7, d40:s}"},
    {"--print=available-exprs", "GEN   {i / 2}"},
    {"--print=liveness", "EXIT: to nowhere\n        GEN   {s, i, n}"},
};

TEST_ROWS(tables_use_its_own_labels_and_names, COUNT_OF(tables))
{
    Outcome run = with_fragment(tables[row].option, COUNTING);
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.err, tables[row].part);
}

static const struct {
    const char *passes, *before, *after;
} optimised[] = {
    {"cse,copy-prop,dce", "5: +, a, b, $4\n6: +, a, b, $9\n7: *, $4, $9, $2\n8: :=, $2, -, x\n",
     "5: +, a, b, $4\n6: *, $4, $4, x\n"},
    {"gcse,copy-prop", "1: *, a, b, $1\n2: >, $1, m, 5\n3: *, a, b, $2\n4: :=, $2, -, m\n",
     "1: *, a, b, $1\n2: >, $1, m, 4\n3: :=, $1, -, m\n"},
    /* Named variables are unknown at the start and live at the end. */
    {"const-prop,dce", "1: +, x, 1, x\n2: +, x, 1, $1\n", "1: +, x, 1, x\n"},
    {"copy-prop", "1: :=, a, -, t\n2: :=, b, -, a\n3: :=, t, -, b\n",
     "1: :=, a, -, t\n2: :=, b, -, a\n3: :=, t, -, b\n"},
    {"copy-prop", "1: :=, a, -, $1\n2: :=, b, -, a\n3: :=, $1, -, b\n",
     "1: :=, a, -, $2\n2: :=, b, -, a\n3: :=, $2, -, b\n"},
    {"const-prop", "1: /, 7, 2, n\n2: /, 7, 2.0, x\n", "1: :=, 3, -, n\n2: :=, 3.5, -, x\n"},
    /* Different ways out stay different. */
    {"simplify-cfg", "7: <, a, b, 9\n8: jump, -, -, 41\n9: <, b, c, 3\n",
     "7: >=, a, b, 41\n8: <, b, c, 3\n"},
    {"dce", "1: +, a, 1, $1\n2: <, a, b, 4\n3: :=, 1, -, [p]\n",
     "1: <, a, b, 3\n2: :=, 1, -, [p]\n"},
    /* Memory outlives the fragment. Arrays are apart, but a pointer or a callee reaches them. */
    {"store-elim", "1: array, a, i, $1\n2: :=, 1, -, [$1]\n", NULL},
    {"load-elim,copy-prop",
     "1: array, a, i, $1\n2: :=, 1, -, [$1]\n3: array, b, j, $2\n4: :=, 2, -, [$2]\n5: :=, [$1], "
     "-, x\n",
     "1: array, a, i, $1\n2: :=, 1, -, [$1]\n3: array, b, j, $2\n4: :=, 2, -, [$2]\n5: :=, 1, -, "
     "x\n"},
    {"load-elim,copy-prop",
     "1: array, a, i, $1\n2: :=, 1, -, [$1]\n3: :=, 2, -, [p]\n4: :=, [$1], -, x\n", NULL},
    {"load-elim,store-elim,copy-prop",
     "1: array, a, i, $1\n2: :=, 1, -, [$1]\n3: call, -, -, f\n4: +, [$1], 1, [$1]\n", NULL},
    {"load-elim,const-prop,copy-prop,inline,ipa-prop",
     "1: :=, 1, -, n\n2: par, n, R, -\n3: call, -, -, read\n4: +, n, 1, x\n", NULL},
    {"load-elim,copy-prop",
     "1: array, m, 1, $1\n2: array, [$1], 0, $2\n3: :=, 5, -, [$2]\n4: array, m, 0, $3\n"
     "5: array, [$3], 1, $4\n6: :=, [$4], -, x\n",
     NULL},
    {"dce", "1: +, p, 8, p\n2: :=, [@a], -, [p]\n3: array, a, i, q\n", NULL},
};

/* Where `after` is NULL, nothing may change. */
TEST_ROWS(passes_answer_in_its_own_names, COUNT_OF(optimised))
{
    const char *options =
        arena_printf(test_arena(), "--verify=ir --passes=%s", optimised[row].passes);
    ck_assert_str_eq(with_fragment(options, optimised[row].before).out,
                     optimised[row].after ? optimised[row].after : optimised[row].before);
}
