/* Recovery from syntax errors. */
#ifndef PARSER_RECOVER_H
#define PARSER_RECOVER_H

#include "lexer/scanner.h"

/* Reports the lexical and syntax errors of the diagnostics' source. If it is plain what was meant
 * at each, returns the tokens of that program, in `arena`; otherwise NULL. */
const Token *recover_tokens(Arena *arena, NameTable *names, Diagnostics *diagnostics);

#endif
