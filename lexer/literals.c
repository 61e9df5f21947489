/* The values of literals, and what can be wrong with one. */
#include "lexer/actions.h"

#include <math.h>
#include <stdlib.h>

/* ---- Numbers ---- */

TokenKind scan_integer(Scanner *scanner)
{
    Token *token = &scanner->token;
    int64_t value = 0;
    for (int i = 0; i < token->length; i++) {
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, token->text[i] - '0', &value)) {
            diagnose(scanner->diagnostics, ERROR_NUMBER, token->span,
                     "this integer is too large; the largest is 9223372036854775807");
            value = 1;
            break;
        }
    }
    token->value.integer = value;
    return TOKEN_INTEGER_LITERAL;
}

/* Flex has put a NUL after the token, so strtod reads no further. */
TokenKind scan_real(Scanner *scanner)
{
    Token *token = &scanner->token;
    token->value.real = strtod(token->text, NULL);
    if (isinf(token->value.real))
        diagnose(scanner->diagnostics, ERROR_NUMBER, token->span,
                 "this real is too large; the largest is about 1.797e308");
    return TOKEN_REAL_LITERAL;
}

/* `5.`, `.5` or `1e5`. */
TokenKind scan_malformed_real(Scanner *scanner)
{
    Token *token = &scanner->token;
    const char *text = token->text;
    int whole = (int)strspn(text, "0123456789");
    const char *rest = text + whole + (text[whole] == '.');
    const char *mended = whole == 0 ? arena_printf(scanner->arena, "0%s", text)
                                    : arena_printf(scanner->arena, "%.*s.0%s", whole, text, rest);
    diagnose(scanner->diagnostics, ERROR_NUMBER, token->span,
             "a real needs a point with a digit on each side; write '%s'", mended);
    diagnostic_edit(scanner->diagnostics, token->span, mended);
    scanner_mark_stand_in(scanner); /* an integer may have been meant */
    token->value.real = 1;
    return TOKEN_REAL_LITERAL;
}

/* `$FF`, or the character `#10`. */
TokenKind scan_pascal_number(Scanner *scanner)
{
    Token *token = &scanner->token;
    bool is_char = token->text[0] == '#';
    long long value = strtoll(token->text + 1, NULL, is_char ? 10 : 16);
    const char *mended = arena_printf(scanner->arena, is_char ? "chr(%lld)" : "%lld", value);
    token->value.integer = is_char ? '?' : value;
    /* Pascal joins such characters with the strings beside them. */
    if (!is_char || !scanner_mark_stand_in(scanner)) {
        diagnose(
            scanner->diagnostics, ERROR_STRAY_CHARACTER, token->span,
            is_char ? "PCL has no '#' before a character's code; write %s, or an escape such as \\n"
                    : "PCL has no hexadecimal numbers; write %s",
            mended);
        if (value < INT64_MAX)
            diagnostic_edit(scanner->diagnostics, token->span, mended);
    }
    return is_char ? TOKEN_CHAR_LITERAL : TOKEN_INTEGER_LITERAL;
}

/* ---- Characters and strings ---- */

enum {
    CURLY_QUOTE_SIZE = 3
};

/* The span of `width` characters at `at`, which lies in the current token. */
static Span span_within(const Token *token, const char *at, int width)
{
    Pos pos = token->span.begin;
    pos.column += character_count(token->text, at - token->text);
    return span_at(pos, width);
}

/* The character that `\letter` stands for, or -1. */
static int escaped_character(char letter)
{
    static const char letters[] = "ntr0\\'\"", values[] = "\n\t\r\0\\'\"";
    const char *found = strchr(letters, letter);
    return found ? values[found - letters] : -1;
}

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte != 0x7F && byte != '\'' && byte != '"';
}

static void report_bad_character(Scanner *scanner, const char *at)
{
    const Token *token = &scanner->token;
    Diagnostics *diagnostics = scanner->diagnostics;
    const char *escape = *at == '\t' ? "\\t" : *at == '\'' ? "\\'" : *at == '"' ? "\\\"" : NULL;
    if (*at == '\\') {
        diagnose(diagnostics, ERROR_ESCAPE, span_within(token, at, 2),
                 "unknown escape '\\%.*s'; the escapes are \\n \\t \\r \\0 \\\\ \\' \\\"",
                 character_size(at + 1, token->text + token->length), at + 1);
    } else if (escape) {
        Span span = span_within(token, at, 1);
        diagnose(diagnostics, ERROR_ESCAPE, span, "%s in a literal must be written %s",
                 *at == '\t'  ? "a tab"
                 : *at == '"' ? "a double quote"
                              : "an apostrophe",
                 escape);
        diagnostic_edit(diagnostics, span, escape);
    } else {
        diagnose(diagnostics, ERROR_ESCAPE, span_within(token, at, 1),
                 "a literal cannot hold the control character 0x%02X; remove it", *at);
    }
}

/* The bytes between the token's quotes. `*flaw` is the first that may not stand there, or NULL. */
static const StringLiteral *decode(Scanner *scanner, const char **flaw)
{
    const Token *token = &scanner->token;
    StringLiteral *string = arena_alloc(scanner->arena, sizeof *string + token->length);
    *flaw = NULL;
    for (const char *at = token->text + 1; at < token->text + token->length - 1; at++) {
        bool is_escape = *at == '\\';
        int byte = is_escape ? escaped_character(at[1]) : (unsigned char)*at;
        if (!*flaw && (is_escape ? byte < 0 : !is_plain(byte)))
            *flaw = at;
        string->bytes[string->size++] = (char)byte;
        at += is_escape;
    }
    string->size++;
    return string;
}

static bool is_closed(const Token *token)
{
    int last = token->length - 1, backslashes = 0;
    if (last == 0 || token->text[last] != token->text[0])
        return false;
    while (token->text[last - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 0;
}

/* Gives the token a harmless value after an error. */
static TokenKind stand_in(Scanner *scanner, TokenKind kind)
{
    if (kind == TOKEN_CHAR_LITERAL) {
        scanner->token.value.integer = '?';
    } else {
        StringLiteral *string = arena_alloc(scanner->arena, sizeof *string + 1);
        string->size = 1;
        scanner->token.value.string = string;
    }
    return kind;
}

static void report_curly_quote(Scanner *scanner, Span span, const char *quote)
{
    diagnose(scanner->diagnostics, ERROR_CURLY_QUOTES, span,
             "curly quotes, as pasted from a document, are not quotes in PCL; type %s instead",
             quote);
    diagnostic_edit(scanner->diagnostics, span, quote);
}

static TokenKind report_unclosed(Scanner *scanner, TokenKind kind)
{
    const Token *token = &scanner->token;
    bool is_char = kind == TOKEN_CHAR_LITERAL;
    const char *quote = is_char ? "'" : "\"";
    const char *curly = strstr(token->text, is_char ? "’" : "”");
    /* A string that is broken over two lines seems to open again where it was meant to close. */
    bool is_second_half =
        scanner->unclear_line == token->span.begin.line - 1 && scanner->unclear_line > 0;
    if (scanner_mark_unclear(scanner) || is_second_half)
        return stand_in(scanner, kind);
    if (curly)
        report_curly_quote(scanner, span_within(token, curly, 1), quote);
    else if (strncmp(token->text, "'\\'", 3) == 0)
        diagnose(scanner->diagnostics, ERROR_ESCAPE, span_at(token->span.begin, 3),
                 "a backslash in a literal must be written \\\\");
    else
        diagnose(scanner->diagnostics, ERROR_UNCLOSED, token->span,
                 "this %s is not closed; it needs a %s on the same line",
                 is_char ? "character literal" : "string", quote);
    return stand_in(scanner, kind);
}

TokenKind scan_string(Scanner *scanner)
{
    if (!is_closed(&scanner->token))
        return report_unclosed(scanner, TOKEN_STRING_LITERAL);
    const char *flaw;
    scanner->token.value.string = decode(scanner, &flaw);
    if (flaw)
        report_bad_character(scanner, flaw);
    return TOKEN_STRING_LITERAL;
}

/* The same text as a string of PCL's. Pascal writes an apostrophe twice. */
static const char *in_double_quotes(Arena *arena, const Token *token)
{
    char *string = arena_alloc(arena, 2 * (size_t)token->length + 1), *next = string;
    *next++ = '"';
    for (const char *at = token->text + 1; at < token->text + token->length - 1; at++) {
        if (*at == '"' || *at == '\'' || *at == '\\')
            *next++ = '\\';
        at += *at == '\'' || *at == '\\';
        *next++ = *at;
    }
    *next = '"';
    return string;
}

TokenKind scan_pascal_string(Scanner *scanner)
{
    const Token *token = &scanner->token;
    const char *mended = in_double_quotes(scanner->arena, token);
    bool is_one_character = character_count(token->text, token->length) == 3;
    if (!scanner_mark_stand_in(scanner)) {
        diagnose(scanner->diagnostics, ERROR_CHARACTER_LITERAL, token->span,
                 "single quotes hold exactly one %scharacter; for a string write double quotes: %s",
                 is_one_character ? "ASCII " : "", mended);
        diagnostic_edit(scanner->diagnostics, token->span, mended);
    }
    return stand_in(scanner, TOKEN_STRING_LITERAL);
}

TokenKind scan_char(Scanner *scanner)
{
    Token *token = &scanner->token;
    if (strncmp(token->text, "'''", 3) == 0) {
        diagnose(scanner->diagnostics, ERROR_ESCAPE, token->span,
                 "an apostrophe in a literal must be written \\'");
        diagnostic_edit(scanner->diagnostics, token->span, "'\\''");
        return stand_in(scanner, TOKEN_CHAR_LITERAL);
    }
    if (!is_closed(token))
        return report_unclosed(scanner, TOKEN_CHAR_LITERAL);
    const char *flaw;
    const StringLiteral *string = decode(scanner, &flaw);
    if (string->size != 2 || (unsigned char)token->text[1] >= 0x80)
        return scan_pascal_string(scanner);
    if (flaw)
        report_bad_character(scanner, flaw);
    token->value.integer = (unsigned char)string->bytes[0];
    return TOKEN_CHAR_LITERAL;
}

/* The token opens with a curly quote, and closes with a curly or a straight one. */
TokenKind scan_curly_quotes(Scanner *scanner)
{
    const Token *token = &scanner->token;
    bool is_single = strncmp(token->text, "‘", CURLY_QUOTE_SIZE) == 0 ||
                     strncmp(token->text, "’", CURLY_QUOTE_SIZE) == 0;
    int width = token->span.end.column - token->span.begin.column;
    bool is_char = is_single && width == (token->text[CURLY_QUOTE_SIZE] == '\\' ? 4 : 3);
    const char *quote = is_char ? "'" : "\"";
    report_curly_quote(scanner, span_at(token->span.begin, 1), quote);
    Pos closing = {token->span.end.line, token->span.end.column - 1};
    diagnostic_edit(scanner->diagnostics, span_at(closing, 1), quote);
    return stand_in(scanner, is_char ? TOKEN_CHAR_LITERAL : TOKEN_STRING_LITERAL);
}
