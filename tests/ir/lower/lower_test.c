/* The quadruples that lowering writes. What they compute is tested in tests/conformance/run. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

static const char *lowered(const char *program)
{
    return optimize_with("-O0 -w --verify", program);
}

TEST(a_loop_reads_like_the_textbooks)
{
    ck_assert_str_eq(lowered("program p; var i, n : integer;\n"
                             "begin while i < n do if i > 2 then i := i + 1 end."),
                     "1: unit, p, -, -\n"
                     "2: <, i, n, 4\n"
                     "3: jump, -, -, 9\n"
                     "4: >, i, 2, 6\n"
                     "5: jump, -, -, 2\n"
                     "6: +, i, 1, $1\n"
                     "7: :=, $1, -, i\n"
                     "8: jump, -, -, 2\n"
                     "9: endu, p, -, -\n");
}

TEST(only_variables_that_need_an_address_are_in_memory)
{
    const Program *program =
        test_program("-O0 -w", "program p; var plain, shared, pointed : integer; q : ^integer;\n"
                               "procedure f(); var own, kept : integer; a : array [2] of char;\n"
                               "  procedure g(); begin kept := shared end;\n"
                               "begin own := 1 end;\n"
                               "begin plain := 1; q := @pointed end.");
    ck_assert_int_eq(program->globals.count, 2);
    ck_assert_str_eq(program->globals.items[0]->name, "shared");
    ck_assert_str_eq(program->globals.items[1]->name, "pointed");
    ck_assert_int_eq(program->fields.count, 1);
    ck_assert_str_eq(program->fields.items[0]->name, "kept");
    ck_assert_int_eq(test_function(program, "f")->slots.count, 2);
}

TEST(only_subprograms_that_need_a_link_take_one)
{
    const Program *program = test_program(
        "-O0", "program p; procedure outer(n : integer);\n"
               "  procedure alone(); begin end;\n"
               "  forward procedure user();\n"
               "  procedure caller(); begin user() end;\n"
               "  procedure user(); procedure deep(); begin n := 1 end; begin deep() end;\n"
               "begin alone(); caller() end; begin outer(0) end.");
    ck_assert_int_eq(test_function(program, "alone")->params.count, 0);
    ck_assert_int_eq(test_function(program, "caller")->params.count, 1);
    ck_assert_int_eq(test_function(program, "user")->slots.count, 0);
    ck_assert_int_eq(test_function(program, "deep")->params.count, 1);
    ck_assert_int_eq(program->fields.count, 1); /* n, and no stored link */
}

TEST(a_far_variable_is_reached_by_a_loop)
{
    enum {
        DEPTH = 40
    };
    Text text = {0};
    text_add(&text, "program p;\n");
    for (int i = 0; i < DEPTH; i++)
        text_printf(&text, "procedure p%d(v%d : integer);\n", i, i);
    text_printf(&text, "begin writeInteger(v0 + 1000 * v20 + v%d) end;\n", DEPTH - 2);
    for (int i = DEPTH - 2; i > 0; i--)
        text_printf(&text, "begin p%d(v%d + 1) end;\n", i + 1, i - 1);
    text_add(&text, "begin p1(v0) end; begin p0(100) end.");
    const char *program = keep_text(&text);
    ck_assert_int_eq(occurrences(lowered(program), ": >, links"), 2);
    write_test_file("p.pcl", program);
    ck_assert_str_eq(shell_output("pclc run --interpret p.pcl"), "110219"); /* v(2k) is 100 + k */
}

TEST(literals_are_folded_and_a_literal_divisor_needs_no_check)
{
    const char *quads = lowered("program p; var i : integer; r : real;\n"
                                "begin r := r * -2; i := i div -3; i := i mod 0 end.");
    assert_contains(quads, "*, r, -2.0, ");
    assert_contains(quads, "div, i, -3, ");
    ck_assert_int_eq(occurrences(quads, "check-"), 1);
}

TEST(only_input_and_output_are_calls)
{
    const char *quads = lowered("program p; begin writeChar(chr(trunc(sqrt(pi())))) end.");
    ck_assert_int_eq(occurrences(quads, "call"), 1);
    ck_assert_int_eq(occurrences(quads, "check-"), 2);
}

TEST(code_that_nothing_leads_to_is_dropped)
{
    const char *quads =
        lowered("program p; label l; begin return; l: writeInteger(1); goto l end.");
    ck_assert_str_eq(quads, "1: unit, p, -, -\n2: endu, p, -, -\n");
}

TEST(checks_and_calls_have_the_positions_of_the_contract)
{
    const Program *program =
        test_program("-O0 -w", "program p; var q : ^array of integer; begin\n"
                               "writeInteger(q^[0] div q^[1]); dispose [] q end.");
    Text columns = {0};
    for (const Quad *quad = program->main->entry->first; quad; quad = quad->next)
        if (op_is(quad->op, OP_CHECKS | OP_CALLS))
            text_printf(&columns, "%d:%d ", quad->pos.line, quad->pos.column);
    ck_assert_str_eq(keep_text(&columns), "2:15 2:16 2:25 2:26 2:20 2:1 2:32 ");
}
