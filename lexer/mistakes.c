/* Text that is no token: other languages' operators and comments, pasted look-alikes, and files
 * that are not text at all. */
#include "lexer/actions.h"

enum {
    MOST_UNCLEAR_TOKENS = 1000 /* most get no error, so the limit on errors does not stop them */
};

TokenKind scanner_give_up(Scanner *scanner)
{
    scanner->gave_up = true;
    return TOKEN_END_OF_FILE;
}

bool scanner_mark_unclear(Scanner *scanner)
{
    if (++scanner->unclear_count > MOST_UNCLEAR_TOKENS)
        scanner_give_up(scanner);
    int earlier = scanner->unclear_line;
    scanner->unclear_line = scanner->token.span.begin.line;
    return scanner->unclear_line == earlier;
}

bool scanner_mark_stand_in(Scanner *scanner)
{
    scanner->stand_in_count++;
    return scanner_mark_unclear(scanner);
}

/* ---- The file as a whole ---- */

static bool is_utf16(const Source *source)
{
    if (source->length < 4)
        return false;
    const char *bytes = source->bytes;
    return memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0 ||
           (!bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1]);
}

/* Only a comment may hold a NUL. */
static bool is_binary(const Source *source)
{
    const char *nul = source->length > 0 ? memchr(source->bytes, 0, source->length) : NULL;
    return nul && !strstr(source->bytes, "(*");
}

bool check_encoding(Scanner *scanner)
{
    Diagnostics *diagnostics = scanner->diagnostics;
    if (is_utf16(&diagnostics->source))
        diagnose(diagnostics, ERROR_ENCODING, scanner->token.span,
                 "this file is saved as UTF-16; save it as UTF-8");
    else if (is_binary(&diagnostics->source))
        diagnose(diagnostics, ERROR_ENCODING, scanner->token.span,
                 "this is a binary file, not a PCL program: it holds a NUL byte");
    else
        return true;
    scanner_give_up(scanner);
    return false;
}

/* ---- Comments ---- */

TokenKind scan_unclosed_comment(Scanner *scanner)
{
    diagnose(scanner->diagnostics, ERROR_UNCLOSED, span_at(scanner->opener, 2),
             "this comment is not closed; end it with '*)'");
    return scanner_give_up(scanner);
}

/* Such a comment may have several lines. */
static void skip_lines(Scanner *scanner)
{
    Token *token = &scanner->token;
    const char *line = token->text, *end = token->text + token->length;
    Pos pos = token->span.begin;
    for (const char *at = line; at < end; at++) {
        if (*at == '\n') {
            line = at + 1;
            pos = (Pos){pos.line + 1, 1};
        }
    }
    pos.column += character_count(line, end - line);
    scanner->pos = token->span.end = pos;
}

/* Braces around statements may also be Pascal's way to comment them out. That is likelier after a
 * `;` or a `begin`, if the text starts on the brace's line. The token still has the kind of the one
 * before it. */
static bool is_block_of_c(const Token *token)
{
    bool starts_below = token->text[1 + strspn(token->text + 1, " \t\r")] == '\n';
    bool may_be_comment =
        token->kind == TOKEN_END_OF_FILE ||
        ((token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_BEGIN) && !starts_below);
    return strchr(token->text, ';') && strpbrk(token->text, "=(") && !may_be_comment;
}

TokenKind scan_foreign_comment(Scanner *scanner)
{
    skip_lines(scanner);
    const Token *token = &scanner->token;
    bool is_braced = token->text[0] == '{', is_to_line_end = !is_braced && token->text[1] == '/';
    Span opener = span_at(token->span.begin, is_braced ? 1 : 2), closer = token->span;
    closer.begin = closer.end;
    closer.begin.column -= is_braced ? 1 : is_to_line_end ? 0 : 2;

    if (is_braced && is_block_of_c(token))
        return scan_stray(scanner);
    diagnose(scanner->diagnostics, ERROR_FOREIGN_COMMENT, opener,
             "PCL has no '%s' comments; write (* ... *)",
             is_braced        ? "{ }"
             : is_to_line_end ? "//"
                              : "/* */");
    /* A "*)" would end the new comment early, and what may be a statement must not become one. */
    bool is_body =
        token->kind == TOKEN_THEN || token->kind == TOKEN_DO || token->kind == TOKEN_ELSE;
    if (strstr(token->text, "*)") || (is_braced && is_body && strpbrk(token->text, "=(")))
        return TOKEN_SKIPPED;
    diagnostic_edit(scanner->diagnostics, opener, "(*");
    diagnostic_edit(scanner->diagnostics, closer, is_to_line_end ? " *)" : "*)");
    return TOKEN_SKIPPED;
}

/* ---- Names ---- */

/* The Latin letter that a Greek or Cyrillic one is taken for, or 0. */
static char latin_twin(const char *letter)
{
    static const char foreign[] = "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυχАВЕКМНОРСТХаеорсух";
    static const char latin[] = "ABEZHIKMNOPTYXaikvopuxABEKMHOPCTXaeopcyx";
    for (size_t i = 0; latin[i]; i++)
        if (memcmp(foreign + 2 * i, letter, 2) == 0)
            return latin[i];
    return 0;
}

/* The token with each look-alike replaced, or NULL if it has other foreign letters too. */
static const char *latin_spelling(Arena *arena, const Token *token)
{
    char *spelling = arena_alloc(arena, token->length + 1), *next = spelling;
    for (const char *at = token->text; *at; at++) {
        bool is_ascii = (unsigned char)*at < 0x80;
        *next = is_ascii ? *at : latin_twin(at++);
        if (!*next++)
            return NULL;
    }
    return spelling;
}

static void report_foreign_name(Scanner *scanner)
{
    const Token *token = &scanner->token;
    Diagnostics *diagnostics = scanner->diagnostics;
    if (token->text[0] == '_') {
        diagnose(diagnostics, ERROR_STRAY_CHARACTER, token->span,
                 "a name must begin with a letter, not with '_'");
        return;
    }
    const char *letter = token->text;
    while ((unsigned char)*letter < 0x80)
        letter++;
    Pos pos = {token->span.begin.line, token->span.begin.column + (int)(letter - token->text)};
    const char *latin = latin_spelling(scanner->arena, token);
    if (!latin) {
        diagnose(diagnostics, ERROR_FOREIGN_LETTER, token->span,
                 "a name may have only Latin letters, digits and '_'; respell '%s'", token->text);
        return;
    }
    diagnose(diagnostics, ERROR_FOREIGN_LETTER, span_at(pos, 1),
             "'%.2s' is a %s letter that looks like the Latin '%c'; retype this as '%s'", letter,
             (unsigned char)*letter < 0xD0 ? "Greek" : "Cyrillic", latin_twin(letter), latin);
    diagnostic_edit(diagnostics, token->span, latin);
}

TokenKind scan_foreign_name(Scanner *scanner)
{
    Token *token = &scanner->token;
    Name *name = name_intern(scanner->arena, scanner->names, token->text, token->length);
    if (!map_get(&scanner->reported, pointer_key(name))) {
        map_put(scanner->arena, &scanner->reported, pointer_key(name), name);
        report_foreign_name(scanner);
    }
    scanner_mark_unclear(scanner);
    token->value.name = name;

    const char *latin = latin_spelling(scanner->arena, token);
    for (TokenKind kind = 0; latin && kind < TOKEN_COUNT; kind++)
        if (token_is_keyword(kind) && strcmp(token_spelling(kind), latin) == 0)
            return kind;
    return TOKEN_NAME;
}

/* ---- Operators and the rest ---- */

typedef struct {
    const char *text;
    TokenKind meant;
} ForeignOperator;

static const ForeignOperator foreign_operators[] = {
    {"==", TOKEN_EQUAL},
    {"!=", TOKEN_UNEQUAL},
    {"><", TOKEN_UNEQUAL},
    {"=<", TOKEN_LESS_EQUAL},
    {"=>", TOKEN_GREATER_EQUAL},
    {"%", TOKEN_MOD},
    {"&&", TOKEN_AND},
    {"&", TOKEN_AND},
    {"||", TOKEN_OR},
    {"|", TOKEN_OR},
    {"!", TOKEN_NOT},
    {"≠", TOKEN_UNEQUAL},
    {"≤", TOKEN_LESS_EQUAL},
    {"≥", TOKEN_GREATER_EQUAL},
    {"−", TOKEN_MINUS},
    {"–", TOKEN_MINUS},
    {"×", TOKEN_STAR},
    {"∗", TOKEN_STAR},
    {"ˆ", TOKEN_CARET},
    {"\u037E", TOKEN_SEMICOLON}, /* the Greek question mark */
};

static TokenKind report_foreign_operator(Scanner *scanner, TokenKind meant)
{
    const Token *token = &scanner->token;
    const char *spelling = token_spelling(meant);
    bool is_ascii = (unsigned char)token->text[0] < 0x80;
    diagnose(scanner->diagnostics, ERROR_FOREIGN_OPERATOR, token->span,
             "PCL has no %s '%s'; write '%s'", is_ascii ? "operator" : "non-ASCII sign",
             token->text, spelling);
    diagnostic_edit(scanner->diagnostics, token->span,
                    token_is_keyword(meant) ? arena_printf(scanner->arena, " %s ", spelling)
                                            : spelling);
    /* Unlike C's, PCL's `and`, `or` and `not` bind tighter than a comparison. */
    if (meant == TOKEN_AND || meant == TOKEN_OR || meant == TOKEN_NOT)
        scanner_mark_stand_in(scanner);
    return meant;
}

static TokenKind report_invisible(Scanner *scanner)
{
    diagnose(scanner->diagnostics, ERROR_STRAY_CHARACTER, scanner->token.span,
             "here is an invisible character that is not a space; replace it by one");
    diagnostic_edit(scanner->diagnostics, scanner->token.span, " ");
    return TOKEN_SKIPPED;
}

/* After these, nothing that follows could be trusted. */
static TokenKind report_fatal(Scanner *scanner)
{
    const Token *token = &scanner->token;
    Diagnostics *diagnostics = scanner->diagnostics;
    if (token->text[0] == '\0')
        diagnose(diagnostics, ERROR_ENCODING, token->span,
                 "a NUL byte outside a comment; is this a binary file?");
    else if (token->text[0] == '/')
        diagnose(diagnostics, ERROR_FOREIGN_COMMENT, token->span,
                 "PCL has no '/* */' comments; write (* ... *)");
    else
        diagnose(diagnostics, ERROR_FOREIGN_COMMENT, span_at(token->span.begin, 1),
                 "PCL has no braces; write begin ... end for a block, and (* ... *) for a comment");
    return scanner_give_up(scanner);
}

static void report_stray(Scanner *scanner)
{
    const Token *token = &scanner->token;
    Diagnostics *diagnostics = scanner->diagnostics;
    unsigned char byte = token->text[0];
    if (strcmp(token->text, "*)") == 0)
        diagnose(diagnostics, ERROR_STRAY_CHARACTER, token->span,
                 "this '*)' closes no comment; comments do not nest");
    else if (is_not_utf8(token->text, token->text + token->length))
        diagnose(diagnostics, ERROR_STRAY_CHARACTER, token->span,
                 "the byte 0x%02X may stand only in a comment or a string; remove it (this file is "
                 "not saved as UTF-8)",
                 byte);
    else if (byte < ' ' || byte == 0x7F)
        diagnose(diagnostics, ERROR_STRAY_CHARACTER, token->span,
                 "the byte 0x%02X may stand only in a comment; remove it", byte);
    else
        diagnose(diagnostics, ERROR_STRAY_CHARACTER, token->span,
                 "the character '%s' has no meaning in PCL; remove it", token->text);
}

/* A token keeps the kind of the one before it until its rule has returned. */
static bool wants_operand(TokenKind previous)
{
    return previous == TOKEN_ASSIGN || previous == TOKEN_LEFT_PAREN || previous == TOKEN_COMMA ||
           token_is_comparison(previous);
}

TokenKind scan_stray(Scanner *scanner)
{
    const Token *token = &scanner->token;
    const char *text = token->text;
    if (text[0] == '\0' || text[0] == '{' || strcmp(text, "/*") == 0)
        return report_fatal(scanner);
    if (strcmp(text, "&") == 0 && wants_operand(token->kind))
        return report_foreign_operator(scanner, TOKEN_AT);
    for (int i = 0; i < COUNT_OF(foreign_operators); i++)
        if (strcmp(text, foreign_operators[i].text) == 0)
            return report_foreign_operator(scanner, foreign_operators[i].meant);

    if (text[1] == '=') {
        diagnose(scanner->diagnostics, ERROR_FOREIGN_OPERATOR, token->span,
                 "PCL has no operator '%s'; write x := x %c ...", text, text[0]);
        return TOKEN_ASSIGN;
    }
    if (strcmp(text, "\u00A0") == 0 || strcmp(text, "\u200B") == 0 || strcmp(text, "\uFEFF") == 0)
        return scanner_mark_unclear(scanner) ? TOKEN_SKIPPED : report_invisible(scanner);
    if (!scanner_mark_unclear(scanner))
        report_stray(scanner);
    return TOKEN_SKIPPED;
}
