/* Recovery from syntax errors. */
#ifndef PARSER_RECOVER_H
#define PARSER_RECOVER_H

#include "parser/tree.h"

/* Reports the lexical and syntax errors of the diagnostics' source. If it is plain what was meant
 * at each, returns the tokens of that program, in the tree's arena, and notes its stand-ins;
 * otherwise NULL. */
const Token *recover_tokens(SyntaxTree *tree, Diagnostics *diagnostics);

#endif
