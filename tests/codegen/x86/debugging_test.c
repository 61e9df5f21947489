/* -g, as gdb sees it. The tests that need gdb are skipped without it. */
#include "tests/unit/cli.h"

static const char sample[] =
    "program demo;\n"
    "var total : integer; table : array [2] of array [3] of integer;\n"
    "    heap : ^array of real; rows : array [2] of ^array of char; place : integer;\n"
    "procedure outer(n : integer; var a : array of integer);\n"
    "    var depth : integer; name : array [4] of char; last : boolean; p : ^integer;\n"
    "    function inner(k : integer; var sum : integer) : real;\n"
    "        var half : real; unused : integer;\n"
    "    begin\n"
    "        half := k / 2;\n" /* line 9 */
    "        sum := sum + depth + n;\n"
    "        if k > 0 then\n"
    "            result := half + inner(k - 1, sum)\n"
    "    end;\n"
    "begin\n"
    "    depth := 10 * n; name := \"abc\"; last := n = 1; p := @a[1];\n" /* line 15 */
    "    a[n] := n + 5;\n"
    "    if n > 1 then outer(n - 1, a)\n"
    "    else heap^[1] := inner(2, total)\n"
    "end;\n"
    "begin\n"
    "    place := 7; new [3] heap; new [2] rows[1]; heap^[2] := 2.5;\n" /* line 21 */
    "    outer(2, table[1]);\n"
    "    writeReal(heap^[1]); writeInteger(table[1][place])\n"
    "end.\n";

/* What gdb prints for `commands`, a line each. */
static const char *debug(const char *options, const char *commands)
{
    skip_without_x86();
    skip_without_program("gdb");
    write_test_file("my \"demo\".pcl", sample);
    write_test_file("commands", commands);
    return shell_output("pclc -w -g --verify %s --emit=exe my*.pcl -o demo && "
                        "gdb -q -nx -batch -x commands ./demo 2>&1",
                        options);
}

/* `expected` ends in NULL. */
static void assert_in_order(const char *text, const char *const *expected)
{
    for (; *expected; expected++) {
        assert_contains(text, *expected);
        text = strstr(text, *expected);
    }
}

TEST(a_backtrace_has_the_names_and_arguments_of_nested_recursive_calls)
{
    const char *expected[] = {"#0  inner (k=1, sum=11)",
                              ".pcl:9",
                              "in inner (k=2, sum=11)",
                              ".pcl:12",
                              "in outer (n=1, a=...)",
                              ".pcl:18",
                              "in outer (n=2, a=...)",
                              ".pcl:17",
                              "in demo ()",
                              ".pcl:22",
                              "Value returned is $1 = 0.5",
                              NULL};
    assert_in_order(debug("", "break inner\nrun\ncontinue\nbacktrace\ndelete\nfinish\n"), expected);
}

TEST(stepping_goes_from_line_to_line_and_into_calls)
{
    const char *expected[] = {"\n21\t", "\n22\t", "outer (n=2, a=...)", "\n15\t",
                              "\n16\t", "\n17\t", "outer (n=1, a=...)", NULL};
    assert_in_order(debug("", "start\nnext\nstep\nnext\nnext\nstep\n"), expected);
}

TEST(variables_of_every_kind_have_their_values)
{
    const char *expected[] = {
        "half = 0.5\nunused = 0\nresult = 0\n",
        "$1 = 10\n$2 = 1\n$3 = {0, 6, 7}\n$4 = 'abc'\n$5 = true\n$6 = 6\n$7 = 7\n",
        "$8 = {{0, 0, 0}, {0, 6, 7}}\n$9 = {0, 0, 2.5}\n$10 = 2\n$11 = 11\n",
        "$12 = 20\n$13 = false\n", NULL};
    assert_in_order(debug("", "break 10 if k = 1\nrun\ninfo locals\n"
                              "p depth\np n\np a\np name\np last\np p^\np place\n"
                              "p table\np heap\np rows[1].length\np total\n"
                              "frame 3\np depth\np last\n"),
                    expected);
}

static const char *const optimised[] = {"-O1", "-Os -fno-inline", "-O3 -fno-inline", "-Og"};

TEST_ROWS(optimised_code_has_lines_and_backtraces, COUNT_OF(optimised))
{
    const char *expected[] = {"#0  inner (",     "in outer (", ".pcl:18", "in demo (", ".pcl:22",
                              "pcl_fail_bounds", "in demo (",  ".pcl:23", NULL};
    assert_in_order(debug(optimised[row], "break inner\nrun\nbacktrace\ndelete\n"
                                          "break pcl_fail_bounds\ncontinue\nbacktrace\n"),
                    expected);
}

TEST(optimised_code_is_the_same_with_debug_information)
{
    skip_without_x86();
    write_test_file("p.pcl", sample);
    shell_output(
        "for g in -g -g0; do pclc -w -O3 $g -f p.pcl | cc -c -x assembler - -o p.o && "
        "objcopy -O binary -j .text p.o code$g; done; test -s code-g && cmp code-g code-g0");
}
