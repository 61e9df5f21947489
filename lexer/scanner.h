/* The scanner: the source as a stream of tokens.
 *
 * It reports a malformed token and goes on with the one that was most likely meant, so `!=` gives
 * one error and then is a `<>`. */
#ifndef LEXER_SCANNER_H
#define LEXER_SCANNER_H

#include "lexer/token.h"
#include "support/diagnostics.h"

typedef struct {
    Token token; /* the latest */
    Arena *arena;
    Diagnostics *diagnostics;
    NameTable *names;

    /* The latest line on which an error left it unclear what was meant, or 0. */
    int unclear_line;
    bool gave_up; /* the end of the file came early */
    /* The latest "(*" inside a comment, and that comment's own: often a "*)" is missing there. */
    Pos inner_opener, outer_opener;

    void *flex;
    Pos pos;    /* of the next character */
    Pos opener; /* of the comment being skipped */
    int unclear_count;
    int stand_in_count; /* of those, the tokens that leave only their line's types in doubt */
    Map reported;       /* names with foreign letters, each of which is one mistake */
} Scanner;

/* Scans the diagnostics' source. Names, strings and the tokens' texts live in `arena`. */
void scanner_open(Scanner *scanner, Arena *arena, NameTable *names, Diagnostics *diagnostics);
void scanner_close(Scanner *scanner);

/* The token is valid until the next call. At the end it is TOKEN_END_OF_FILE, again and again. */
const Token *scanner_next(Scanner *scanner);

#endif
