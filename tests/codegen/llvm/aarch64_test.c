/* Programs for AArch64. They run on the processor if it is one, and else under qemu-user. */
#include "target/target.h"
#include "tests/unit/cli.h"

#define CROSS_CC "aarch64-linux-gnu-gcc"

static void skip_without_tools(void)
{
    skip_without_llvm();
    skip_without_program(CROSS_CC);
    if (host_target() != TARGET_AARCH64)
        skip_without_program("qemu-aarch64");
}

/* Its `out` has the errors and their callers too. */
static Outcome run(const char *input)
{
    const char *emulator =
        host_target() == TARGET_AARCH64 ? "" : "qemu-aarch64 -L /usr/aarch64-linux-gnu";
    return shell("echo '%s' | %s ./a.out 2>&1", input, emulator);
}

static void build(const char *options, const char *source)
{
    skip_without_tools();
    write_test_file("p.pcl", source);
    shell_output("PCLC_CC='" CROSS_CC " -pipe' pclc -w --target=aarch64 %s p.pcl", options);
}

static const char *const levels[] = {"-O0", "-O3 -g"};

/* In each of these the two processors' own instructions disagree. 0.1 * 10 - 1 is 0 only if the
 * product is rounded first, and 0 / 0 is a NaN with its sign set only on x86. */
TEST_ROWS(arithmetic_is_that_of_pcl, COUNT_OF(levels))
{
    build(levels[row],
          "program p; var x, y : real; least, one : integer; c : char;\n"
          "begin x := readReal(); y := readReal(); least := readInteger(); one := readInteger();\n"
          "  writeReal(x * y - 1); writeChar(' '); writeReal((x - x) / (y - y)); writeChar(' ');\n"
          "  writeInteger(least div -one); writeChar(' '); writeInteger(least mod -one);\n"
          "  c := chr(199 + one); writeBoolean(ord(c) > ord('a')); writeInteger(ord(c));\n"
          "  writeInteger(round(-y / 4)); writeChar(' ');\n"
          "  if one > 0 then writeInteger(trunc(y * least)) else writeInteger(7 div (one + 1))\n"
          "end.");
    Outcome outcome = run("0.1 10 -9223372036854775808 1");
    assert_contains(outcome.out, "0.0 nan -9223372036854775808 0true200-3 p.pcl:7:");
    assert_contains(outcome.out, "runtime error: -9.223372036854776e+19 is out of range");
    ck_assert_int_eq(outcome.status, STATUS_FAULT);
    assert_contains(run("0.1 10 1 -1").out, "runtime error: division by zero");
}

/* At -O1 only LLVM inlines the functions, and so finds the zeros. */
TEST(a_minimum_or_maximum_with_zero_keeps_its_sign)
{
    build("-O1", "program p; var x : real;\n"
                 "function least(a, b : real) : real;\n"
                 "begin if a < b then result := a else result := b end;\n"
                 "function most(a, b : real) : real;\n"
                 "begin if a < b then result := b else result := a end;\n"
                 "begin writeReal(least(readReal(), 0.0)); writeReal(most(readReal(), 0.0));\n"
                 "  x := readReal(); writeReal(least(x, 5.0) + most(x, 6.0)) end.");
    ck_assert_str_eq(run("-0.0 -0.0 1").out, "0.0-0.07.0");
}

TEST(no_multiply_and_add_are_fused)
{
    skip_without_llvm();
    const char *code = shell_output("for p in nbody cholesky; do pclc --target=aarch64 -Ofast -f "
                                    "\"$ROOT\"/examples/bench/$p.pcl; done");
    assert_contains(code, "\tfmul\t");
    const char *fused[] = {"fmadd", "fmsub", "fnmadd", "fnmsub", "fmla", "fmls"};
    for (int i = 0; i < COUNT_OF(fused); i++)
        assert_lacks(code, fused[i]);
}

/* Each frame is larger than the guard, and below the guard lies the array from `new`. */
TEST_ROWS(a_large_frame_cannot_step_over_the_guard, COUNT_OF(levels))
{
    build(levels[row],
          "program p; var heap : ^array of integer;\n"
          "function f(n : integer) : integer; var a : array [12000000] of integer;\n"
          "begin a[n] := n; if n > 0 then a[0] := f(n - 1); result := a[n] + a[n div 2] end;\n"
          "begin new [40000000] heap; writeInteger(f(readInteger())); writeInteger(heap^[7]) end.");
    ck_assert_str_eq(run("1").out, "10");
    Outcome outcome = run("2");
    assert_contains(outcome.out, "p.pcl: runtime error: stack overflow\n");
    ck_assert_int_eq(outcome.status, STATUS_FAULT);
    if (row == 0)
        assert_contains(outcome.out, "p.pcl:4:41: note: called from 'p'\n");
}

TEST(vector_loops_run_if_neon_has_their_operators)
{
    const char *command = "pclc --target=aarch64 -O3 --emit=llvm \"$ROOT\"/examples/bench/%s.pcl";
    const char *yes = "icmp sle i64 32, 32", *sums = shell_output(command, "matmul");
    assert_contains(sums, yes);
    assert_lacks(sums, "x86");
    assert_lacks(shell_output(command, "gcd"), yes);
}

TEST(a_profile_is_the_same_as_the_interpreters)
{
    build("-O2 -fprofile-generate=counts", read_whole_file("examples/factorial.pcl"));
    ck_assert_int_eq(run("9").status, 0);
    shell_output("echo 9 | pclc run --interpret -fprofile-generate=expected p.pcl && "
                 "cmp counts expected");
}
