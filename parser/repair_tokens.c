/* Repairs that know nothing of the mistake's cause: one token inserted, removed, replaced or
 * swapped with the next, at the refused token or a little before it. */
#include "parser/repair.h"

enum {
    FURTHEST_BACK = 12,
    LONGEST_SKIP = 200,
};

/* What is worth inserting, the likeliest first. */
static const TokenKind candidates[] = {
    TOKEN_SEMICOLON, TOKEN_THEN,     TOKEN_DO,      TOKEN_RIGHT_PAREN, TOKEN_RIGHT_BRACKET,
    TOKEN_OF,        TOKEN_DOT,      TOKEN_COMMA,   TOKEN_ASSIGN,      TOKEN_COLON,
    TOKEN_NAME,      TOKEN_INTEGER,  TOKEN_PLUS,    TOKEN_LEFT_PAREN,  TOKEN_LEFT_BRACKET,
    TOKEN_VAR,       TOKEN_IF,       TOKEN_WHILE,   TOKEN_ARRAY,       TOKEN_INTEGER_LITERAL,
    TOKEN_PROCEDURE, TOKEN_FUNCTION, TOKEN_PROGRAM, TOKEN_LABEL,       TOKEN_GOTO,
    TOKEN_NEW,       TOKEN_DISPOSE,  TOKEN_FORWARD, TOKEN_BEGIN,       TOKEN_END,
};

/* ---- Wording ---- */

/* What `kind` stands for at the token: a name may be one of many expressions that would do. */
static const char *describe_expected(Recovery *recovery, int index, TokenKind kind)
{
    if (kind == TOKEN_INTEGER)
        return "a type";
    if (kind == TOKEN_PLUS)
        return "an operator";
    if (kind == TOKEN_NAME && would_accept(recovery, index, TOKEN_NOT))
        return "an expression";
    if (!token_is_fixed(kind))
        return token_spelling(kind);
    return arena_printf(&recovery->arena, "'%s'", token_spelling(kind));
}

static bool is_exact(TokenKind kind)
{
    return token_is_fixed(kind) && kind != TOKEN_INTEGER && kind != TOKEN_PLUS;
}

static void report_insertion(Recovery *recovery, const Repair *repair)
{
    TokenKind kind = repair->inserted[0];
    const char *spelling = token_spelling(kind);
    /* A keyword that opens a construct belongs to the next token; the rest, to the previous. */
    bool opens = would_accept(recovery, repair->at, TOKEN_BEGIN) && kind != TOKEN_SEMICOLON &&
                 kind != TOKEN_END;
    Span gap = opens ? span_at(token_span(recovery, repair->at).begin, 0)
                     : gap_before(recovery, repair->at);
    diagnose(recovery->diagnostics,
             kind == TOKEN_SEMICOLON                    ? ERROR_MISSING_SEMICOLON
             : kind == TOKEN_BEGIN || kind == TOKEN_END ? ERROR_UNBALANCED_BLOCK
                                                        : ERROR_SYNTAX,
             gap, "expected %s before %s", describe_expected(recovery, repair->at, kind),
             quote_token(recovery, repair->at));
    if (is_exact(kind))
        diagnostic_edit(recovery->diagnostics, gap,
                        token_is_keyword(kind)
                            ? arena_printf(&recovery->arena, opens ? "%s " : " %s ", spelling)
                            : spelling);
}

static void report_removal(Recovery *recovery, const Repair *repair)
{
    Span span = token_span(recovery, repair->at);
    if (kind_at(recovery, repair->at) == TOKEN_END)
        diagnose(recovery->diagnostics, ERROR_UNBALANCED_BLOCK, span,
                 "this 'end' is one too many; remove it, or add its 'begin'");
    else
        diagnose(recovery->diagnostics, ERROR_SYNTAX, span, "unexpected %s; remove it",
                 quote_token(recovery, repair->at));
    diagnostic_edit(recovery->diagnostics, span, "");
}

static void report_replacement(Recovery *recovery, const Repair *repair)
{
    Span span = token_span(recovery, repair->at);
    TokenKind kind = repair->inserted[0];
    bool is_reserved = kind == TOKEN_NAME && token_is_keyword(kind_at(recovery, repair->at));
    diagnose(recovery->diagnostics, ERROR_SYNTAX, span, "expected %s, not %s%s",
             describe_expected(recovery, repair->at, kind), quote_token(recovery, repair->at),
             is_reserved ? ", which is a keyword and cannot be a name" : "");
    if (is_exact(kind))
        diagnostic_edit(recovery->diagnostics, span, token_spelling(kind));
}

static void report_swap(Recovery *recovery, const Repair *repair)
{
    Token first = *token_at(recovery, repair->at), second = *token_at(recovery, repair->at + 1);
    diagnose(recovery->diagnostics, ERROR_SYNTAX, first.span, "expected %s before %s; swap the two",
             quote_token(recovery, repair->at + 1), quote_token(recovery, repair->at));
    diagnostic_edit(recovery->diagnostics, first.span,
                    arena_printf(&recovery->arena, " %.*s ", second.length, second.text));
    diagnostic_edit(recovery->diagnostics, second.span,
                    arena_printf(&recovery->arena, " %.*s ", first.length, first.text));
}

/* Up to three things that could have come. */
static const char *list_expected(Recovery *recovery)
{
    int index = recovery->error;
    if (would_accept(recovery, index, TOKEN_IF))
        return "a statement";
    if (would_accept(recovery, index, TOKEN_PROCEDURE))
        return "a declaration or 'begin'";
    if (would_accept(recovery, index, TOKEN_NOT))
        return "an expression";
    if (would_accept(recovery, index, TOKEN_INTEGER))
        return "a type";
    const char *list = NULL;
    for (int i = 0, found = 0; i < COUNT_OF(candidates) && found < 3; i++) {
        if (!would_accept(recovery, index, candidates[i]))
            continue;
        const char *one = describe_expected(recovery, index, candidates[i]);
        list = found++ > 0 ? arena_printf(&recovery->arena, "%s or %s", list, one) : one;
    }
    return list ? list : "'^'"; /* all that can follow a value where a place is needed */
}

static void report_unexpected(Recovery *recovery, const Repair *repair __attribute__((unused)))
{
    diagnose(recovery->diagnostics, ERROR_SYNTAX, token_span(recovery, recovery->error),
             "expected %s, not %s", list_expected(recovery),
             quote_token(recovery, recovery->error));
}

/* ---- Proposing ---- */

/* Some insertions leave no doubt about the program. */
static bool is_plain_omission(Recovery *recovery, int at, TokenKind kind)
{
    if (at != recovery->error)
        return false;
    if (kind == TOKEN_SEMICOLON || kind == TOKEN_THEN || kind == TOKEN_DO)
        return starts_line(recovery, at) || token_is_keyword(kind_at(recovery, at));
    return kind == TOKEN_DOT || kind == TOKEN_OF;
}

static void propose_at(Recovery *recovery, int at)
{
    TokenKind here = kind_at(recovery, at), next = kind_at(recovery, at + 1);
    for (int i = 0; i < COUNT_OF(candidates); i++)
        propose_repair(recovery,
                       (Repair){.at = at,
                                .inserted = {candidates[i]},
                                .report = report_insertion,
                                .is_certain = is_plain_omission(recovery, at, candidates[i])});

    propose_repair(
        recovery,
        (Repair){.at = at, .removed = 2, .inserted = {next, here}, .report = report_swap});
    propose_repair(recovery, (Repair){.at = at, .removed = 1, .report = report_removal});
    for (int i = 0; i < COUNT_OF(candidates); i++) {
        /* A keyword that is declared as a name will be used as one, again and again. */
        bool is_declared = candidates[i] == TOKEN_NAME && token_is_keyword(here) &&
                           !would_accept(recovery, at, TOKEN_RESULT);
        propose_repair(recovery, (Repair){.at = at,
                                          .removed = 1,
                                          .inserted = {candidates[i]},
                                          .report = report_replacement,
                                          .is_last = is_declared});
    }
}

void propose_token_repairs(Recovery *recovery)
{
    for (int at = recovery->error; at >= MAX(recovery->error - FURTHEST_BACK, 0); at--)
        propose_at(recovery, at);
}

void propose_skipping(Recovery *recovery)
{
    Repair skip = {.at = find_item_start(recovery), .report = report_unexpected};
    for (int end = recovery->error; end < recovery->error + LONGEST_SKIP; end++) {
        TokenKind kind = kind_at(recovery, end), previous = kind_at(recovery, end - 1);
        bool is_bound = kind == TOKEN_BEGIN || kind == TOKEN_END || kind == TOKEN_END_OF_FILE;
        skip.removed = end - skip.at;
        skip.inserted[0] = kind == TOKEN_THEN ? TOKEN_IF : kind == TOKEN_DO ? TOKEN_WHILE : 0;
        skip.inserted[1] = TOKEN_TRUE;
        if (is_bound || skip.inserted[0] || kind == TOKEN_ELSE || kind == TOKEN_SEMICOLON ||
            previous == TOKEN_SEMICOLON || starts_line(recovery, end))
            propose_repair(recovery, skip);
        if (is_bound || recovery->best.reach > 0)
            break;
    }
}

void impose_giving_up(Recovery *recovery)
{
    impose_repair(recovery, (Repair){.report = report_unexpected, .is_last = true});
}
