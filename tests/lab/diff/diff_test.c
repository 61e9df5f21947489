/* `pclc diff`: what counts as a difference, and what the command reports. */
#include "lab/diff/compare.h"

#include "lab/diff/sections.h"
#include "tests/unit/cli.h"

static StringVec split_lines(const char *text)
{
    StringVec lines = {0};
    char *rest = arena_string(test_arena(), text, strlen(text));
    while (rest)
        VEC_PUSH(test_arena(), &lines, strsep(&rest, "|"));
    return lines;
}

typedef struct {
    const char *before, *after, *shown;
} Example;

static void assert_shown(const Example *example, ComparisonStyle style)
{
    Text out = {0};
    print_comparison(&out, split_lines(example->before), split_lines(example->after), style);
    ck_assert_str_eq(text_string(&out), example->shown);
    text_free(&out);
}

static const Example comparisons[] = {
    {" +, $1, i.2, $2| jump, -, -, .L4|.L4:", " +, $7, i.3, $9| jump, -, -, .L8|.L8:", ""},
    {" :=, 1, -, $1| :=, 2, -, $2| -, $1, $2, x", " :=, 1, -, $1| :=, 2, -, $2| -, $2, $1, x",
     "   :=, 1, -, $1\n   :=, 2, -, $2\n-  -, $1, $2, x\n+  -, $2, $1, x\n"},
    {" je .L1|.L1:| ret|.L2:", " je .L2|.L1:| ret|.L2:",
     "-  je .L1\n+  je .L2\n  .L1:\n   ret\n  .L2:\n"},
    {" array.1, a, i, p", " array.2, a, i, p", "-  array.1, a, i, p\n+  array.2, a, i, p\n"},
    {" :=, 1.5, -, x", " :=, 1.25, -, x", "-  :=, 1.5, -, x\n+  :=, 1.25, -, x\n"},
    {" inc r8", " inc r9", "-  inc r8\n+  inc r9\n"},
    {"x|1|2|3|4|5|6|7|y", "1|2|3|4|5|6|7", "- x\n  1\n  2\n  3\n  ...\n  5\n  6\n  7\n- y\n"},
};

TEST_ROWS(only_a_consistent_renumbering_is_ignored, COUNT_OF(comparisons))
{
    assert_shown(&comparisons[row], (ComparisonStyle){0});
}

static const Example allocations[] = {
    {" mov rax, 1| push rax| mov rax, 2| inc rax", " mov r8, 1| push r8| mov r9, 2| inc r9", ""},
    {" xor eax, eax| mov cl, [rax]", " xor r8d, r8d| mov sil, [r8]", ""},
    {" movsd xmm0, [rip]| addsd xmm0, xmm0", " movsd xmm9, [rip]| addsd xmm9, xmm9", ""},
    {" mov rax, 1| mov rdx, 2| sub rax, rdx", " mov r8, 1| mov r9, 2| sub r9, r8",
     "   mov r8, 1\n   mov r9, 2\n-  sub rax, rdx\n+  sub r9, r8\n"},
    {" inc rax", " inc eax", "-  inc rax\n+  inc eax\n"},
    {" inc rax", " inc rsp", "-  inc rax\n+  inc rsp\n"},
    {" .string \"a rax\"", " .string \"a rbx\"", "-  .string \"a rax\"\n+  .string \"a rbx\"\n"},
};

TEST_ROWS(another_register_for_the_same_value_is_no_difference, COUNT_OF(allocations))
{
    assert_shown(&allocations[row], (ComparisonStyle){.ignores_registers = true});
}

static const char program[] = "program p; var i, dead : integer;\n"
                              "procedure q(); begin writeInteger(1) end;\n"
                              "begin i := readInteger(); dead := i * i;\n"
                              "while i > 0 do begin q(); i := i - 1 end end.\n";

TEST(it_shows_the_lines_the_sizes_and_the_pass)
{
    write_test_file("p.pcl", program);
    const char *report =
        shell_output("pclc diff - --passes=rename --config= --config=--passes=dce <p.pcl");
    assert_contains(report, "--- --passes=rename\n+++ --passes=dce\n\n@@ p: ");
    assert_contains(report, "-     *, i, i, ");
    assert_contains(report, " quadruples (-2)\n");
    assert_contains(report, "\n  dce ");
    assert_lacks(report, "\n+ ");
    assert_lacks(report, "@@ q");
}

TEST(it_compares_the_assembly_of_one_subprogram)
{
    write_test_file("p.pcl", program);
    const char *command =
        "pclc diff p.pcl --emit=asm --config='-O1 -fno-dce' --config=-O1 --function=%s";
    assert_contains(shell_output(command, "p"), "-     imul ");
    assert_contains(shell_output(command, "q"), "The code is the same.");
}

TEST(a_subprogram_that_one_side_lacks_is_shown_whole)
{
    write_test_file("p.pcl", program);
    assert_contains(shell_output("pclc diff p.pcl --config=-O2 --config=-O0"),
                    "@@ q: 0 -> 4 quadruples (+4)\n+     unit, q, -, -\n");
}

TEST(the_main_program_has_its_own_name_in_either_back_end_s_assembly)
{
    Text llvm = {0}, x86 = {0};
    text_add(&llvm, "\t.type\tpcl_main,@function\npcl_main:\n\tret\n");
    text_add(&x86, "\t.type\tfn.p, @function\nfn.p:\tnop\n\tret\n\t.size\tfn.p, . - fn.p\n"
                   "\t.type\tpcl_main, @function\npcl_main:\tjmp\tfn.p\n");
    Sections sections = split_assembly(test_arena(), &llvm, "p");
    ck_assert_int_eq(section_named(&sections, "p")->size, 1);
    sections = split_assembly(test_arena(), &x86, "p");
    ck_assert_int_eq(section_named(&sections, "p")->size, 2);
    text_free(&llvm);
    text_free(&x86);
}

TEST(it_refuses_one_configuration_and_a_wrong_program)
{
    write_test_file("p.pcl", "program p; begin x := 1 end.");
    ck_assert_int_eq(shell("pclc diff p.pcl --config=-O1").status, 2);
    Outcome run = shell("pclc diff p.pcl --config=-O1 --config=-O2");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "");
}
