/* Counting changes and keeping remarks. */
#include "ir/journal.h"

#include "ir/print.h"

static Remark make_remark(Journal *journal, Subject subject, const char *format, va_list args)
{
    Remark remark = {subject.pass, subject.function ? subject.function->name : "", subject.pos,
                     .message = arena_vprintf(journal->arena, format, args)};
    if (subject.quad) {
        Text text = {0};
        quote_quad(&text, subject.quad);
        remark.quad = arena_string(journal->arena, text.bytes, text.length);
        remark.pos = subject.quad->pos;
        remark.subject = subject.quad;
        text_free(&text);
    }
    if (remark.pos.line == 0 && subject.function)
        remark.pos = subject.function->pos;
    return remark;
}

bool journal_allows(Journal *journal, Subject subject, const char *format, va_list args)
{
    if (journal->is_limited && journal->change_count >= journal->limit) {
        if (journal->keeps_remarks && !journal->first_refused.pass)
            journal->first_refused = make_remark(journal, subject, format, args);
        return false;
    }
    journal->change_count++;
    if (journal->keeps_remarks)
        VEC_PUSH(journal->arena, &journal->remarks, make_remark(journal, subject, format, args));
    return true;
}

void journal_missed(Journal *journal, Subject subject, const char *format, va_list args)
{
    if (!journal->keeps_remarks)
        return;
    VEC_PUSH(journal->arena, &journal->remarks, make_remark(journal, subject, format, args));
    VEC_LAST(&journal->remarks).missed = true;
}

void journal_rewrote(Journal *journal, Block *header)
{
    if (journal->keeps_remarks)
        VEC_PUSH(journal->arena, &journal->rewritten_loops, header);
}

void print_remark(Text *out, const char *source_name, const Remark *remark)
{
    text_printf(out, "%s:%d:%d: remark: %s%s", source_name, remark->pos.line, remark->pos.column,
                remark->missed ? "missed: " : "", remark->message);
    if (remark->quad)
        text_printf(out, ": `%s`", remark->quad);
    text_printf(out, " [%s]\n", remark->pass);
}
