/* Programs that strain the back end: odd names, huge frames and offsets, many arguments, many live
 * values, and stored quadruples that the front end would never make. */
#include "support/text.h"
#include "tests/unit/cli.h"

static const char *const levels[] = {"-O0", "-O0 -fregalloc -fleaf",
                                     "-O2 -fno-inline -fno-ipa-prop"};

static void assert_prints(const char *file, const char *source, const char *expected)
{
    skip_without_x86();
    write_test_file(file, source);
    for (int i = 0; i < COUNT_OF(levels); i++)
        ck_assert_str_eq(shell_output("echo 1 | pclc run -w --verify %s %s", levels[i], file),
                         expected);
}

TEST(a_users_names_and_texts_stay_text)
{
    skip_without_x86();
    write_test_file(
        "a \"b\"\n;#\\.pcl",
        "program main; var rax, ptr, offset : integer;\n"
        "procedure pcl_main(); begin rax := rax + 1; ptr := 2; offset := 3 end;\n"
        "begin pcl_main(); writeString(\"\\\"; ret # \\\\1\\t\xce\xb1\"); (* \r ud2 *)\n"
        "  writeInteger(rax + ptr + offset); writeInteger(1 div (rax - 1)) end.");
    Outcome outcome = shell("pclc run -w -fverbose-asm a*.pcl");
    ck_assert_str_eq(outcome.out, "\"; ret # \\1\t\xce\xb1"
                                  "6");
    assert_contains(outcome.err, ";#\\.pcl:4:52: runtime error: division by zero");
}

TEST(verbose_assembly_shows_lines_quadruples_and_variables)
{
    write_test_file("p.pcl", "program p;\r\nprocedure f(n : integer);\r\nbegin\r\n  writeInteger(n "
                             "* 7)\r\nend;\r\nbegin f(1) end.");
    const char *code = shell_output("pclc --target=x86_64 -f -fverbose-asm p.pcl");
    assert_contains(code, "\t# line 4: writeInteger(n * 7)\n\t#   *, n, 7, $");
    assert_contains(code, "[rbp - 8]\t# n\n");
    assert_contains(code, ".note.GNU-stack");
}

TEST(a_frame_larger_than_the_guard_works_and_cannot_step_over_it)
{
    const char *format =
        "program p; function f(n : integer) : integer; var a : array [%d] of integer;"
        "begin a[n] := n; if n < %d then result := f(n + 1) + a[n] end;"
        "begin writeInteger(f(readInteger())) end.";
    assert_prints("p.pcl", arena_printf(test_arena(), format, 400000, 4), "6");
    write_test_file("p.pcl", arena_printf(test_arena(), format, 130000000, 4));
    Outcome outcome = shell("echo 1 | pclc run -fleaf p.pcl");
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.err, "stack overflow");
}

TEST(offsets_beyond_32_bits_assemble)
{
    assert_prints("p.imm",
                  "; pclc-imm 1\n; global g: 1500000000 bytes\n"
                  "1: unit, main, -, -\n"
                  "2: array, g, 187499999, $1\n3: :=, 7, -, [$1]\n"
                  "4: array, g, 1000000000000, $2\n5: array, $2, -999812500001, $3\n"
                  "6: :=, [$3], -, $4\n7: par, $4, V, -\n8: call, -, -, writeInteger\n"
                  "9: endu, main, -, -\n",
                  "7");
}

/* -march decides the test for vectors, so one arm goes, and its rare paths must go with it. */
static const char *const arms_with_rare_paths[] = {"div, $2, $2, $3", "mod, $2, $2, $3",
                                                   "div, $2, -1, $3", "check-divisor, $2, -, -"};

TEST_ROWS(a_dropped_block_takes_its_rare_paths_along, COUNT_OF(arms_with_rare_paths))
{
    skip_without_x86();
    const char *format = "; pclc-imm 1\n1: unit, main, -, -\n"
                         "2: par, $2, RET, -\n3: call, -, -, readInteger\n4: :=, 0, -, $3\n"
                         "5: supports, 32, -, $1\n6: ifb, $1, -, 8\n7: %s\n"
                         "8: par, $3, V, -\n9: call, -, -, writeInteger\n10: endu, main, -, -\n";
    write_test_file("p.imm", arena_printf(test_arena(), format, arms_with_rare_paths[row]));
    const char *code =
        shell_output("pclc --target=x86_64 -f --verify --passes=rename -march=x86-64-v3 p.imm");
    assert_lacks(code, "neg");
    assert_lacks(code, "call\tfailed_divisor");
    shell_output("pclc --verify --passes=rename -march=x86-64-v3 p.imm -o p");
}

TEST(a_loop_that_divides_in_each_of_its_versions_links_for_every_processor)
{
    skip_without_x86();
    write_test_file("p.pcl",
                    "program p; var a, b : ^array of integer; n, d, i : integer;"
                    "begin n := readInteger(); d := readInteger(); new [n] a; new [n] b; i := 0;"
                    "  while i < 200 do begin"
                    "    if a^[i] > b^[i] then a^[i] := b^[i] mod d + a^[i] div d; i := i + 1 end;"
                    "  writeInteger(a^[d]) end.");
    shell_output(
        "for m in x86-64 x86-64-v3 x86-64-v4; do pclc -w -O3 -march=$m p.pcl -o p || exit; "
        "done");
}

/* `format` has the number of the item, as often as it likes. */
static const char *repeated(const char *format, int count)
{
    Text text = {0};
    for (int i = 1; i <= count; i++)
        text_printf(&text, format, i, i, i, i);
    const char *kept = arena_string(test_arena(), text_string(&text), text.length);
    text_free(&text);
    return kept;
}

TEST(verbose_assembly_quotes_only_the_first_targets_of_a_long_switch)
{
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var n : integer; begin n := readInteger();"
                                          "%s n := 0 end.",
                                          repeated("if n = %d then writeInteger(%d) else ", 200)));
    const char *line =
        shell_output("pclc --target=x86_64 -O2 -f -fverbose-asm p.pcl | grep '#   switch'");
    assert_contains(line, " ... else B");
    ck_assert_int_lt(strlen(line), 120);
}

TEST(arguments_outnumber_the_registers_also_in_a_sibling_call)
{
    const char *source = arena_printf(
        test_arena(),
        "program p; function f(n : integer%s) : real;"
        "begin if n > 0 then result := f(n - 1%s) else result := 0%s end;"
        "begin writeReal(f(readInteger() + 1%s)) end.",
        repeated("; i%d : integer; r%d : real", 20), repeated(", i%d + 1, r%d * 2", 20),
        repeated(" + %d * (i%d + r%d)", 20), repeated(", %d, 0.25", 20));
    /* The sum of k * (k + 2 + 1), for k from 1 to 20. */
    assert_prints("p.pcl", source, "3500.0");
}

TEST(more_values_than_are_traced_stay_live_through_many_blocks)
{
    const char *source =
        arena_printf(test_arena(),
                     "program p; procedure f(n : integer); var %s sum : integer;"
                     "begin %s while n < 4 do begin %s n := n + 1 end; writeInteger(sum%s) end;"
                     "begin f(readInteger()) end.",
                     repeated("v%d, ", 100), repeated("v%d := n * %d;", 100),
                     repeated("if v%d > 0 then begin v%d := v%d + n; writeString(\"\") end;", 100),
                     repeated(" + v%d", 100));
    assert_prints("p.pcl", source, "5650");
}

TEST(a_variable_read_before_it_is_set_is_zero_and_may_be_its_own_operand)
{
    assert_prints("p.imm",
                  "; pclc-imm 1\n; var $1, $2: integer\n"
                  "1: unit, main, -, -\n"
                  "2: par, $1, V, -\n3: call, -, -, writeInteger\n"
                  "4: +, $2, 3, $2\n5: -, $2, $1, $1\n6: <, $2, 12, 2\n7: ret, -, -, -\n"
                  "8: :=, 5, -, $1\n9: jump, -, -, 2\n"
                  "10: endu, main, -, -\n",
                  "0336");
}

TEST(a_switch_takes_its_default_on_either_side_of_the_table)
{
    assert_prints("p.imm",
                  "; pclc-imm 1\n1: unit, main, -, -\n2: :=, -2, -, i\n"
                  "top: :=, 9, -, x\n3: case, 0, -, a\n4: case, 1, -, show\n5: case, 2, -, a\n"
                  "6: switch, i, -, b\n"
                  "a: :=, i, -, x\n7: jump, -, -, show\nb: :=, 7, -, x\n"
                  "show: par, x, V, -\n8: call, -, -, writeInteger\n"
                  "9: +, i, 1, i\n10: <, i, 4, top\n11: endu, main, -, -\n",
                  "770927");
}

TEST(a_failed_assertion_names_its_pass)
{
    write_test_file("p.imm", "; pclc-imm 1\n1: unit, main, -, -\n2: check-bounds.bce, 5, 5, -\n"
                             "3: endu, main, -, -\n");
    Outcome outcome = shell("pclc run p.imm");
    ck_assert_int_eq(outcome.status, 4);
    assert_contains(outcome.err, "bce");
}

/* Each arrangement of the two among the registers that the failure routine takes them in. */
static const char *const bounds_params[] = {"i: integer, n: integer", "n: integer, i: integer"};

TEST_ROWS(a_failed_bounds_check_reports_its_index_and_length, COUNT_OF(bounds_params))
{
    skip_without_x86();
    write_test_file("p.imm",
                    arena_printf(test_arena(),
                                 "; pclc-imm 1\n; procedure f(%s)\n1: unit, f, -, -\n"
                                 "2: check-bounds, i, n, -\n3: endu, f, -, -\n"
                                 "4: unit, main, -, -\n5: par, %d, V, -\n6: par, %d, V, -\n"
                                 "7: call, -, -, f\n8: endu, main, -, -\n",
                                 bounds_params[row], row ? 11 : 77, row ? 77 : 11));
    Outcome native = shell("pclc run -fregalloc p.imm");
    ck_assert_int_eq(native.status, 3);
    ck_assert_str_eq(native.err, shell("pclc run --interpret p.imm").err);
}

TEST(zeros_take_no_room_in_the_executable)
{
    skip_without_x86();
    const char *command =
        "pclc --emit=exe %s \"$ROOT/examples/passes/zero-initialized-in-bss.pcl\" -o p"
        " && test $(wc -c < p) %s 800000";
    shell_output(command, "", "-lt");
    shell_output(command, "-fno-zero-initialized-in-bss", "-gt");
}
