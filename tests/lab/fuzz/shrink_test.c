/* Tests of the shrinker, with properties that need only the front end. */
#include "driver/pipeline.h"
#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/layout.h"
#include "lab/fuzz/shrink.h"
#include "tests/unit/unit.h"

#include <math.h>

#include <stdio.h>

/* `data` is a token that the program must keep. */
static bool is_valid_and_has(void *data, const char *candidate)
{
    if (!has_token(candidate, data))
        return false;
    Options options = {0};
    Compilation *compilation = compilation_new(&options, "p.pcl", candidate, strlen(candidate));
    bool is_valid = compile_to_quads(compilation) == STATUS_OK;
    compilation_free(compilation);
    return is_valid;
}

static const char *shrunk(const char *source, bool is_portable, const char *token)
{
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    return shrink_program(test_arena(), lay_out(test_arena(), source), is_portable,
                          is_valid_and_has, (void *)token, INFINITY);
}

TEST(statements_blocks_declarations_and_operands_go)
{
    const char *source = "program p; var x : integer; var y : integer; procedure f(); begin y := 1 "
                         "end; begin f(); while x < 9 do begin if y > 0 then begin y := 2 end else "
                         "begin x := (y + (x * 77)) end end; f() end.";
    ck_assert_str_eq(shrunk(source, false, "77"),
                     "program p;\n  var x : integer;\nbegin\n  x := 77;\nend.\n");
}

TEST(a_parameter_goes_with_its_arguments)
{
    const char *source = "program p; var x : integer; procedure f(var a : integer; b : integer; "
                         "var c : integer); begin end; begin f(x, 77, x) end.";
    ck_assert_str_eq(shrunk(source, false, "77"), "program p;\n  procedure f(b : integer);\n"
                                                  "  begin\n  end;\nbegin\n  f(77);\nend.\n");
}

TEST(a_portable_program_keeps_the_first_values_of_its_variables)
{
    const char *source =
        "program p; var x : integer; var y : integer; begin (* sets x *) x := 12;\n"
        "(* sets y *) y := 34;\n y := 5; x := 77 end.";
    ck_assert_str_eq(shrunk(source, true, "77"), "program p;\n  var x : integer;\nbegin\n"
                                                 "  (* sets x *) x := 12;\n  x := 77;\nend.\n");
}

TEST_ROWS(a_generated_program_shrinks_to_a_few_lines, 3)
{
    const char *source = generate_program(test_arena(), (uint64_t)row, false, 0);
    int lines = 0;
    for (const char *at = shrunk(source, false, "while"); *at; at++)
        lines += *at == '\n';
    ck_assert_int_le(lines, 12);
}
