/* A tree for any text, a half-written program included.
 *
 * The parser gives none where it has had to guess, and while one types that is most of the time.
 * But what a name means depends only on the declarations, and on where each block ends. The outline
 * is the program with its blocks emptied and its declarations completed, so it always parses. */
#ifndef LAB_LSP_OUTLINE_H
#define LAB_LSP_OUTLINE_H

#include "parser/tree.h"

/* Sets tree->main from tokens that end in TOKEN_END_OF_FILE and whose names are the tree's. A name
 * that had to be made up is empty, and such a type is unknown. Returns whether the scopes are
 * beyond doubt, which they are if only statements were wrong. */
bool parse_outline(SyntaxTree *tree, const Token *tokens);

#endif
