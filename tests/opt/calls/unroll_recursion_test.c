/* The pass `unroll-recursion`. */
#include "tests/opt/behaviour.h"

/* A program that prints f(n, 2) for the n that it reads. */
static const char *with_body(const char *body)
{
    return arena_printf(test_arena(),
                        "program t; var g : integer; a : array [9] of integer;"
                        "function f(n, k : integer) : integer; %s;"
                        "begin a[3] := 1; writeInteger(f(readInteger(), 2)) end.",
                        body);
}

#define UNLESS_SMALL(statement) "begin if n < 2 then result := n else begin " statement " end end"

static const char *const shared[] = {
    UNLESS_SMALL("result := f(n - 1, k) + f(n - 2, k)"),
    UNLESS_SMALL("result := f(n - 2, k) - 3 * f(n - 1, k) + f(n - 3, k)"),
    UNLESS_SMALL("result := f(n - 1, k) + f(n - 1, k) * k"),
    "begin if (k = 0) or (k = n) then result := 1 else result := f(n - 1, k - 1) + f(n - 1, k) end",
    /* Whether the first of two equal calls is made depends on data. */
    UNLESS_SMALL("if a[n] = 0 then result := f(n - 1, k); result := result + f(n - 2, k)"),
    /* The check of a[k] fails deep in the tree, unless the division fails first. */
    UNLESS_SMALL("result := f(n - 1, k + 1) + f(n - 2, k + 3) + a[k]"),
    UNLESS_SMALL("result := f(n - 1, k + 1) + 9 div (k - 7) + f(n - 2, k + 3) + a[k]"),
    UNLESS_SMALL("result := f(n - 1, k); while result < n do result := result + f(n - 2, k) + 1"),
};

TEST_ROWS(equal_calls_are_shared_and_results_and_errors_stay, COUNT_OF(shared))
{
    const char *text = with_body(shared[row]);
    assert_contains(remarks_of("unroll-recursion", text), "skipped if an equal one has been made");
    static const char *const inputs[] = {"2", "3", "4", "5", "8"};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        assert_same_behaviour("-O2", text, inputs[i]);
}

static const char *const left_alone[] = {
    UNLESS_SMALL("g := g + 1; result := f(n - 1, k) + f(n - 2, k) + g"),
    UNLESS_SMALL("writeInteger(n); result := f(n - 1, k) + f(n - 2, k)"),
    UNLESS_SMALL("if k > 0 then result := f(n - 1, k) else result := f(n - 2, k)"),
    UNLESS_SMALL("result := f(n - 1, k) + f(n - k, k)"),
    UNLESS_SMALL("result := f(n - 1, k) + f(k - 1, n)"),
    "var t : array [9] of integer;" UNLESS_SMALL("t[k] := f(n - 1, k); result := f(n - 2, k)"),
};

TEST_ROWS(a_recursion_with_effects_or_without_equal_calls_stays, COUNT_OF(left_alone))
{
    ck_assert_str_eq(remarks_of("unroll-recursion", with_body(left_alone[row])), "");
}

/* The plain recursion would make 2 * 10^11 calls. */
TEST(a_tree_recursion_collapses)
{
    assert_contains(shell_output("echo '%s' >p.pcl; echo 53 | pclc run --interpret -O2 p.pcl",
                                 with_body(shared[0])),
                    "53316291173");
}

/* From n = 4, only the last leaf has n < 3. It comes after a call that is skipped. */
TEST(a_recursion_that_never_ends_still_does_not)
{
    write_test_file("p.pcl",
                    with_body("begin if k = 0 then begin while n < 3 do begin end; result := 1 end;"
                              "if k > 0 then result := f(n, k - 1) + f(n - 1, k - 1) end"));
    ck_assert_str_eq(shell_output("pclc -w -O2 p.pcl -o p && echo 5 | ./p"), "4");
    ck_assert_int_eq(shell("echo 4 | timeout 0.2 ./p").status, 124);
}
