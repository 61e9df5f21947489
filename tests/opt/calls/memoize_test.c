/* The pass `memoize`. */
#include "tests/opt/behaviour.h"

/* Calls f twice for the n that it reads, with other memory, `k` and counter the second time. */
static const char *with_body(const char *body)
{
    return arena_printf(test_arena(),
                        "program t; var g, h, m : integer; a : array [9] of integer;"
                        "function peek() : integer; begin result := g end;"
                        "function poke() : integer; begin h := h * 2 + 1 end;"
                        "function f(n, k : integer; var c : integer) : integer; %s;"
                        "begin m := readInteger(); a[3] := 1; g := 1; writeInteger(f(m, 2, h));"
                        "a[2] := 5; writeInteger(f(m, 1, g)); writeInteger(g); writeInteger(h) "
                        "end.",
                        body);
}

#define UNLESS_SMALL(statement) "begin if n < 2 then result := n else begin " statement " end end"
#define BOTH_CALLS "result := f(n - 1, k, c) + f(n - 2, k, c)"

/* Every call is entered: in a table of two entries, in a large one, and in one that is given up. */
static void assert_same_with_any_table(const char *text, const char *input)
{
    assert_same_behaviour("-O2 --param=memoize-lookup-cost=0 --param=memoize-table-bits=1", text,
                          input);
    assert_same_behaviour("--passes=copy-prop,memoize --param=memoize-lookup-cost=0", text, input);
    assert_same_behaviour("-O3 --param=memoize-lookup-cost=3 --param=memoize-credit=20", text,
                          input);
}

static const char *const with_table[] = {
    UNLESS_SMALL(BOTH_CALLS),
    UNLESS_SMALL("result := f(n - 1, k, c) + f(n - 1, k, c) * k + a[n]"),
    UNLESS_SMALL("result := f(n - 1, k, c) + f(n div 2, 3 - k, c) + k + peek()"),
    UNLESS_SMALL("result := f(n - 1, k, c) * 3 + f(n - 1, k + 2, c) + k"),
    UNLESS_SMALL("while k < n do begin result := result + f(k, 0, c) + 1; k := k + 1 end"),
    /* The check of a[k] fails deep in the tree, unless the division fails first. */
    UNLESS_SMALL("result := f(n - 1, k + 1, c) + 9 div (k - 7) + f(n - 2, k + 3, c) + a[k]"),
    "var t : array [9] of integer;" UNLESS_SMALL("t[k] := n; " BOTH_CALLS " + t[1]"),
    UNLESS_SMALL("g := g + k; " BOTH_CALLS "; m := m - 1"),
    UNLESS_SMALL(BOTH_CALLS "; c := n + c"),
};

TEST_ROWS(results_counts_and_errors_stay, COUNT_OF(with_table))
{
    const char *text = with_body(with_table[row]);
    assert_contains(remarks_of("copy-prop,memoize", text), "keeps its results in a table");
    assert_same_with_any_table(text, "4");
    assert_same_with_any_table(text, "8");
}

static const char *const without_table[] = {
    UNLESS_SMALL("if k > 1 then result := f(n - 1, k, c) else result := f(n - 2, k, c)"),
    UNLESS_SMALL("writeInteger(n); " BOTH_CALLS),
    UNLESS_SMALL(BOTH_CALLS " + poke()"),
    UNLESS_SMALL("g := g + 1; " BOTH_CALLS " + g"),
    UNLESS_SMALL("g := g + 1; " BOTH_CALLS " + c"),
    UNLESS_SMALL("g := g + 1; " BOTH_CALLS " + peek()"),
    UNLESS_SMALL("g := g + 1; c := c + 1; " BOTH_CALLS),
    UNLESS_SMALL("g := g + g; " BOTH_CALLS),
    UNLESS_SMALL("g := g * 3; " BOTH_CALLS),
    UNLESS_SMALL("k := g; g := k + 1; result := k + f(n - 1, 0, c) + f(n - 2, 0, c)"),
    UNLESS_SMALL("k := g; result := k * 2; g := k + 1; k := f(n - 1, 0, c) + f(n - 2, 0, c)"),
    UNLESS_SMALL("k := g + 1; g := n; result := k + f(n - 1, 0, c) + f(n - 2, 0, c)"),
    UNLESS_SMALL("g := g + 1; h := h + 1; m := m - 1; " BOTH_CALLS),
    UNLESS_SMALL("a[3] := a[3] + 1; " BOTH_CALLS),
    UNLESS_SMALL("g := n - g; " BOTH_CALLS),
    UNLESS_SMALL("g := h + 1; " BOTH_CALLS),
    UNLESS_SMALL("g := g + f(n - 1, k, c); result := f(n - 2, k, c)"),
    UNLESS_SMALL("result := g + 1; g := result; k := f(n - 1, k, c) + f(n - 2, k, c)"),
    UNLESS_SMALL("a[n] := a[n] + 1; " BOTH_CALLS),
    UNLESS_SMALL("result := f(n - 1, k, a[3]) + f(n - 1, k, c) + c"),
};

TEST_ROWS(a_chain_or_a_recursion_with_other_effects_has_no_table, COUNT_OF(without_table))
{
    const char *text = with_body(without_table[row]);
    assert_lacks(remarks_of("copy-prop,memoize", text), "keeps its results in a table");
    assert_lacks(remarks_of("copy-prop,cse,copy-prop,bce,memoize", text), "keeps its results");
    assert_same_with_any_table(text, "8");
}

static const char *const programs[] = {
    /* Keys and results of other types, and a counter in an outer frame. */
    "program t; procedure p(); var count : integer;"
    "function f(c : char; b : boolean) : real; begin count := count + 1; result := 0.5;"
    "if c <> 'a' then result := f(chr(ord(c) - 1), b) + f(chr(ord(c) - 1), not b);"
    "if b then result := result * 3 end;"
    "begin writeReal(f('g', true)); writeInteger(count) end; begin p() end.",
    /* The two zeros are equal, but no equal keys. */
    "program t; function f(n : integer; x : real) : boolean; begin if n = 0 then "
    "result := 1 / x > 0 else result := f(n - 1, x) = f(n - 1, -x) end;"
    "begin writeBoolean(f(1, 0.0)) end.",
    /* Nor are they in a function with a loop. */
    "program t; var i, j : integer; x : real; function f(n : integer; x : real) : real; begin "
    "while n >= 0 do begin result := 1 / x; n := n - 1 end end; begin while i < 2 do begin "
    "j := 0; while j < 2 do begin writeReal(f(j mod 10, x)); j := j + 1 end; x := -x; "
    "i := i + 1 end end.",
    /* A sum of reals is no counter, since it rounds. */
    "program t; var x : real; procedure f(n : integer); begin x := x + 0.1; if n > 0 then begin "
    "f(n - 1); f(n - 1) end end; begin f(5); writeReal(x * 1.0e17) end.",
    /* One variable of an outer frame is not another. */
    "program t; procedure p(); var a, b : integer; procedure f(n : integer); begin a := b + n; "
    "if n > 0 then begin f(n - 1); f(n - 1) end end; begin b := 5; f(3); writeInteger(a); a := 0; "
    "b := 1; f(2); writeInteger(a) end; begin p() end.",
    /* Each call makes an object of its own. */
    "program t; function f(n : integer) : ^integer; begin new result; if n > 0 then "
    "if f(n - 1) = f(n - 1) then result := nil end; begin writeBoolean(f(2) = nil) end.",
    /* g calls f with another k in the midst of f's recursion. */
    "program t; forward function g(n, k : integer) : integer;"
    "function f(n, k : integer) : integer; begin if n < 1 then result := k "
    "else result := g(n - 1, k) + f(n - 1, k) + f(n - 2, k) end;"
    "function g(n, k : integer) : integer; begin result := f(n, k + 1) end;"
    "begin writeInteger(f(5, 1)) end.",
    /* The counter is dead, and never touched. */
    "program t; var p : ^integer; procedure f(n : integer; var c : integer); begin "
    "if n = 9 then c := c + 1; if n > 0 then begin f(n - 1, c); f(n - 1, c) end end;"
    "procedure g(var c : integer); begin dispose p; f(3, c) end; begin new p; g(p^) end.",
    /* One function with a table calls another. */
    "program t; function f(n : integer) : integer; begin result := 1;"
    "if n > 1 then result := f(n - 1) + f(n - 2) end; function g(n : integer) : integer; begin "
    "if n > 1 then result := g(n - 1) + f(n) + g(n - 2) end; begin writeInteger(g(9)) end.",
};

TEST_ROWS(other_programs_behave_as_before, COUNT_OF(programs))
{
    assert_same_with_any_table(programs[row], "");
}

/* More keys than an entry has room for: in a recursion, and in a function with a loop. */
static const char *const seven_keys[] = {
    "program t; function f(a, b, c, d, e, g, n : integer) : integer; begin result := a; if n > 0 "
    "then result := f(b, c, d, e, g, a, n - 1) + f(b, c, d, e, g, 1, n - 1) end;"
    "begin writeInteger(f(1, 2, 3, 4, 5, 6, 7)) end.",
    "program t; var j : integer; function f(a, b, c, d, e, g, n : integer) : integer; begin while "
    "n > 0 do begin result := result + a; n := n - 1 end end; begin while j < 5 do begin "
    "writeInteger(f(99, 99, 99, 99, 99, 99, j mod 10)); j := j + 1 end end.",
};

TEST_ROWS(a_function_with_too_many_keys_has_no_table, COUNT_OF(seven_keys))
{
    assert_lacks(remarks_of("copy-prop,memoize", seven_keys[row]), "keeps its results");
    assert_lacks(remarks_of("copy-prop,memoize", seven_keys[row]), "keeps a table");
}

/* Each is the start of f's body, and a statement in two loops that calls it. */
static const struct {
    const char *start, *statement;
    bool has_table;
} in_loops[] = {
    {"", "s := s + f(s mod 10, i) + f(j mod 4, 100)", true},
    {"", "s := s + f(j, 20) + f(i - j, 20)", true},
    {"result := 7 div (n - 3);", "writeInteger(f(j, 20))", true},
    {"result := 1;", "s := s + f(j mod 10, i)", true},
    {"", "s := s + f(i, 20)", false},
    {"result := g;", "g := i; s := s + f(j, 20)", false},
    {"g := g + n;", "s := s + f(j, 20) + g", false},
    {"", "s := s + f(j mod 10, 3)", false},
    {"", "s := s + f(j, i + j)", false},
};

TEST_ROWS(a_function_with_a_loop_has_a_table_if_its_arguments_alone_count, COUNT_OF(in_loops))
{
    const char *text = arena_printf(
        test_arena(),
        "program t; var g, i, j, s : integer; function f(n, k : integer) : integer; begin %s "
        "while n > 0 do begin result := result + n * k; n := n - 1 end end; begin while i < 5 do "
        "begin j := 0; while j < 5 do begin %s; j := j + 1 end; i := i + 1 end; writeInteger(s) "
        "end.",
        in_loops[row].start, in_loops[row].statement);
    ck_assert_int_eq(occurrences(remarks_of("copy-prop,memoize", text), "keeps a table") > 0,
                     in_loops[row].has_table);
    assert_same_with_any_table(text, "");
}

/* The plain recursion would make 10^19 calls. */
TEST(a_tree_recursion_collapses)
{
    write_test_file("p.pcl", with_body(with_table[0]));
    assert_contains(shell_output("echo 90 | pclc run -w --interpret -O2 p.pcl"),
                    "2880067194370816120");
}

/* From n = 4, only the last leaf has n < 3. It comes after a call that is skipped. */
TEST(a_recursion_that_never_ends_still_does_not)
{
    write_test_file("p.pcl", "program t; function f(n, k : integer) : integer; begin "
                             "if k = 0 then begin while n < 3 do begin end; result := 1 end "
                             "else result := f(n, k - 1) + f(n - 1, k - 1) end;"
                             "begin writeInteger(f(readInteger(), 2)) end.");
    assert_contains(shell_output("pclc -w -O2 --param=memoize-lookup-cost=0 p.pcl -o p && "
                                 "echo 5 | ./p"),
                    "4");
    ck_assert_int_eq(shell("echo 4 | timeout 0.2 ./p").status, 124);
}
