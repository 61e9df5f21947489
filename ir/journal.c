/* Counting changes and keeping remarks. */
#include "ir/journal.h"

#include "ir/print.h"

static void keep_remark(Journal *journal, Subject subject, const char *message, bool missed)
{
    Remark remark = {subject.pass, subject.function ? subject.function->name : "", subject.pos,
                     .message = message, .missed = missed};
    if (subject.quad) {
        Text text = {0};
        dump_quad(&text, subject.quad);
        remark.quad = arena_string(journal->arena, text.bytes, text.length);
        remark.pos = subject.quad->pos;
        text_free(&text);
    }
    if (remark.pos.line == 0 && subject.function)
        remark.pos = subject.function->pos;
    VEC_PUSH(journal->arena, &journal->remarks, remark);
}

bool journal_allows(Journal *journal, Subject subject, const char *format, va_list args)
{
    if (journal->is_limited && journal->change_count >= journal->limit)
        return false;
    journal->change_count++;
    if (journal->keeps_remarks)
        keep_remark(journal, subject, arena_vprintf(journal->arena, format, args), false);
    return true;
}

void journal_missed(Journal *journal, Subject subject, const char *format, va_list args)
{
    if (journal->keeps_remarks)
        keep_remark(journal, subject, arena_vprintf(journal->arena, format, args), true);
}
