/* The warnings: where they are given, where they must not be, and their options. */
#include "tests/unit/cli.h"
#include "tests/unit/front.h"

#include <glob.h>

static const Mistake by_default[] = {
    {"program p; function f(b : boolean) : real; begin if b then result := 1 end; begin end.",
     "1:72", "without setting 'result'", WARNING_RESULT_UNSET, false},
    {"program p; function f(b : boolean) : real; begin if b then return; result := 1 end; begin "
     "end.",
     "1:60", "-Wresult-unset", WARNING_RESULT_UNSET, false},
    {"program p; function f() : real; label l; begin goto l; result := 1; l: end; begin end.",
     "1:72", "every path", WARNING_RESULT_UNSET, false},
    {"program p; var s : integer; begin while true do s := s + s end.", "1:54",
     "read before it is set", WARNING_UNINITIALIZED, false},
    {"program p; var s : ^real; begin s^ := 1; new s end.", "1:33", "1:16: note",
     WARNING_UNINITIALIZED, false},
    {"program p; var s : real; procedure q(); begin writeReal(s) end; begin q() end.", "1:57",
     "'s'", WARNING_UNINITIALIZED, false},
    {"a[5] := 1", "6:3", "indices 0 to 4", WARNING_ARRAY_BOUNDS, false},
    {"i := q^[1 - 2]", "6:9", "index -1", WARNING_ARRAY_BOUNDS, false},
    {"i := i mod 0", "6:8", "division by zero", WARNING_DIVISION_BY_ZERO, false},
    {"r := r / (2 - 2)", "6:8", "infinity", WARNING_DIVISION_BY_ZERO, false},
    {"\"abc\"[1] := 'x'", "6:1", "string literal", WARNING_STRING_WRITE, false},
    {"readString(3, \"abc\")", "6:15", "array [4] of char", WARNING_STRING_WRITE, false},
};

TEST_ROWS(a_doubtful_program_gets_one_warning, COUNT_OF(by_default))
{
    assert_diagnosed(&by_default[row], "");
}

static const Mistake under_all[] = {
    {"program p; var x : real; begin end.", "1:16", "never used", WARNING_UNUSED_VARIABLE, false},
    {"program p; label l; begin l: end.", "1:18", "no 'goto'", WARNING_UNUSED_LABEL, false},
    {"program p; procedure q(n : real); begin q(1) end; begin end.", "1:22", "never called",
     WARNING_UNUSED_SUBPROGRAM, false},
    {"program p; begin return; writeChar('a'); writeChar('b') end.", "1:26", "never run",
     WARNING_UNREACHABLE, false},
    {"program p; begin while true do writeChar('y'); return end.", "1:48", "never run",
     WARNING_UNREACHABLE, false},
};

TEST_ROWS(some_warnings_need_wall, COUNT_OF(under_all))
{
    assert_diagnosed(&under_all[row], "-Wall");
    ck_assert_str_eq(diagnostics_of("", under_all[row].text), "");
}

/* `statements` start on line 3, in a procedure with the value parameters `n` and `m`. */
static const char *in_procedure(const char *statements)
{
    return arena_printf(test_arena(),
                        "program p; procedure g(); begin end; procedure s(var k : integer); begin "
                        "k := 1 end;\nprocedure q(n, m : integer); begin\n%s\nend;\n"
                        "var k : integer; begin g(); s(k); q(1, 2) end.",
                        statements);
}

static const Mistake silent_bugs[] = {
    {"while n > 0 do;\nbegin g() end", "3:13", "-Wempty-body", WARNING_EMPTY_BODY, false},
    {"while readBoolean() do;\n  g()", "3:21", "after 'do'", WARNING_EMPTY_BODY, false},
    {"if n > 0 then; g()", "3:10", "after 'then'", WARNING_EMPTY_BODY, false},
    {"if n > 0 then g() else;\ng()", "3:19", "after 'else'", WARNING_EMPTY_BODY, false},
    {"while n > 0 do\n  g();\n  g()", "5:3", "3:1: note", WARNING_MISLEADING_INDENTATION, false},
    {"if n > 0 then\r\n\tg();\r\n\r\n\tg()", "6:2", "'if'", WARNING_MISLEADING_INDENTATION, false},
    {"if n > 0 then g()\nelse if m > 0 then g()\nelse\n  g();\n  g()", "7:3", "'else'",
     WARNING_MISLEADING_INDENTATION, false},
    {"while n > 0 do\n  if m > 0 then begin\n    g()\n  end;\n  g()", "7:3", "'while'",
     WARNING_MISLEADING_INDENTATION, false},
    {"while n > 0 do\n  g(); g()", "4:8", "'while'", WARNING_MISLEADING_INDENTATION, false},
    {"if n > 0 then\n  if m > 0 then g()\nelse g()", "5:1", "4:3: note", WARNING_DANGLING_ELSE,
     false},
    {"if n > 0 then\n  while m > 0 do\n    if m > 1 then g()\nelse g()", "6:1", "nearest",
     WARNING_DANGLING_ELSE, false},
    {"if n > 0 then if m > 0 then g() else g()", "3:33", "nearest", WARNING_DANGLING_ELSE, false},
    {"n := n + m", "3:1", "'var n'", WARNING_PARAMETER_SET, false},
    {"writeInteger(n); while m > 0 do n := 1", "3:33", "2:13: note", WARNING_PARAMETER_SET, false},
};

TEST_ROWS(a_silent_bug_is_found_under_wall, COUNT_OF(silent_bugs))
{
    Mistake mistake = silent_bugs[row];
    mistake.text = in_procedure(mistake.text);
    assert_diagnosed(&mistake, "-Wall");
    ck_assert_str_eq(diagnostics_of("", mistake.text), "");
}

static const char *const honest_statements[] = {
    "while readChar() <> '\\n' do ;\ng()",
    "if n > 0 then else g()",
    "while n > 0 do begin end",
    "if n > 0 then\n  g();\ng()",
    "if n > 0 then\ng();\ng()",
    "if n > 0 then\n  begin g() end;\n  g()",
    "\tif n > 0 then\n        g();\n        g()",
    "if n > 0 then\n  if m > 0 then g()\n  else g()",
    "if n > 0 then\n  if m > 0 then g() else g()",
    "if n > 0 then begin\n  if m > 0 then g()\nend\nelse g()",
    "n := n + 1; writeInteger(n)",
    "while n > 0 do n := n - 1",
    "while m > 0 do begin writeInteger(n); if m > 1 then while m > 2 do n := 1 end",
    "s(n); n := 2",
};

TEST_ROWS(honest_layout_and_working_copies_get_no_warning, COUNT_OF(honest_statements))
{
    ck_assert_str_eq(diagnostics_of("-Wall", in_procedure(honest_statements[row])), "");
}

static const char *const blameless[] = {
    "function f() : real; begin if b() then result := 1 else result := 2 end; begin",
    "function f() : real; begin while true do begin result := 1; return end end; begin",
    "procedure s(var r : real); begin end; function f() : real; begin s(result) end; begin",
    "function f() : ^real; begin new result end; begin",
    "var x : real; procedure s(); begin x := 1 end; begin s(); use(x)",
    "var x : real; procedure s(); begin use(x) end; begin x := 1; s()",
    "var x : real; p : ^real; begin p := @x; p^ := 1; use(x)",
    "var x : real; begin while true do begin if b() then use(x); x := 1 end",
    "var x : real; begin while b() or (x > 0) do x := 1",
    "var x : real; label a, z; begin goto z; a: use(x); return; z: x := 1; goto a",
    "var x : real; label a; begin while b() do begin if b() then goto a; use(x); a: x := 1 end",
    "var a : array [2] of real; begin use(a[0] / 0.0 + a[2 - 1])",
};

TEST_ROWS(no_false_alarm, COUNT_OF(blameless))
{
    const char *program =
        arena_printf(test_arena(),
                     "program p; function b() : boolean; begin result := readBoolean() end;\n"
                     "procedure use(r : real); begin writeReal(r) end;\n%s end.",
                     blameless[row]);
    ck_assert_str_eq(diagnostics_of("", program), "");
}

TEST(the_examples_have_no_warnings)
{
    glob_t examples;
    ck_assert_int_eq(glob("examples/{,bench/}*.pcl", GLOB_BRACE, NULL, &examples), 0);
    for (size_t i = 0; i < examples.gl_pathc; i++) {
        const char *warnings = diagnostics_of("-Wall", read_whole_file(examples.gl_pathv[i]));
        ck_assert_msg(!*warnings, "%s:\n%s", examples.gl_pathv[i], warnings);
    }
    globfree(&examples);
}

TEST(options_choose_among_the_warnings)
{
    const char *program = "program p; var x : real; begin writeInteger(1 div 0) end.";
    ck_assert_str_eq(diagnostics_of("-Wall -w", program), "");
    ck_assert_str_eq(diagnostics_of("-Wno-div-by-zero", program), "");
    assert_contains(diagnostics_of("-Wno-div-by-zero -Wdiv-by-zero", program), "warning: division");
    assert_contains(diagnostics_of("-Wunused-variable", program), "[W706, -Wunused-variable]");
    assert_lacks(diagnostics_of("-Wno-unused-variable -Wall", program), "W706");
    assert_contains(diagnostics_of("-Werror -Wall", program), "error: division");
    assert_contains(diagnostics_of("-Werror -Wall", program), "error: the variable");
    const char *one_fatal = diagnostics_of("-Werror=unused-variable", program);
    assert_contains(one_fatal, "error: the variable");
    assert_contains(one_fatal, "warning: division");
    assert_contains(diagnostics_of("-Wno-error=div-by-zero -Werror", program), "warning: division");
    ck_assert(!warning_option_take(&(WarningSettings){0}, "-Wnonsense"));
}
