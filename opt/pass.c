/* How a pass announces its changes. */
#include "opt/pass.h"

static Subject subject_of(const PassContext *context, const Quad *quad, Pos pos)
{
    const Function *function = quad && quad->block ? quad->block->function : context->function;
    return (Subject){context->pass, function, quad, pos};
}

bool may_change(PassContext *context, const Quad *quad, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool may = journal_allows(context->journal, subject_of(context, quad, (Pos){0}), format, args);
    va_end(args);
    return may;
}

bool may_change_at(PassContext *context, Pos pos, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool may = journal_allows(context->journal, subject_of(context, NULL, pos), format, args);
    va_end(args);
    return may;
}

void note_missed(PassContext *context, const Quad *quad, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    journal_missed(context->journal, subject_of(context, quad, (Pos){0}), format, args);
    va_end(args);
}

bool remove_check(PassContext *context, Quad *check, const char *reason)
{
    if (!may_change(context, check, "check removed: %s", reason))
        return false;
    drop_check(context, check);
    return true;
}

void drop_check(const PassContext *context, Quad *check)
{
    if (context->keeps_assertions)
        check->proved_by = context->pass;
    else
        quad_remove(check);
}
