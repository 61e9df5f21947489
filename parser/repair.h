/* The state of error recovery, and how its files call each other.
 *
 * At a syntax error many small repairs of the tokens are proposed, and each is tried on the
 * grammar. The one that lets the parse go on furthest is taken, and the message names it; of equals
 * the first proposed wins. This is the method of Burke and Fisher. */
#ifndef PARSER_REPAIR_H
#define PARSER_REPAIR_H

#include "parser/grammar.h"

typedef struct Recovery Recovery;
typedef struct Repair Repair;

struct Repair {
    int at, removed;       /* the tokens that go */
    TokenKind inserted[3]; /* those that come, up to the first zero */
    void (*report)(Recovery *recovery, const Repair *repair); /* NULL says nothing */
    /* What a known mistake tells `report`: its error, the text for the removed tokens if that is
     * clear, and another token that matters. */
    DiagnosticCode code;
    const char *message, *edit;
    int related;
    bool is_certain; /* the result is surely what was meant, and may go on to sema */
    bool is_last;    /* nothing after it is looked at */
    int reach;       /* the first token that it does not get past */
};

typedef struct {
    Token token;
    const ParseState *before;
    bool is_unclear; /* it follows a lexical error on its line or the one before */
} Entry;

struct Recovery {
    Diagnostics *diagnostics;
    Scanner scanner;
    Arena arena, trials;
    Entry *entries; /* the tokens scanned so far, as repaired */
    int count, capacity;

    int error; /* the token that the grammar refuses */
    Repair best;

    int settled; /* no repair may begin before this token */
    int last_error_line;
    bool has_guessed;
    bool has_met_constants;
    int open_repeats;
};

/* ---- recover.c ---- */

/* Scans on as needed; past the end it is the end. The token is valid until the next call. */
const Token *token_at(Recovery *recovery, int index);

static inline TokenKind kind_at(Recovery *recovery, int index)
{
    return index < 0 ? TOKEN_END_OF_FILE : token_at(recovery, index)->kind;
}

static inline Span token_span(Recovery *recovery, int index)
{
    return token_at(recovery, index)->span;
}

bool starts_line(Recovery *recovery, int index);

/* Whether the grammar would take `kind` in place of a token up to the refused one. */
bool would_accept(Recovery *recovery, int index, TokenKind kind);

/* Tries the repair, and keeps it if it is the best so far. */
void propose_repair(Recovery *recovery, Repair repair);

/* Takes the repair whatever the others would achieve. */
void impose_repair(Recovery *recovery, Repair repair);

/* ---- Each of these files proposes one kind of repair, and words its errors ---- */

void propose_habit_repairs(Recovery *recovery); /* repair_habits.c */
void propose_block_repairs(Recovery *recovery); /* repair_blocks.c */
void propose_token_repairs(Recovery *recovery); /* repair_tokens.c */

/* For a token that is in the wrong place altogether, unless a repair so far has explained it. */
void impose_misplacement(Recovery *recovery);

/* The last resorts: giving up the statement or declaration, and the rest of the file. */
void propose_skipping(Recovery *recovery);
void impose_giving_up(Recovery *recovery);

/* The token as a message quotes it. */
const char *quote_token(Recovery *recovery, int index);

/* The empty span at which something would be inserted before the token: after the previous one. */
Span gap_before(Recovery *recovery, int index);

#endif
