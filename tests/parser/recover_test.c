/* Syntax errors: one message for each mistake, and none for its echoes. */
#include "lexer/scanner.h"
#include "tests/unit/cli.h"
#include "tests/unit/front.h"
#include "tests/unit/quads.h"

#include <glob.h>

static const Mistake mistakes[] = {
    {"writeln; g()", "6:1", "no 'writeln'", ERROR_FOREIGN_CONSTRUCT, true},
    {"if b then g() elif b then g()", "6:15", "'else if'", ERROR_FOREIGN_CONSTRUCT, true},
    {"i++; g()", "6:2", "n := n + 1", ERROR_FOREIGN_OPERATOR, true},
    {"program p; procedure q(); forward; begin end.", "1:27", "before the header",
     ERROR_FOREIGN_CONSTRUCT, false},
    {"program p; const n = 5;\nvar a : array [n] of real; begin end.", "1:12", "no 'const'",
     ERROR_FOREIGN_CONSTRUCT, false},
    {"if b then exit; g()", "6:11", "write 'return'", ERROR_FOREIGN_CONSTRUCT, true},
    {"program p; uses crt; begin end.", "1:12", "no 'uses'", ERROR_FOREIGN_CONSTRUCT, false},
    {"do g() while b", "6:1", "no 'do ... while'", ERROR_FOREIGN_CONSTRUCT, false},
    {"new(p, 10)", "6:6", "'new [n] p'", ERROR_FOREIGN_CONSTRUCT, false},
    {"i := *p; g()", "6:6", "write 'p^'", ERROR_FOREIGN_OPERATOR, false},
    {"*p := 1; g()", "6:1", "write 'p^'", ERROR_FOREIGN_OPERATOR, false},
    {"i := i ^ 2; g()", "6:8", "no powers", ERROR_FOREIGN_OPERATOR, false},
    {"program p; var a : array [2][3] of real; begin end.", "1:29", "one size", ERROR_ARRAY_SYNTAX,
     true},
    {"i = 1", "6:3", "write ':='", ERROR_ASSIGNMENT_SIGN, true},
    {"if i := 1 then g()", "6:6", "write '='", ERROR_ASSIGNMENT_SIGN, true},
    {"i : = 1", "6:3", "without a space", ERROR_ASSIGNMENT_SIGN, true},
    {"if b then g();\nelse g()", "6:14", "remove it", ERROR_SEMICOLON_BEFORE_ELSE, true},
    {"if b then g(); g() else g()", "6:20", "has no 'if'", ERROR_UNBALANCED_BLOCK, false},
    {"i := 1\nj := 2", "6:7", "expected ';'", ERROR_MISSING_SEMICOLON, true},
    {"while b do begin g() end\ng()", "6:25", "expected ';'", ERROR_MISSING_SEMICOLON, true},
    {"program p; var x : integer\nbegin end.", "1:27", "expected ';'", ERROR_MISSING_SEMICOLON,
     true},
    {"for i := 1 to 5 do begin g(); g() end", "6:1", "no 'for'", ERROR_FOREIGN_CONSTRUCT, false},
    {"for (i := 0; i < 5; i := i + 1) g()", "6:1", "no 'for'", ERROR_FOREIGN_CONSTRUCT, false},
    {"repeat\ng();\ni := 1\nuntil i > 0;\ng()", "6:1", "no 'repeat", ERROR_FOREIGN_CONSTRUCT,
     false},
    {"repeat g(); until b", "6:1", "no 'repeat", ERROR_FOREIGN_CONSTRUCT, false},
    {"program p;\nconst n = 5;\nm = 6;\nvar x : integer; begin x := n end.", "2:1", "no 'const'",
     ERROR_FOREIGN_CONSTRUCT, false},
    {"program p; var x : integer;\nconst n = 5;\nbegin x := n end.", "2:1", "no 'const'",
     ERROR_FOREIGN_CONSTRUCT, false},
    {"case i of 1: g(); 2: g() end", "6:1", "no 'case'", ERROR_FOREIGN_CONSTRUCT, false},
    {"while b do break", "6:12", "'goto'", ERROR_FOREIGN_CONSTRUCT, false},
    {"program p; type t = integer; begin end.", "1:12", "no 'type'", ERROR_FOREIGN_CONSTRUCT,
     false},
    {"program p; var s : string; begin end.", "1:20", "of char", ERROR_FOREIGN_CONSTRUCT, false},
    {"program p; var x : integer = 5; begin end.", "1:28", "no initial value",
     ERROR_FOREIGN_CONSTRUCT, false},
    {"var k : integer; k := 1", "6:1", "before the 'begin'", ERROR_FOREIGN_CONSTRUCT, false},
    {"return i + 1", "6:1", "result :=", ERROR_FOREIGN_CONSTRUCT, false},
    {"program p; var a : array [1..n] of real; begin end.", "1:27", "not a range",
     ERROR_ARRAY_SYNTAX, false},
    {"program p; var a : array [n] of real; begin end.", "1:27", "integer literal",
     ERROR_ARRAY_SYNTAX, false},
    {"program p; var a : array [2, 3] of real; begin end.", "1:27", "one size", ERROR_ARRAY_SYNTAX,
     false},
    {"m[i, j] := 1", "6:4", "a[i][j]", ERROR_ARRAY_SYNTAX, true},
    {"g; g()", "6:2", "write 'g()'", ERROR_MISSING_PARENTHESES, true},
    {"program p; procedure q; begin end; begin end.", "1:23", "write 'q()'",
     ERROR_MISSING_PARENTHESES, true},
    {"if i < j and j < 3 or i = 2 then g()", "6:16", "needs parentheses", ERROR_CHAINED_COMPARISON,
     true},
    {"b := 1 < i < 3", "6:12", "do not chain", ERROR_CHAINED_COMPARISON, false},
    {"While b do g()", "6:1", "write 'while'", ERROR_MISSPELT_KEYWORD, true},
    {"if b tehn g()", "6:6", "did you mean 'then'", ERROR_MISSPELT_KEYWORD, true},
    {"program p; var x : int; begin end.", "1:20", "'integer'", ERROR_MISSPELT_KEYWORD, true},
    {"program p;\nbegin\n  while true do begin\n    return;\n  return\nend.", "4:12",
     "'begin' of line 3", ERROR_UNBALANCED_BLOCK, true},
    {"program p;\nbegin\n  while true do\n    return;\n    return\n  end;\n  return\nend.", "3:16",
     "'end' of line 6", ERROR_UNBALANCED_BLOCK, true},
    {"program p;\nprocedure q();\nbegin\n  return;\nbegin\nend.", "4:10", "'begin' of line 3",
     ERROR_UNBALANCED_BLOCK, true},
    {"i := (1 + 2; g()", "6:12", "expected ')'", ERROR_SYNTAX, true},
    {"if b g()", "6:5", "expected 'then'", ERROR_SYNTAX, true},
    {"while b then g()", "6:9", "expected 'do', not 'then'", ERROR_SYNTAX, true},
    {"i := 1 +; g()", "6:9", "expected an expression", ERROR_SYNTAX, false},
    {"i := 1); g()", "6:7", "remove it", ERROR_SYNTAX, true},
    {"i := ] ] ] ]; g()", "6:6", "expected an expression, not ']'", ERROR_SYNTAX, false},
    {"program p; var label : integer; begin label := 1; label := 2 end.", "1:16", "is a keyword",
     ERROR_SYNTAX, false},
    {"program p; begin end", "1:21", "expected '.'", ERROR_SYNTAX, true},
    {"program p; begin end. x", "1:23", "final '.'", ERROR_SYNTAX, false},
    {"begin end. (* program *)", "1:1", "'program NAME;'", ERROR_SYNTAX, false},
    {"(* no program *)", "1:1", "holds no program", ERROR_SYNTAX, false},
    {"f(1) := 2", "6:5", "a variable is needed", ERROR_NOT_A_PLACE, false},
    {"p := @5", "6:8", "a variable is needed", ERROR_NOT_A_PLACE, false},
};

TEST_ROWS(a_syntax_mistake_gets_one_error, COUNT_OF(mistakes))
{
    assert_diagnosed(&mistakes[row], "-w");
}

TEST(separate_syntax_errors_are_all_reported)
{
    const char *errors = diagnostics_of(
        "", with_statements(
                "i := (1 + 2;\nif b g();\nj := * ] 3;\nwhile i < do begin g() end;\nj = 2"));
    ck_assert_int_eq(occurrences(errors, "error:"), 5);
    for (int line = 6; line <= 10; line++)
        assert_contains(errors, arena_printf(test_arena(), "p.pcl:%d:", line));
}

TEST(after_plain_mistakes_the_types_are_checked_too)
{
    const char *errors = diagnostics_of("", with_statements("i := true\nb := i != j;\nj = 'a'"));
    ck_assert_int_eq(occurrences(errors, "error:"), 5);
    ck_assert_int_eq(occurrences(errors, "[E403]"), 2);
}

/* ---- Random slips in the examples ---- */

typedef VEC(SourceLine) Pieces;

/* Each token as the piece of `program` that it is. */
static Pieces split_into_tokens(const char *program)
{
    Diagnostics diagnostics = {.source = {"p.pcl", program, strlen(program)}};
    SourceLines lines = source_lines(&diagnostics.source, test_arena());
    Scanner scanner;
    scanner_open(&scanner, test_arena(), &(NameTable){0}, &diagnostics);
    Pieces pieces = {0};
    for (const Token *token; (token = scanner_next(&scanner))->kind != TOKEN_END_OF_FILE;) {
        SourceLine piece = {find_position(lines, token->span.begin), token->length};
        VEC_PUSH(test_arena(), &pieces, piece);
    }
    scanner_close(&scanner);
    return pieces;
}

/* The program without one token, or with that and the next exchanged. */
static const char *mutate(const char *program, const SourceLine *token, bool swaps)
{
    const char *after = token->bytes + token->length;
    int before = (int)(token->bytes - program);
    if (!swaps)
        return arena_printf(test_arena(), "%.*s %s", before, program, after);
    const SourceLine *next = token + 1;
    return arena_printf(test_arena(), "%.*s %.*s %.*s %.*s %s", before, program, (int)next->length,
                        next->bytes, (int)(next->bytes - after), after, (int)token->length,
                        token->bytes, next->bytes + next->length);
}

TEST(nine_in_ten_slips_of_one_token_get_exactly_one_error)
{
    glob_t examples;
    ck_assert_int_eq(glob("examples/*.pcl", 0, NULL, &examples), 0);
    uint64_t random = 1;
    int rejected = 0, with_one_error = 0;
    for (size_t file = 0; file < examples.gl_pathc; file++) {
        const char *program = read_whole_file(examples.gl_pathv[file]);
        Pieces tokens = split_into_tokens(program);
        for (int i = 0; tokens.items && i < 60; i++) {
            random = hash_mix(random, i + 1);
            const char *mutant = mutate(program, &tokens.items[random % (tokens.count - 1)], i % 2);
            int errors = occurrences(diagnostics_of("-w", mutant), ": error: ");
            rejected += errors > 0;
            with_one_error += errors == 1;
        }
    }
    globfree(&examples);
    ck_assert_int_ge(rejected, 300);
    ck_assert_int_ge(100 * with_one_error, 90 * rejected);
}
