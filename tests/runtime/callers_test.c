/* The callers of a run-time error, in each way of running that names them. */
#include "target/target.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

static const char *const ways[] = {
    "-O0",
    "-O0 -g",
    "-O0 -finline",
    "-O0 -fleaf -fregalloc",
    "--interpret",
    "--interpret -O3",
    "-O1 -g",
    "-Os -g",
    "-O3 -g",
    "-O2 -g -fno-inline",
    "--backend=llvm",
    "--backend=llvm -finline",
    "--backend=llvm -Og -g",
};

/* The tests' `err` leaves out the callers, so they come through standard output. */
static const char *errors_of(const char *way, const char *input)
{
    if (strstr(way, "llvm"))
        skip_without_llvm();
    else if (strstr(way, "-g") || strstr(way, "-fleaf"))
        skip_without_x86();
    Outcome run = shell("echo '%s' | pclc run -w %s p.pcl 2>&1 >/dev/null", input, way);
    ck_assert_msg(run.status == STATUS_FAULT, "%s: %.1000s", way, run.out);
    return run.out;
}

/* With optimisation, `relay` makes a sibling call. The name `pick` is taken twice. */
static const char helpers[] =
    "program shelf;\n"
    "var a : array [4] of integer; n : integer;\n"
    "function pick(i : integer) : integer; begin result := a[i] end;\n"
    "function relay(i : integer) : integer;\n"
    "begin result := pick(i + 1) end;\n"
    "procedure show(i : integer);\n"
    "  function pick() : integer;\n"
    "  begin result := relay(i) + readInteger() end;\n"
    "begin writeInteger(pick()); writeChar('.') end;\n"
    "begin\n"
    "  n := readInteger(); a[n mod 4] := n; writeInteger(pick(n mod 4));\n"
    "  show(n - 1);\n"
    "  show(n); writeChar('.')\n"
    "end.\n";

TEST_ROWS(the_callers_come_innermost_first, COUNT_OF(ways))
{
    write_test_file("p.pcl", helpers);
    ck_assert_str_eq(errors_of(ways[row], "3 0"),
                     "p.pcl:3:56: runtime error: index 4 is out of bounds for an array of size 4\n"
                     "p.pcl:5:17: note: called from 'relay'\n"
                     "p.pcl:8:19: note: called from 'pick'\n"
                     "p.pcl:9:20: note: called from 'show'\n"
                     "p.pcl:13:3: note: called from 'shelf'\n");
    ck_assert_str_eq(errors_of(ways[row], "1"),
                     "p.pcl:8:30: runtime error: expected an integer, but the input has ended\n"
                     "p.pcl:9:20: note: called from 'show'\n"
                     "p.pcl:12:3: note: called from 'shelf'\n");
}

TEST_ROWS(sibling_calls_into_the_library_are_named, COUNT_OF(ways))
{
    write_test_file("p.pcl",
                    "program p;\n"
                    "function get() : integer; begin result := readInteger() end;\n"
                    "function ask() : integer; begin writeChar('?'); result := get() end;\n"
                    "begin writeInteger(get() + ask()) end.\n");
    ck_assert_str_eq(strchr(errors_of(ways[row], "1"), '\n'),
                     "\np.pcl:3:59: note: called from 'ask'\n"
                     "p.pcl:4:28: note: called from 'p'\n");
}

static const char recursion[] = "program deep;\n"
                                "procedure down(n : integer);\n"
                                "begin\n"
                                "  if n <> 0 then\n"
                                "    down(n - 1);\n"
                                "  writeInteger(1 div n)\n"
                                "end;\n"
                                "begin down(readInteger()); writeChar('.') end.\n";

TEST_ROWS(a_recursion_is_folded, COUNT_OF(ways))
{
    write_test_file("p.pcl", recursion);
    ck_assert_str_eq(errors_of(ways[row], "1000"),
                     "p.pcl:6:18: runtime error: division by zero\n"
                     "p.pcl:5:5: note: called from 'down'\n"
                     "p.pcl:5:5: note: called from 'down' 999 more times\n"
                     "p.pcl:8:7: note: called from 'deep'\n");
}

static const char *const overflowing_ways[] = {"-O0", "--interpret", "-O2 -g", "--backend=llvm"};

TEST_ROWS(a_stack_overflow_names_the_recursion, COUNT_OF(overflowing_ways))
{
    write_test_file("p.pcl", "program tennis;\n"
                             "forward procedure pong(n : integer);\n"
                             "procedure ping(n : integer); var a : array [999] of integer;\n"
                             "begin a[n mod 9] := n; pong(n + 1); writeInteger(a[n mod 7]) end;\n"
                             "procedure pong(n : integer);\n"
                             "begin if n > 0 then ping(n); writeChar('.') end;\n"
                             "begin ping(readInteger()); writeChar('.') end.\n");
    const char *errors = errors_of(overflowing_ways[row], "1");
    ck_assert_ptr_eq(strstr(errors, "p.pcl: runtime error: stack overflow\n"), errors);
    assert_contains(errors, "p.pcl:4:24: note: called from 'ping'\n");
    assert_contains(errors, "p.pcl:6:21: note: called from 'pong'\n");
    assert_contains(errors, "more times\np.pcl:7:7: note: called from 'tennis'\n");
    ck_assert_int_le(occurrences(errors, "\n"), 12);
}

TEST(a_long_chain_of_different_callers_is_cut_short)
{
    Text program = {0};
    text_add(&program, "program chain; procedure p0(); begin writeInteger(readInteger()) end;\n");
    for (int i = 1; i < 100; i++)
        text_printf(&program, "procedure p%d(); begin p%d() end;\n", i, i - 1);
    text_add(&program, "begin p99() end.");
    write_test_file("p.pcl", text_string(&program));
    text_free(&program);
    assert_contains(errors_of("-O0", ""), "called from 'p63'\n"
                                          "p.pcl: note: called from 36 more, which are not listed\n"
                                          "p.pcl:101:7: note: called from 'chain'\n");
}

TEST(optimised_code_without_debug_information_has_no_table)
{
    write_test_file("p.pcl", recursion);
    ck_assert_str_eq(errors_of("-O2", "9"), "p.pcl:6:18: runtime error: division by zero\n");
}

TEST(llvms_optimised_code_pays_nothing_for_callers)
{
    write_test_file("p.pcl", recursion);
    assert_contains(shell_output("pclc --emit=llvm -g p.pcl"), "@pcl_calls");
    assert_lacks(shell_output("pclc --emit=llvm -O2 -g p.pcl"), "@pcl_calls");
    assert_lacks(shell_output("pclc --emit=llvm p.pcl"), "@pcl_calls");
}

TEST(gdb_stops_at_an_error_with_the_stack_intact)
{
    skip_without_program("gdb");
    write_test_file("p.pcl", recursion);
    const char *session = shell_output("pclc -g p.pcl && echo 2 >input && "
                                       "gdb -batch -ex 'run <input' -ex bt -ex continue a.out");
    bool has_variables = host_target() == TARGET_X86_64; /* LLVM is not told of them */
    assert_contains(session, has_variables ? "down (n=0) at p.pcl:6" : "down () at p.pcl:6");
    assert_contains(session, has_variables ? "down (n=2) at p.pcl:5" : "down () at p.pcl:5");
    assert_contains(session, "exited with code 03");
}
