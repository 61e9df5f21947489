/* Errors and warnings about one source: collected first, then rendered in the source's order.
 *
 *     Diagnostics diagnostics = {.source = source, .settings = settings};
 *     diagnose(&diagnostics, ERROR_REDECLARED, span, "'%s' is already declared", name);
 *     diagnostic_note(&diagnostics, earlier, "the first declaration is here");
 *     diagnostics_render(&diagnostics, &text);
 *     diagnostics_free(&diagnostics);
 */
#ifndef SUPPORT_DIAGNOSTICS_H
#define SUPPORT_DIAGNOSTICS_H

#include "support/diagnostics_codes.h"
#include "support/source.h"

typedef struct {
    bool color;
    bool json;
    WarningSettings warnings;
} DiagnosticSettings;

typedef struct {
    Span span;
    const char *text;
} Annotation;

typedef struct {
    DiagnosticCode code;
    bool is_error; /* also a warning under -Werror */
    Span span;
    const char *message;
    VEC(Annotation) notes;
    VEC(Annotation) edits; /* replacing each span by its text mends the mistake */
} Diagnostic;

/* Set the first two fields and zero the rest. */
typedef struct {
    Source source;
    DiagnosticSettings settings;
    int error_count;
    bool has_true_error; /* one that is not a warning under -Werror */
    Arena arena;
    VEC(Diagnostic) list;
    bool last_was_dropped;
} Diagnostics;

/* Adds an error, or a warning if it is switched on. An empty span shows as a single caret, and
 * one on line 0 concerns the whole file. */
void diagnose(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* These two add to the latest diagnostic. */
void diagnostic_note(Diagnostics *diagnostics, Span span, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnostic_edit(Diagnostics *diagnostics, Span span, const char *replacement);

/* So many have been collected that further ones are only counted. */
bool diagnostics_are_full(const Diagnostics *diagnostics);

/* As text, nothing if there are none; as JSON, always one array. */
void diagnostics_render(const Diagnostics *diagnostics, Text *out);

/* Appends a message as it is rendered: without what a terminal would act on, and as valid UTF-8. */
void add_visible_text(Text *out, const char *string);

/* Forgets all that was collected. The object can be used again. */
void diagnostics_free(Diagnostics *diagnostics);

#endif
