/* Finding the first syntax error. */
#include "parser/recover.h"

#include "parser/grammar.h"

Token *recover_tokens(Arena *arena, NameTable *names, Diagnostics *diagnostics)
{
    Scanner scanner;
    scanner_open(&scanner, arena, names, diagnostics);
    const ParseState *state = grammar_start(arena);
    while (state)
        state = grammar_step(arena, state, scanner_next(&scanner)->kind);
    if (diagnostics->error_count == 0)
        diagnose(diagnostics, ERROR_SYNTAX, scanner.token.span, "unexpected '%s'",
                 token_spelling(scanner.token.kind));
    scanner_close(&scanner);
    return NULL;
}
