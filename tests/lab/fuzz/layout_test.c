/* Tests of the layout of the fuzzer's programs. */
#include "lab/fuzz/layout.h"
#include "tests/unit/unit.h"

static const char laid_out[] = "program p;\n"
                               "  var x : integer;\n"
                               "  procedure f(a : integer; var b : char);\n"
                               "    label out;\n"
                               "  begin\n"
                               "    if a > 0 then begin\n"
                               "      b := ';';\n"
                               "    end else begin\n"
                               "    end;\n"
                               "    out:;\n"
                               "  end;\n"
                               "begin\n"
                               "  (* sets x *) x := 1; x := 2;\n"
                               "  writeString(\"begin; end\");\n"
                               "end.\n";

TEST(each_statement_gets_an_indented_line)
{
    const char *source = "program p; var x : integer; procedure f(a : integer; var b : char); "
                         "label out; begin if a > 0 then begin ;; b := ';' end else begin end; "
                         "out: end; begin (* sets x *) x := 1; x := 2;\n"
                         "writeString(\"begin; end\") end.";
    ck_assert_str_eq(lay_out(test_arena(), source), laid_out);
}

TEST(laying_out_twice_changes_nothing)
{
    ck_assert_str_eq(lay_out(test_arena(), laid_out), laid_out);
}

TEST(the_input_is_taken_from_the_comments)
{
    Text input = {0};
    program_input("(* input: 12 *) a; (* other *) (* input:  *) b; (* input: two words *)", &input);
    ck_assert_str_eq(input.bytes, "12\n\ntwo words\n");
    text_free(&input);
}

TEST(a_token_is_found_only_whole_and_outside_literals)
{
    ck_assert(has_token("x1 := x12", "x12"));
    ck_assert(!has_token("x12 := 'x' (* x1 *) \"x1\"", "x1"));
    ck_assert_uint_eq(token_length("4.9e-324-1"), 8);
    ck_assert_uint_eq(token_length("'\\'' x"), 4);
}
