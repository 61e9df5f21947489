/* Semantic analysis: the rules about names and types, and the warnings. */
#ifndef SEMA_SEMA_H
#define SEMA_SEMA_H

#include "parser/parser.h"

/* Ties each name in the tree to its symbol and gives each expression its type, in the tree's
 * arena. Returns whether the program may be lowered: no error so far, the parser's included. */
bool check_program(SyntaxTree *tree, Diagnostics *diagnostics);

#endif
