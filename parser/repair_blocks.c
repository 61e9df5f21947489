/* A missing `begin` or `end`. The grammar notices one only far below it, so the indentation is
 * asked where it belongs: an `end` usually stands under the line of its `begin`. */
#include "parser/repair.h"

static int column_of(Recovery *recovery, int index)
{
    return token_span(recovery, index).begin.column;
}

/* `related` is the partner that the inserted keyword lacks. */
static void report_missing_partner(Recovery *recovery, const Repair *repair)
{
    const char *missing = token_spelling(repair->inserted[0]);
    const char *partner = quote_token(recovery, repair->related);
    Span gap = gap_before(recovery, repair->at),
         partner_span = token_span(recovery, repair->related);
    diagnose(recovery->diagnostics, ERROR_UNBALANCED_BLOCK, gap,
             "expected '%s' before %s, to match the %s of line %d", missing,
             quote_token(recovery, repair->at), partner, partner_span.begin.line);
    diagnostic_note(recovery->diagnostics, partner_span, "this %s has no '%s'", partner, missing);
    diagnostic_edit(
        recovery->diagnostics, gap,
        arena_printf(&recovery->arena, " %s%s", missing, repair->inserted[1] ? ";" : " "));
}

typedef struct {
    int index;  /* of the `begin` */
    int indent; /* of its line */
} OpenBlock;

/* The block should end before the first line that is indented no further than its own. */
static void propose_end(Recovery *recovery, OpenBlock block)
{
    int at = block.index + 1;
    while (at < recovery->error &&
           !(starts_line(recovery, at) && column_of(recovery, at) <= block.indent))
        at++;
    Repair repair = {.at = at,
                     .inserted = {TOKEN_END},
                     .report = report_missing_partner,
                     .related = block.index};
    propose_repair(recovery, repair);
    repair.inserted[1] = TOKEN_SEMICOLON;
    propose_repair(recovery, repair);
}

/* The block should begin with the lines above the `end` that are indented further than it. */
static void propose_begin(Recovery *recovery, int end)
{
    int first = end;
    for (int i = end - 1; i > 0; i--) {
        if (starts_line(recovery, i) && column_of(recovery, i) <= column_of(recovery, end))
            break;
        if (starts_line(recovery, i))
            first = i;
    }
    propose_repair(recovery, (Repair){.at = first,
                                      .inserted = {TOKEN_BEGIN},
                                      .report = report_missing_partner,
                                      .related = end});
}

/* The `begin` of the latest subprogram's block, or of the main one, or else the error. */
static int find_outermost_begin(Recovery *recovery)
{
    for (int i = recovery->error - 1; i >= 0; i--)
        if (kind_at(recovery, i) == TOKEN_BEGIN && would_accept(recovery, i, TOKEN_PROCEDURE))
            return i;
    return recovery->error;
}

void propose_block_repairs(Recovery *recovery)
{
    VEC(OpenBlock) open = {0};
    int start = find_outermost_begin(recovery), indent = column_of(recovery, start);
    int suspects_left = 3;
    for (int i = start; i < recovery->error && suspects_left > 0; i++) {
        if (starts_line(recovery, i))
            indent = column_of(recovery, i);
        if (kind_at(recovery, i) == TOKEN_BEGIN)
            VEC_PUSH(&recovery->arena, &open, ((OpenBlock){i, indent}));
        if (kind_at(recovery, i) != TOKEN_END || open.count == 0)
            continue;
        OpenBlock block = VEC_POP(&open);
        if (!starts_line(recovery, i) || indent == block.indent ||
            indent == column_of(recovery, block.index))
            continue;
        suspects_left--;
        if (indent < block.indent)
            propose_end(recovery, block);
        else
            propose_begin(recovery, i);
    }
    /* Inside a block, a statement that lacks something else is likelier. */
    TokenKind kind = kind_at(recovery, recovery->error);
    if (open.count > 0 && (kind == TOKEN_DOT || kind == TOKEN_END_OF_FILE || kind == TOKEN_ELSE ||
                           kind == TOKEN_PROCEDURE || kind == TOKEN_FUNCTION))
        propose_end(recovery, VEC_LAST(&open));
}
