/* What the repairs for known mistakes share: questions about the tokens, and their wording. */
#include "parser/repair.h"

enum {
    LONGEST_CONSTRUCT = 200 /* in tokens */
};

/* ---- Words ---- */

const char *word_at(Recovery *recovery, int index)
{
    const Name *name =
        kind_at(recovery, index) == TOKEN_NAME ? token_at(recovery, index)->value.name : NULL;
    return name ? name->text : "";
}

bool is_word(Recovery *recovery, int index, const char *word)
{
    return equal_ignoring_case(word_at(recovery, index), word);
}

bool is_any_word(Recovery *recovery, int index, const char *const *words)
{
    while (*words && !is_word(recovery, index, *words))
        words++;
    return *words != NULL;
}

TokenKind kind_in_any_case(Recovery *recovery, int index)
{
    const char *name = word_at(recovery, index);
    for (TokenKind kind = TOKEN_AND; *name && token_is_keyword(kind); kind++)
        if (equal_ignoring_case(name, token_spelling(kind)))
            return kind;
    return kind_at(recovery, index);
}

/* A name before a ',' counts as declared even in a list of arguments, which errs on the safe side.
 */
static TokenKind declaring_keyword(Recovery *recovery, int index)
{
    TokenKind previous = kind_at(recovery, index - 1), next = kind_at(recovery, index + 1);
    if (previous == TOKEN_PROCEDURE || previous == TOKEN_FUNCTION)
        return previous;
    bool is_last_label =
        next == TOKEN_SEMICOLON && (previous == TOKEN_LABEL || previous == TOKEN_COMMA);
    return next == TOKEN_COLON || next == TOKEN_COMMA || is_last_label ? TOKEN_VAR : 0;
}

TokenKind declared_as(Recovery *recovery, int index)
{
    for (; recovery->searched < index; recovery->searched++) {
        const char *name = word_at(recovery, recovery->searched);
        TokenKind keyword = *name ? declaring_keyword(recovery, recovery->searched) : 0;
        if (!keyword)
            continue;
        TokenKind *entry = NEW(&recovery->arena, TokenKind);
        *entry = keyword;
        map_put(&recovery->arena, &recovery->declared, pointer_key(name), entry);
    }
    const TokenKind *entry = map_get(&recovery->declared, pointer_key(word_at(recovery, index)));
    return entry ? *entry : 0;
}

/* ---- Stretches of tokens ---- */

int bracket_step(TokenKind kind)
{
    return (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET) -
           (kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET);
}

bool ends_statement(Recovery *recovery, int index)
{
    TokenKind kind = kind_in_any_case(recovery, index);
    return kind == TOKEN_SEMICOLON || kind == TOKEN_END || kind == TOKEN_ELSE ||
           recovery->entries[index].is_until;
}

static bool bounds_expression(Recovery *recovery, int index)
{
    TokenKind kind = kind_in_any_case(recovery, index);
    return kind == TOKEN_END_OF_FILE || kind == TOKEN_THEN || kind == TOKEN_DO ||
           kind == TOKEN_IF || kind == TOKEN_WHILE || kind == TOKEN_BEGIN || kind == TOKEN_ASSIGN ||
           ends_statement(recovery, index);
}

int leave_expression(Recovery *recovery, int index, int step)
{
    for (int depth = 0; !bounds_expression(recovery, index); index += step) {
        TokenKind kind = kind_at(recovery, index);
        depth += step * bracket_step(kind);
        if (depth < 0 || (depth == 0 && kind == TOKEN_COMMA))
            break;
    }
    return index;
}

int find_next(Recovery *recovery, int index, TokenKind kind)
{
    for (int i = index; i < index + LONGEST_CONSTRUCT; i++)
        if (kind_in_any_case(recovery, i) == kind)
            return i;
    return -1;
}

int find_item_start(Recovery *recovery)
{
    int start = recovery->error;
    while (start > recovery->settled && !would_accept(recovery, start, TOKEN_BEGIN))
        start--;
    return start;
}

/* ---- Wording ---- */

/* Reports the repair's message at its first token. */
static void report_message(Recovery *recovery, const Repair *repair)
{
    Span span = repair->removed > 0 || repair->is_last ? token_span(recovery, repair->at)
                                                       : gap_before(recovery, repair->at);
    diagnose(recovery->diagnostics, repair->code, span, "%s", repair->message);
    if (!repair->edit)
        return;
    if (repair->removed > 0)
        span.end = token_span(recovery, repair->at + repair->removed - 1).end;
    diagnostic_edit(recovery->diagnostics, span, repair->edit);
}

Repair worded(DiagnosticCode code, const char *message, Repair repair)
{
    repair.code = code;
    repair.message = message;
    repair.report = report_message;
    return repair;
}

void impose_stop(Recovery *recovery, int at, DiagnosticCode code, const char *message)
{
    impose_repair(recovery, worded(code, message, (Repair){.at = at, .is_last = true}));
}

void impose_foreign(Recovery *recovery, const char *message, Repair repair)
{
    impose_habit(recovery, message ? worded(ERROR_FOREIGN_CONSTRUCT, message, repair) : repair);
}
