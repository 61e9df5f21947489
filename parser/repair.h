/* The state of error recovery, and how its files call each other.
 *
 * At a syntax error many small repairs of the tokens are proposed, and each is tried on the
 * grammar. The one that lets the parse go on furthest is taken, and the message names it; of equals
 * the first proposed wins. This is the method of Burke and Fisher.
 *
 * That method fails where mistakes lie close together, as in a program written in Pascal: the right
 * repair stops at the next mistake, and a wrong one may get further. So a known *habit* is taken
 * without that contest. */
#ifndef PARSER_REPAIR_H
#define PARSER_REPAIR_H

#include "parser/grammar.h"

#include <limits.h>

#define ONE_SIZE_ONLY "an array has one size; write 'array [n] of array [m] of t'"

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
    bool is_habit;   /* it was recognised, and so is no echo of an earlier error */
    int reach;       /* the first token that it does not get past */
};

typedef struct {
    Token token;
    const ParseState *before;
    bool is_unclear;        /* it follows a lexical error on its line or the one before */
    bool is_case, is_until; /* it stands for that word of Pascal's */
} Entry;

struct Recovery {
    Diagnostics *diagnostics;
    SyntaxTree *tree;
    Scanner scanner;
    Arena arena, trials;
    Entry *entries; /* the tokens scanned so far, as repaired */
    int count, capacity;

    int error; /* the token that the grammar refuses */
    Repair best;

    int settled; /* no repair may begin before this token */
    int last_error_line;
    bool has_guessed;      /* some repair was not certain */
    bool has_lost_meaning; /* and not even a habit, so sema would mislead */

    /* What has had its message, so that all that follows from it gets none. */
    bool has_met_constants, has_met_types, has_met_fields;
    bool has_met_number_labels, has_met_case, has_met_try;

    Map declared; /* for declared_as: what the tokens before `searched` declare */
    int searched;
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

/* Takes the repair of an unmistakable habit, if the grammar accepts what it inserts. */
void impose_habit(Recovery *recovery, Repair repair);

/* Takes it if the statement or declaration then parses to its end; otherwise only proposes it. */
void propose_habit(Recovery *recovery, Repair repair);

/* Sema is not to say that the name at the token is undeclared, or declared twice. */
void excuse_name(Recovery *recovery, int index);

/* Whether a repair has been taken, so that no other needs a trial. */
static inline bool has_chosen(const Recovery *recovery)
{
    return recovery->best.reach == INT_MAX;
}

/* ---- repair.c ---- */

/* The text of a name, or "" for any other token. Words are compared in any letter case, and a list
 * of them ends in NULL. */
const char *word_at(Recovery *recovery, int index);
bool is_word(Recovery *recovery, int index, const char *word);
bool is_any_word(Recovery *recovery, int index, const char *const *words);

/* The kind of the token, if `Begin` and `END` count as keywords. */
TokenKind kind_in_any_case(Recovery *recovery, int index);

/* TOKEN_PROCEDURE, TOKEN_FUNCTION or TOKEN_VAR if the name seems to be declared further up, in
 * whatever scope; else 0. */
TokenKind declared_as(Recovery *recovery, int index);

/* 1 for an opening bracket or parenthesis, -1 for a closing one, else 0. */
int bracket_step(TokenKind kind);
bool ends_statement(Recovery *recovery, int index);

/* The first token outside the expression around `index`, going by `step`: 1 or -1. */
int leave_expression(Recovery *recovery, int index, int step);

/* The first token of the kind from `index` on, or -1 if there is none nearby. */
int find_next(Recovery *recovery, int index, TokenKind kind);

/* The first token of the statement or declaration that holds the error. */
int find_item_start(Recovery *recovery);

/* The repair with a message, which is reported at its first token. */
Repair worded(DiagnosticCode code, const char *message, Repair repair);
void impose_stop(Recovery *recovery, int at, DiagnosticCode code, const char *message);

/* impose_habit for a construct that PCL does not have. Without a message it says nothing. */
void impose_foreign(Recovery *recovery, const char *message, Repair repair);

/* ---- Each of these files proposes one kind of repair, and words its errors ---- */

/* repair_pascal_declarations.c, repair_pascal_statements.c. `start` is that of find_item_start. */
void propose_pascal_declarations(Recovery *recovery, int start);
void propose_pascal_statements(Recovery *recovery, int start);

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
