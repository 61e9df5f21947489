/* The LLVM back end. The tests that need LLVM are skipped without it. */
#include "target/target.h"
#include "tests/unit/cli.h"

static const char sample[] = "program p;\n"
                             "var total : integer; data : array [4] of real;\n"
                             "function exit(rax : integer) : integer;\n"
                             "begin total := total + rax; result := total div rax end;\n"
                             "begin\n"
                             "  data[readInteger()] := sin(1) * 2 + 1;\n"
                             "  writeInteger(exit(3) + exit(1))\n"
                             "end.";

static const char *ir_of(const char *options, const char *source)
{
    write_test_file("p.pcl", source);
    return shell_output("PCLC_LLVM=/nowhere pclc --emit=llvm %s p.pcl", options);
}

TEST(the_text_needs_no_llvm_and_keeps_the_users_names)
{
    const char *ir = ir_of("", sample);
    assert_contains(ir, "@var.total = internal global i64 zeroinitializer");
    assert_contains(ir, "define internal i64 @pcl.exit(i64 %rax)");
    assert_contains(ir, "%result = alloca i64");
    assert_contains(ir, "getelementptr inbounds [4 x double], [4 x double]* @var.data, i64 0, ");
}

TEST(the_text_states_true_facts_and_no_false_ones)
{
    const char *ir = ir_of("-O2", sample);
    assert_contains(ir, "@pcl_fail_bounds(i64, i64, i64) cold noreturn");
    assert_contains(ir, "!{!\"real\"");
    const char *false_facts[] = {" nsw ", " nuw ", "mustprogress", "fmuladd", " fast ", " ptr "};
    for (int i = 0; i < COUNT_OF(false_facts); i++)
        assert_lacks(ir, false_facts[i]);
}

TEST(vector_loops_get_more_copies_of_the_program_unless_march_decides)
{
    skip_without_x86();
    const char *source = read_whole_file("examples/passes/vectorize.pcl");
    assert_contains(ir_of("-O3", source), "@pcl-v3.vectors");
    assert_contains(ir_of("-O3", source), "@pcl-v4.vectors");
    assert_lacks(ir_of("-O3 -march=x86-64-v3", source), "@pcl_vector_size");
    skip_without_llvm();
    shell_output("pclc --backend=llvm -O3 p.pcl && for cpu in x86-64 x86-64-v3; do "
                 "PCL_CPU=$cpu ./a.out <\"$ROOT\"/examples/passes/vectorize.input | "
                 "cmp - \"$ROOT\"/examples/passes/vectorize.result || exit; done");
}

TEST(an_address_that_may_stray_is_not_inbounds)
{
    assert_lacks(ir_of("-x imm", "; pclc-imm 1\n; global g: 16 bytes\n; procedure p()\n"
                                 "1: unit, p, -, -\n"
                                 "2: array, @g, -5, $1\n"
                                 "3: array, $1, 6, $2\n"
                                 "4: :=, 1, -, [$2]\n"
                                 "5: endu, p, -, -\n"),
                 "inbounds");
}

TEST(without_llvm_the_back_end_says_what_to_install)
{
    write_test_file("p.pcl", sample);
    const char *libraries[] = {"/nowhere", "libm.so.6"};
    for (int i = 0; i < COUNT_OF(libraries); i++) {
        Outcome run = shell("PCLC_LLVM=%s pclc --backend=llvm p.pcl", libraries[i]);
        ck_assert_int_eq(run.status, 2);
        assert_contains(run.err, "apt install libllvm");
        ck_assert_str_eq(shell_output("ls"), "p.pcl\n");
    }
}

TEST(the_courses_three_files_are_written)
{
    skip_without_llvm();
    write_test_file("p.pcl", sample);
    ck_assert_str_eq(shell_output("pclc --backend=llvm -O2 p.pcl && echo 3 | ./a.out"), "5");
    assert_contains(shell_output("cat p.asm"),
                    host_target() == TARGET_X86_64 ? ".intel_syntax" : "\tbl\t");
    assert_contains(shell_output("cat p.imm"), "; pclc-imm 1");
    assert_contains(shell("echo 4 | ./a.out").err, "p.pcl:6:7: runtime error: index 4");
}

TEST(the_user_may_choose_llvms_passes)
{
    skip_without_llvm();
    write_test_file("p.pcl", sample);
    const char *command = "pclc --backend=llvm -O2 --passes= -f p.pcl";
    assert_lacks(shell_output("%s", command), "pcl.exit");
    assert_contains(shell_output("%s '--llvm-passes=default<O0>'", command), "pcl.exit");
    assert_contains(shell_output("%s --llvm-passes=", command), "pcl.exit");
    Outcome wrong = shell("%s --llvm-passes=no-such-pass", command);
    ck_assert_int_eq(wrong.status, 2);
    assert_contains(wrong.err, "no-such-pass");
}

TEST(a_pipeline_that_llvm_gives_up_on_is_no_bug_of_ours)
{
    skip_without_llvm();
    ck_assert_int_eq(
        shell(
            "pclc --backend=llvm -f '--llvm-passes=loop(licm)' \"$ROOT\"/examples/bench/nbody.pcl")
            .status,
        2);
    shell_output("pclc --backend=llvm -f --llvm-passes=mem2reg,gvn,instcombine "
                 "\"$ROOT\"/examples/bench/nbody.pcl");
}

TEST_ROWS(with_g_a_debugger_sees_lines_and_callers, 2)
{
    skip_without_llvm();
    skip_without_program("gdb");
    write_test_file("my \"π\".pcl", sample);
    write_test_file("input", "4");
    shell_output("pclc --backend=llvm -g -O%d my*.pcl", 2 * row);
    const char *session = shell_output("gdb -q -nx -batch -ex 'break pcl_fail_bounds' -ex 'run "
                                       "<input' -ex backtrace ./a.out 2>&1");
    assert_contains(session, "in p () at my \"π\".pcl:6");
    if (row == 0)
        assert_contains(shell_output("echo 0 >input; gdb -q -nx -batch -ex 'break 4' "
                                     "-ex 'run <input' -ex backtrace ./a.out 2>&1"),
                        "exit () at my \"π\".pcl:4");
}

TEST(a_choice_between_zeros_keeps_the_sign)
{
    skip_without_llvm();
    write_test_file("p.pcl", "program p; var x, y, z : real; i : integer;\n"
                             "begin while i < 4 do begin i := i + 1; x := readReal();\n"
                             "  if x < 0.0 then y := -0.0 else y := x;\n"
                             "  if 0.0 < x then z := -0.0 else z := x;\n"
                             "  writeReal(y); writeChar(','); writeReal(z); writeChar(' ')\n"
                             "end end.");
    ck_assert_str_eq(shell_output("echo 0 -0.0 5e-324 -5e-324 | pclc run --backend=llvm -O2 p.pcl"),
                     "0.0,0.0 -0.0,-0.0 5.0e-324,-0.0 -0.0,-5.0e-324 ");
}

TEST(an_endless_loop_stays_endless)
{
    skip_without_llvm();
    write_test_file("p.pcl", "program p; var i : integer;\n"
                             "begin while i <> 1 do i := i + 2; writeInteger(i) end.");
    shell_output("pclc --backend=llvm -O3 --passes= p.pcl");
    ck_assert_int_eq(shell("timeout 0.3 ./a.out").status, 124);
}

/* Operators that only passes make, and two edges between the same blocks. */
static const char rare_quads[] =
    "; pclc-imm 1\n; global g: 16 bytes\n"
    "; procedure show(n: integer)\n"
    "1: unit, show, -, -\n"
    "2: par, n, V, -\n3: call, -, -, writeInteger\n"
    "4: par, ';', V, -\n5: call, -, -, writeChar\n"
    "6: endu, show, -, -\n"
    "; procedure p()\n"
    "10: unit, p, -, -\n"
    "11: par, n, RET, -\n12: call, -, -, readInteger\n"
    "13: mulhi, n, 4611686018427387904, $1\n14: par, $1, V, -\n15: call, -, -, show\n"
    "16: umulhi, n, 4, $2\n17: par, $2, V, -\n18: call, -, -, show\n"
    "19: shl, 1, n, $3\n20: shr, $3, 119, $4\n21: par, $4, V, -\n22: call, -, -, show\n"
    "23: :=.char.4, n, -, [@g]\n24: :=.char.2, [@g], -, $5\n"
    "25: par, $5, V, -\n26: call, -, -, show\n"
    "27: trunc, +nan, -, $6\n28: par, $6, V, -\n29: call, -, -, show\n"
    "30: +, n, 9, $7\n"
    "31: case, 0, -, 35\n32: case, 1, -, 35\n33: switch, $7, -, 34\n"
    "34: :=, 99, -, $7\n"
    "35: set<, n, 0, $8\n36: with, $8, -, -\n37: select, $7, 5, $9\n"
    "38: par, $9, V, -\n39: call, -, -, show\n"
    "40: endu, p, -, -\n";

TEST(rare_quadruples_mean_the_same_as_in_the_interpreter)
{
    const char *expected = "-2;3;2;65528;-9223372036854775808;1;";
    write_test_file("p.imm", rare_quads);
    ck_assert_str_eq(shell_output("echo -8 | pclc run --interpret p.imm"), expected);
    skip_without_llvm();
    ck_assert_str_eq(shell_output("echo -8 | pclc run --backend=llvm p.imm"), expected);
    ck_assert_str_eq(shell_output("echo -8 | pclc run --backend=llvm -O2 --passes=rename p.imm"),
                     expected);
}

TEST(a_failed_assertion_names_its_pass)
{
    skip_without_llvm();
    write_test_file("p.imm", "; pclc-imm 1\n; procedure p()\n1: unit, p, -, -\n"
                             "2: check-bounds.bce, 2, 2, -\n3: endu, p, -, -\n");
    Outcome run = shell("pclc run --backend=llvm p.imm");
    ck_assert_int_eq(run.status, 4);
    assert_contains(run.err, "pass 'bce'");
}
