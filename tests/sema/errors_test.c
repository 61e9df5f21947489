/* The messages of semantic analysis. tests/conformance/sema has a program for each rule. */
#include "tests/unit/front.h"
#include "tests/unit/quads.h"

static const Mistake mistakes[] = {
    {"program p; var a : array of integer; begin a[0] := 1 end.", "1:20", "give a size",
     ERROR_ARRAY_SIZE, false},
    {"program p; var a : array [2] of array of real; begin a[0][0] := 1 end.", "1:33",
     "an array's element", ERROR_ARRAY_SIZE, false},
    {"program p; var a : array [0] of real; begin end.", "1:20", "at least 1", ERROR_ARRAY_SIZE,
     false},
    {"set(i + 1)", "6:5", "4:45: note: 'n' is declared here", ERROR_NOT_A_PLACE, false},
    {"writeString('a')", "6:13", "writeString(var s : array of char)", ERROR_NOT_A_PLACE, true},
    {"writeString('\\n')", "6:13", "write double quotes", ERROR_NOT_A_PLACE, true},
    {"f(1)", "6:1", "use its result", ERROR_KIND_OF_CALL, false},
    {"i := g()", "6:6", "has no value", ERROR_KIND_OF_CALL, false},
    {"program p; procedure q(a : array of real); begin a[0] := 1 end; begin end.", "1:24",
     "write 'var a'", ERROR_ARRAY_BY_VALUE, true},
    {"program p; function f() : array [2] of real; begin end; begin end.", "1:27",
     "return a pointer", ERROR_ARRAY_BY_VALUE, false},
    {"b := c < 'z'", "6:8", "ord(a) < ord(b)", ERROR_CHAR_ORDER, true},
    {"program p; function f() : integer; begin f := 1 end; begin end.", "1:42", "write 'result'",
     ERROR_RESULT, true},
    {"result := 1", "6:1", "the main program", ERROR_RESULT, false},
    {"p := p + 1", "6:8", "no pointer arithmetic", ERROR_POINTER_ARITHMETIC, false},
    {"program p; procedure a(); begin b(); b() end;\nprocedure b(); begin a() end; begin end.",
     "1:33", "2:11: note: 'b' is declared here", ERROR_NEEDS_FORWARD, false},
    {"program p; forward procedure q(); begin end.", "1:30", "never defined", ERROR_FORWARD, false},
    {"program p; forward procedure q(n : real); procedure q(var n : real); begin end; begin end.",
     "1:53", "'var' of parameter 1", ERROR_FORWARD, false},
    {"i := (i + j) / 2", "6:14", "write 'div'", ERROR_REAL_QUOTIENT, true},
    {"a[i / 2 + j / 2] := 0", "6:5", "an index", ERROR_REAL_QUOTIENT, true},
    {"i := r / 2", "6:6", "'trunc' or 'round'", ERROR_TYPE_MISMATCH, true},
    {"writeln(\"a\"); writeln(i)", "6:1", "writeString", ERROR_UNDECLARED, false},
    {"i := readInteger", "6:6", "'readInteger()'", ERROR_MISSING_PARENTHESES, true},
    {"writeinteger(i)", "6:1", "did you mean 'writeInteger'? Case matters", ERROR_UNDECLARED, true},
    {"program p; var count : integer; begin cuont := 1 end.", "1:39", "1:16: note: 'count'",
     ERROR_UNDECLARED, true},
    {"b := True", "6:6", "'true'", ERROR_UNDECLARED, true},
    {"k := 1; k := k + k", "6:1", "declare it with 'var'", ERROR_UNDECLARED, false},
    {"program p; procedure q(); begin x := 1 end; var x : real; begin end.", "1:33", "move that up",
     ERROR_UNDECLARED, false},
    {"program p; var x : real; x : char; begin x := 1; x := 'a' end.", "1:26", "1:16: note",
     ERROR_REDECLARED, false},
    {"i := a(1)", "6:6", "square brackets", ERROR_WRONG_KIND_OF_NAME, false},
    {"goto i", "6:6", "not a label", ERROR_WRONG_KIND_OF_NAME, false},
    {"program p; label l; begin goto l end.", "1:32", "never placed", ERROR_LABEL, false},
    {"program p; label l; begin l: ; l: end.", "1:32", "first placed here", ERROR_LABEL, false},
    {"c := \"a\"", "6:6", "single quotes", ERROR_TYPE_MISMATCH, false},
    {"if i then g()", "6:4", "compare it", ERROR_TYPE_MISMATCH, false},
    {"i := p", "6:6", "with '^'", ERROR_TYPE_MISMATCH, false},
    {"set(r)", "6:5", "'integer', not 'real'", ERROR_TYPE_MISMATCH, false},
    {"q^ := a", "6:1", "unknown size", ERROR_TYPE_MISMATCH, false},
    {"q[0] := 1", "6:2", "write '^'", ERROR_OPERAND, true},
    {"i := i^", "6:7", "needs a pointer", ERROR_OPERAND, false},
    {"b := not i = j", "6:6", "parentheses", ERROR_OPERAND, false},
    {"i := 1 + (b * 2) + 3", "6:13", "'*' needs two numbers", ERROR_OPERAND, false},
    {"i := f(1, 2)", "6:6", "takes 1 argument, not 2", ERROR_ARGUMENT_COUNT, false},
    {"new q", "6:5", "'new [n]'", ERROR_NEW_OR_DISPOSE, false},
    {"dispose [] p", "6:12", "without brackets", ERROR_NEW_OR_DISPOSE, false},
    {"program p; var a : array [134217729] of real; begin end.", "1:20", "1 GiB for one type",
     ERROR_LIMIT, false},
    {"program p; var a : array [9223372036854775807] of real; begin end.", "1:20", "1 GiB",
     ERROR_LIMIT, false},
    {"program p; var a, b, c : array [600000000] of char; begin end.", "1:19", "1 GiB together",
     ERROR_LIMIT, false},
};

TEST_ROWS(a_semantic_mistake_gets_one_error, COUNT_OF(mistakes))
{
    assert_diagnosed(&mistakes[row], "-w");
}

TEST(separate_errors_are_all_reported_in_order)
{
    const char *errors = diagnostics_of("", with_statements("i := b;\nk := 1;\nif r then g(1)"));
    ck_assert_int_eq(occurrences(errors, "error:"), 4);
    ck_assert(strstr(errors, "p.pcl:6:") < strstr(errors, "p.pcl:7:"));
}

TEST(exactly_one_gibibyte_is_within_the_limits)
{
    ck_assert_str_eq(diagnostics_of("", "program p; var a : array [134217728] of real; begin end."),
                     "");
}
