/* The messages of semantic analysis. tests/conformance/sema has a program for each rule. */
#include "tests/unit/front.h"
#include "tests/unit/quads.h"

static const Mistake mistakes[] = {
    {"program p; var a : array of integer; begin a[0] := 1 end.", "1:20", ERROR_ARRAY_SIZE,
     "give a size", false},
    {"program p; var a : array [2] of array of real; begin a[0][0] := 1 end.", "1:33",
     ERROR_ARRAY_SIZE, "an array's element", false},
    {"program p; var a : array [0] of real; begin end.", "1:20", ERROR_ARRAY_SIZE, "at least 1",
     false},
    {"set(i + 1)", "6:5", ERROR_NOT_A_PLACE, "4:45: note: 'n' is declared here", false},
    {"writeString('a')", "6:13", ERROR_NOT_A_PLACE, "writeString(var s : array of char)", false},
    {"f(1)", "6:1", ERROR_KIND_OF_CALL, "use its result", false},
    {"i := g()", "6:6", ERROR_KIND_OF_CALL, "has no value", false},
    {"program p; procedure q(a : array of real); begin a[0] := 1 end; begin end.", "1:24",
     ERROR_ARRAY_BY_VALUE, "write 'var a'", true},
    {"program p; function f() : array [2] of real; begin end; begin end.", "1:27",
     ERROR_ARRAY_BY_VALUE, "return a pointer", false},
    {"b := c < 'z'", "6:8", ERROR_CHAR_ORDER, "ord(a) < ord(b)", true},
    {"program p; function f() : integer; begin f := 1 end; begin end.", "1:42", ERROR_RESULT,
     "write 'result'", true},
    {"result := 1", "6:1", ERROR_RESULT, "the main program", false},
    {"p := p + 1", "6:8", ERROR_POINTER_ARITHMETIC, "no pointer arithmetic", false},
    {"program p; procedure a(); begin b(); b() end;\nprocedure b(); begin a() end; begin end.",
     "1:33", ERROR_NEEDS_FORWARD, "2:11: note: 'b' is declared here", false},
    {"program p; forward procedure q(); begin end.", "1:30", ERROR_FORWARD, "never defined", false},
    {"program p; forward procedure q(n : real); procedure q(var n : real); begin end; begin end.",
     "1:53", ERROR_FORWARD, "'var' of parameter 1", false},
    {"i := (i + j) / 2", "6:14", ERROR_REAL_QUOTIENT, "write 'div'", true},
    {"a[i / 2 + j / 2] := 0", "6:5", ERROR_REAL_QUOTIENT, "an index", true},
    {"i := r / 2", "6:6", ERROR_TYPE_MISMATCH, "'trunc' or 'round'", true},
    {"writeln(\"a\"); writeln(i)", "6:1", ERROR_UNDECLARED, "writeString", false},
    {"i := readInteger", "6:6", ERROR_MISSING_PARENTHESES, "'readInteger()'", true},
    {"writeinteger(i)", "6:1", ERROR_UNDECLARED, "did you mean 'writeInteger'? Case matters", true},
    {"program p; var count : integer; begin cuont := 1 end.", "1:39", ERROR_UNDECLARED,
     "1:16: note: 'count'", true},
    {"b := True", "6:6", ERROR_UNDECLARED, "'true'", true},
    {"k := 1; k := k + k", "6:1", ERROR_UNDECLARED, "declare it with 'var'", false},
    {"program p; procedure q(); begin x := 1 end; var x : real; begin end.", "1:33",
     ERROR_UNDECLARED, "move that up", false},
    {"program p; var x : real; x : char; begin x := 1; x := 'a' end.", "1:26", ERROR_REDECLARED,
     "1:16: note", false},
    {"i := a(1)", "6:6", ERROR_WRONG_KIND_OF_NAME, "square brackets", false},
    {"goto i", "6:6", ERROR_WRONG_KIND_OF_NAME, "not a label", false},
    {"program p; label l; begin goto l end.", "1:32", ERROR_LABEL, "never placed", false},
    {"program p; label l; begin l: ; l: end.", "1:32", ERROR_LABEL, "first placed here", false},
    {"c := \"a\"", "6:6", ERROR_TYPE_MISMATCH, "single quotes", false},
    {"if i then g()", "6:4", ERROR_TYPE_MISMATCH, "compare it", false},
    {"i := p", "6:6", ERROR_TYPE_MISMATCH, "with '^'", false},
    {"set(r)", "6:5", ERROR_TYPE_MISMATCH, "'integer', not 'real'", false},
    {"q^ := a", "6:1", ERROR_TYPE_MISMATCH, "unknown size", false},
    {"q[0] := 1", "6:2", ERROR_OPERAND, "write '^'", true},
    {"i := i^", "6:7", ERROR_OPERAND, "needs a pointer", false},
    {"b := not i = j", "6:6", ERROR_OPERAND, "parentheses", false},
    {"i := 1 + (b * 2) + 3", "6:13", ERROR_OPERAND, "'*' needs two numbers", false},
    {"i := f(1, 2)", "6:6", ERROR_ARGUMENT_COUNT, "takes 1 argument, not 2", false},
    {"new q", "6:5", ERROR_NEW_OR_DISPOSE, "'new [n]'", false},
    {"dispose [] p", "6:12", ERROR_NEW_OR_DISPOSE, "without brackets", false},
    {"program p; var a : array [134217729] of real; begin end.", "1:20", ERROR_LIMIT,
     "1 GiB for one type", false},
    {"program p; var a : array [9223372036854775807] of real; begin end.", "1:20", ERROR_LIMIT,
     "1 GiB", false},
    {"program p; var a, b, c : array [600000000] of char; begin end.", "1:19", ERROR_LIMIT,
     "1 GiB together", false},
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
