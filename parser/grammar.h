/* The two faces of the Bison grammar: the parser that builds a tree, and a recogniser that can
 * try out tokens and take them back, for error recovery. */
#ifndef PARSER_GRAMMAR_H
#define PARSER_GRAMMAR_H

#include "parser/build.h"

/* Sets parser->tree->main. Stops at the first syntax error, which it does not report. */
bool parse_tokens(Parser *parser);

/* The parser's stack after some tokens. It is never changed, so keeping one costs nothing. */
typedef struct ParseState {
    const struct ParseState *below;
    int number; /* of the automaton's state */
    int height;
} ParseState;

const ParseState *grammar_start(Arena *arena);

/* The state after one more token, or NULL if that cannot come next. */
const ParseState *grammar_step(Arena *arena, const ParseState *state, TokenKind kind);

/* No program within the limits on nesting needs a higher stack. */
enum {
    HIGHEST_PARSE_STACK = 32 * NESTING_LIMIT
};

#endif
