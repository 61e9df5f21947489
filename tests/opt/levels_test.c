/* What each level promises about the code that it makes. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

#include <stdlib.h>

/* The bytes of machine code in the examples and in the benchmarks that are not held out. */
static long size_of_examples(const char *level)
{
    const char *total = shell_output(
        "tuning=$(pclc bench --list | awk '/all tuning/ { print \"bench/\" $1 \".pcl\" }'); "
        "for p in $(cd \"$ROOT\"/examples && echo *.pcl) $tuning; do "
        "pclc -w -f %s \"$ROOT/examples/$p\" > p.s && as -o p.o p.s && size -A p.o || exit; "
        "done > sizes && awk '/^[.]text/ { total += $2 } END { print total }' sizes",
        level);
    return strtol(total, NULL, 10);
}

TEST(the_level_for_size_saves_a_tenth)
{
    skip_without_x86();
    long small = size_of_examples("-Os");
    ck_assert_int_gt(small, 0);
    ck_assert_int_le(10 * small, 9 * size_of_examples("-O2"));
}

TEST(the_first_level_does_not_grow_the_code)
{
    skip_without_x86();
    ck_assert_int_lt(size_of_examples("-O1"), size_of_examples("-O0"));
}

TEST(the_level_for_debugging_keeps_variables_and_calls)
{
    const char *after =
        optimize_with("-Og", "program p; var x, y, z, unused : integer;"
                             "function same(a : integer) : integer; begin result := a end;"
                             "begin x := readInteger(); y := x; z := 3 + 4; unused := same(y);"
                             "writeInteger(same(y) + z) end.");
    assert_contains(after, ":=, x, -, y\n");
    assert_contains(after, ":=, 7, -, z\n");
    assert_contains(after, "-, unused\n");
    ck_assert_int_eq(occurrences(after, "call, -, -, same"), 2);
}
