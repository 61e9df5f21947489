/* Tokens, their positions, and lexical mistakes. */
#include "lexer/print.h"
#include "lexer/scanner.h"
#include "tests/unit/front.h"

static const char *tokens_of(const char *bytes, size_t length)
{
    Diagnostics diagnostics = {.source = {"p.pcl", bytes, length}};
    Text text = {0};
    print_tokens(&text, &diagnostics);
    diagnostics_render(&diagnostics, &text);
    diagnostics_free(&diagnostics);
    return keep_text(&text);
}

#define TOKENS_OF(literal) tokens_of(literal, sizeof(literal) - 1)

TEST(the_longest_match_wins)
{
    ck_assert_str_eq(
        TOKENS_OF("ifx<=1.5e3if 1else"),
        "1:1\tname\tifx\n1:4\tsymbol\t<=\n"
        "1:6\treal\t1.5e3\n1:11\tkeyword\tif\n1:14\tinteger\t1\n1:15\tkeyword\telse\n");
}

TEST(columns_count_characters_and_skip_the_byte_order_mark)
{
    ck_assert_str_eq(TOKENS_OF("\xEF\xBB\xBF\"αβ\" x\r\n\t(* γ\0\xFF *)y"),
                     "1:1\tstring\t\"αβ\"\n1:6\tname\tx\n2:11\tname\ty\n");
}

TEST(each_fixed_token_scans_as_itself)
{
    for (TokenKind kind = TOKEN_AND; kind < TOKEN_COUNT; kind++) {
        const char *text = token_spelling(kind);
        Diagnostics diagnostics = {.source = {"p.pcl", text, strlen(text)}};
        Scanner scanner;
        scanner_open(&scanner, test_arena(), &(NameTable){0}, &diagnostics);
        ck_assert_int_eq(scanner_next(&scanner)->kind, kind);
        ck_assert_int_eq(scanner_next(&scanner)->kind, TOKEN_END_OF_FILE);
        scanner_close(&scanner);
    }
}

TEST(a_file_that_is_not_utf8_text_gets_one_message)
{
    assert_contains(TOKENS_OF("\xFF\xFEp\0r\0"), "1:1: error: this file is saved as UTF-16");
    assert_contains(TOKENS_OF("\0p\0r\0o"), "UTF-16");
    assert_contains(TOKENS_OF("\177ELF\2\1\1\0\0$"), "binary file");
    assert_contains(TOKENS_OF("(**)\0$"), "1:5: error: a NUL byte");
    assert_lacks(TOKENS_OF("(**)\0$"), "'$'");
}

static const Mistake mistakes[] = {
    {"r := 5.; g()", "6:6", "write '5.0'", ERROR_NUMBER, true},
    {"i := 5.", "6:6", "write '5.0'", ERROR_NUMBER, false},
    {"r := .5", "6:6", "write '0.5'", ERROR_NUMBER, true},
    {"r := 1e5", "6:6", "write '1.0e5'", ERROR_NUMBER, true},
    {"i := 9223372036854775808", "6:6", "too large", ERROR_NUMBER, false},
    {"r := 1.0e999", "6:6", "too large", ERROR_NUMBER, false},
    {"b := i != j", "6:8", "write '<>'", ERROR_FOREIGN_OPERATOR, true},
    {"b := i == j", "6:8", "write '='", ERROR_FOREIGN_OPERATOR, true},
    {"i := i%j", "6:7", "write 'mod'", ERROR_FOREIGN_OPERATOR, true},
    {"b := i < j && j < 3", "6:12", "write 'and'", ERROR_FOREIGN_OPERATOR, false},
    {"b := !b", "6:6", "write 'not'", ERROR_FOREIGN_OPERATOR, true},
    {"i += 1", "6:3", "x := x +", ERROR_FOREIGN_OPERATOR, false},
    {"i := i − 1", "6:8", "write '-'", ERROR_FOREIGN_OPERATOR, true},
    {"g()\u037E g()", "6:4", "write ';'", ERROR_FOREIGN_OPERATOR, true},
    {"p := &i", "6:6", "write '@'", ERROR_FOREIGN_OPERATOR, true},
    {"b := b & b", "6:8", "write 'and'", ERROR_FOREIGN_OPERATOR, true},
    {"writeString('text')", "6:13", "double quotes: \"text\"", ERROR_CHARACTER_LITERAL, true},
    {"c := ''", "6:6", "exactly one", ERROR_CHARACTER_LITERAL, false},
    {"c := 'α'", "6:6", "one ASCII character", ERROR_CHARACTER_LITERAL, false},
    {"c := ''''", "6:6", "apostrophe", ERROR_ESCAPE, true},
    {"c := '\\';", "6:6", "backslash", ERROR_ESCAPE, false},
    {"writeString(\"it's\")", "6:16", "apostrophe", ERROR_ESCAPE, true},
    {"writeString(\"α\\q\")", "6:15", "unknown escape '\\q'", ERROR_ESCAPE, false},
    {"writeString(\"a\tb\")", "6:15", "a tab", ERROR_ESCAPE, true},
    {"g() // it's a call", "6:5", "write (* ... *)", ERROR_FOREIGN_COMMENT, true},
    {"{ two\nlines } g()", "6:1", "'{ }'", ERROR_FOREIGN_COMMENT, true},
    {"/* C */ g()", "6:1", "'/* */'", ERROR_FOREIGN_COMMENT, true},
    {"if b then { i := 1; }", "6:11", "begin ... end", ERROR_FOREIGN_COMMENT, false},
    {"writeString(“hello”)", "6:13", "type \"", ERROR_CURLY_QUOTES, true},
    {"c := ‘x’", "6:6", "type '", ERROR_CURLY_QUOTES, true},
    {"writeString(\"hello”);", "6:19", "type \"", ERROR_CURLY_QUOTES, true},
    {"α[0] := 1", "6:1", "Greek letter that looks like the Latin 'a'", ERROR_FOREIGN_LETTER, true},
    {"while b dο g()", "6:10", "retype this as 'do'", ERROR_FOREIGN_LETTER, true},
    {"program p; var ψ : integer; begin ψ := 1; ψ := ψ end.", "1:16", "only Latin letters",
     ERROR_FOREIGN_LETTER, false},
    {"g(); (* open\ng()", "6:6", "comment is not closed", ERROR_UNCLOSED, false},
    {"if b (* open\nthen (* closed *) g()", "6:6", "before the next one", ERROR_UNCLOSED, false},
    {"writeString(\"open);\ng()", "6:13", "string is not closed", ERROR_UNCLOSED, false},
    {"c := 'a;\ng()", "6:6", "literal is not closed", ERROR_UNCLOSED, false},
    {"(* a (* b *) c *) g()", "6:16", "do not nest", ERROR_STRAY_CHARACTER, false},
    {"i := 1 $ 2", "6:8", "'$'", ERROR_STRAY_CHARACTER, false},
    {"i :=\u00A01", "6:5", "invisible", ERROR_STRAY_CHARACTER, true},
    {"_i := 1", "6:1", "begin with a letter", ERROR_STRAY_CHARACTER, false},
};

TEST_ROWS(a_lexical_mistake_gets_one_error, COUNT_OF(mistakes))
{
    assert_diagnosed(&mistakes[row], "-w");
}
