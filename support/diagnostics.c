/* Collecting diagnostics. diagnostics_render.c prints them. */
#include "support/diagnostics.h"

enum {
    MOST_ERRORS = 50,
    MOST_WARNINGS = 100,
    LONGEST_MESSAGE = 400, /* a message may quote a name of any length */
};

static const char *format_message(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);
static const char *format_message(Arena *arena, const char *format, va_list args)
{
    const char *message = arena_vprintf(arena, format, args);
    if (strlen(message) <= LONGEST_MESSAGE)
        return message;
    return arena_printf(arena, "%.*s...", LONGEST_MESSAGE, message);
}

bool diagnostics_are_full(const Diagnostics *diagnostics)
{
    return diagnostics->error_count >= MOST_ERRORS;
}

void diagnose(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...)
{
    WarningSettings warnings = diagnostics->settings.warnings;
    bool is_warning = code >= FIRST_WARNING;
    diagnostics->last_was_dropped = true;
    if (is_warning && !warning_is_on(warnings, code))
        return;

    bool is_error = !is_warning || warning_is_error(warnings, code);
    bool is_full = is_error ? diagnostics_are_full(diagnostics)
                            : diagnostics->list.count - diagnostics->error_count >= MOST_WARNINGS;
    diagnostics->error_count += is_error;
    diagnostics->has_true_error |= !is_warning;
    if (is_full)
        return;

    va_list args;
    va_start(args, format);
    Diagnostic diagnostic = {.code = code,
                             .is_error = is_error,
                             .span = span,
                             .message = format_message(&diagnostics->arena, format, args)};
    va_end(args);
    VEC_PUSH(&diagnostics->arena, &diagnostics->list, diagnostic);
    diagnostics->last_was_dropped = false;
}

void diagnostic_note(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    if (diagnostics->last_was_dropped)
        return;
    va_list args;
    va_start(args, format);
    Annotation note = {span, format_message(&diagnostics->arena, format, args)};
    va_end(args);
    VEC_PUSH(&diagnostics->arena, &VEC_LAST(&diagnostics->list).notes, note);
}

void diagnostic_edit(Diagnostics *diagnostics, Span span, const char *replacement)
{
    if (diagnostics->last_was_dropped)
        return;
    Annotation edit = {span, arena_string(&diagnostics->arena, replacement, strlen(replacement))};
    VEC_PUSH(&diagnostics->arena, &VEC_LAST(&diagnostics->list).edits, edit);
}

void diagnostics_free(Diagnostics *diagnostics)
{
    arena_free(&diagnostics->arena);
    *diagnostics = (Diagnostics){.source = diagnostics->source, .settings = diagnostics->settings};
}
