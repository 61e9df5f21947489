/* Tests of `pclc bisect`. In place of a bug they use -Ofast, which may change a real sum. */
#include "tests/unit/cli.h"

static void write_sum(void)
{
    write_test_file("my sum.pcl", "program sum;\n"
                                  "var x : real;\n"
                                  "begin\n"
                                  "  x := readReal();\n"
                                  "  writeInteger(2 * 3);\n"
                                  "  writeReal((x + 1.0e16) + -1.0e16)\n"
                                  "end.\n");
    write_test_file("input", "1\n");
}

TEST_ROWS(the_change_is_named_with_its_pass_and_line, 2)
{
    write_sum();
    Outcome run =
        shell("pclc bisect -Ofast 'my sum.pcl' --input=input %s", row ? "--interpret" : "");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "expected: 60.0");
    assert_contains(run.out, "by the pass reassociate");
    assert_contains(run.out, "my sum.pcl:6:");
    assert_contains(run.out, "6 |   writeReal((x + 1.0e16) + -1.0e16)\n");
}

TEST(a_right_compilation_has_nothing_to_find)
{
    write_sum();
    assert_contains(shell_output("echo 1 | pclc bisect -O3 'my sum.pcl' --input=-"),
                    "Nothing differs");
    assert_contains(shell_output("pclc -i 'my sum.pcl' >p.imm && pclc bisect -O3 p.imm"),
                    "Nothing differs");
}

/* In place of a wrong loop, this program prints which one it would take. */
TEST(the_interpreter_tries_each_instruction_set)
{
    write_test_file("p.imm", "; pclc-imm 1\n1: unit, main, -, -\n2: supports, 32, -, has\n"
                             "3: par, has, V, -\n4: call, -, -, writeBoolean\n"
                             "5: endu, main, -, -\n");
    Outcome run = shell("PCL_CPU= pclc bisect --interpret p.imm");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "differs with PCL_CPU=x86-64:");
}

TEST(undefined_behaviour_is_not_blamed_on_a_pass)
{
    write_test_file("p.pcl", "program p; var a, b : ^integer;\n"
                             "begin new a; b := a; dispose a; writeInteger(b^) end.");
    Outcome run = shell("pclc bisect -O2 p.pcl");
    ck_assert_int_eq(run.status, 3);
    assert_contains(run.out, "The program has undefined behaviour");
    assert_contains(run.out, "p.pcl:2:");
}

TEST(a_fault_is_undefined_without_checks)
{
    write_test_file("p.pcl", "program p; begin writeInteger(1 div readInteger()) end.");
    Outcome run = shell("echo 0 | pclc bisect -O2 -fno-checks --input=- p.pcl");
    ck_assert_int_eq(run.status, 3);
    assert_contains(run.out, "under -fno-checks");
}

/* The `cc` of this test makes every program print something else. */
TEST(a_difference_without_any_change_points_to_the_back_end)
{
    write_test_file("p.pcl", "program p; begin writeInteger(7) end.");
    write_test_file("cc", "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\n"
                          "printf '#!/bin/sh\\necho 8' >\"$2\" && chmod +x \"$2\"\n");
    Outcome run = shell("chmod +x cc && PATH=\"$PWD:$PATH\" pclc bisect -O2 p.pcl");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "suspect the back end");
}

TEST(unusable_files_are_reported)
{
    write_test_file("p.pcl", "program p; begin x := 1 end.");
    ck_assert_int_eq(shell("pclc bisect").status, 2);
    ck_assert_int_eq(shell("pclc bisect -O2 missing.pcl").status, 2);
    ck_assert_int_eq(shell("pclc bisect -O2 p.pcl --input=missing").status, 2);
    Outcome run = shell("pclc bisect -O2 p.pcl");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "p.pcl:1:18: error");
}
