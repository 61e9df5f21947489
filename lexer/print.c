/* The token stream as text: "3:5<tab>name<tab>count". */
#include "lexer/print.h"

#include "lexer/scanner.h"

static const char *token_class(TokenKind kind)
{
    switch (kind) {
    case TOKEN_NAME:
        return "name";
    case TOKEN_INTEGER_LITERAL:
        return "integer";
    case TOKEN_REAL_LITERAL:
        return "real";
    case TOKEN_CHAR_LITERAL:
        return "char";
    case TOKEN_STRING_LITERAL:
        return "string";
    default:
        return token_is_keyword(kind) ? "keyword" : "symbol";
    }
}

void print_tokens(Text *out, Diagnostics *diagnostics)
{
    Arena arena = {0};
    NameTable names = {0};
    Scanner scanner;
    scanner_open(&scanner, &arena, &names, diagnostics);
    for (const Token *token; (token = scanner_next(&scanner))->kind != TOKEN_END_OF_FILE;)
        text_printf(out, "%d:%d\t%s\t%.*s\n", token->span.begin.line, token->span.begin.column,
                    token_class(token->kind), token->length, token->text);
    scanner_close(&scanner);
    arena_free(&arena);
}
