/* From source text to a syntax tree. */
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "support/diagnostics.h"

typedef struct SyntaxTree SyntaxTree;

/* Parses the diagnostics' source into `arena`. After an error there is still a tree if it is plain
 * what was meant, so that checking it can find further mistakes; otherwise the result is NULL. */
SyntaxTree *parse_program(Arena *arena, Diagnostics *diagnostics);

/* The output of --emit=ast: a line for each node, indented below its parent. */
void print_ast(Text *out, const SyntaxTree *tree);

#endif
