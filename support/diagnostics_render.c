/* Diagnostics as text, in gcc's layout, and as JSON.
 *
 *     p.pcl:4:8: error: 'cont' is not declared; did you mean 'count'? [E301]
 *         4 |   n := cont + 1
 *           |        ^~~~
 */
#include "support/diagnostics.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    WIDEST_EXCERPT = 160, /* in characters; a longer line is cut around the caret */
};

static const char bold[] = "\033[1m", red[] = "\033[1;31m", magenta[] = "\033[1;35m",
                  cyan[] = "\033[1;36m", green[] = "\033[1;32m", plain[] = "\033[0m";

typedef struct {
    const Diagnostics *diagnostics;
    SourceLines lines;
    Text *out;
} Renderer;

/* Appends the character at `bytes` and returns its size. What a terminal would act on becomes
 * U+FFFD. */
static int add_visible_character(Text *out, const char *bytes, const char *end)
{
    int size = character_size(bytes, end);
    if (*bytes != '\t' && is_control_character(bytes, end))
        text_add(out, "\xEF\xBF\xBD");
    else
        text_add_bytes(out, bytes, size);
    return size;
}

/* Nobody knows what letters the bytes of another encoding stand for, so each run becomes "...". */
void add_visible_text(Text *out, const char *string)
{
    for (const char *end = string + strlen(string); string < end;) {
        if (!is_not_utf8(string, end)) {
            string += add_visible_character(out, string, end);
            continue;
        }
        text_add(out, "...");
        while (string < end && is_not_utf8(string, end))
            string++;
    }
}

static const char *severity(const Diagnostic *diagnostic)
{
    return diagnostic->is_error ? "error" : "warning";
}

/* ---- Text ---- */

static void set_color(const Renderer *renderer, const char *color)
{
    if (renderer->diagnostics->settings.color)
        text_add(renderer->out, color);
}

/* The line of the span, and a caret line under it. That copies the line's tabs, so the two agree
 * whatever a tab's width is. A line is also cut where it is not UTF-8, on either side of the caret.
 */
static void render_excerpt(const Renderer *renderer, Span span)
{
    if (span.begin.line < 1 || span.begin.line > renderer->lines.count)
        return;
    SourceLine line = renderer->lines.items[span.begin.line - 1];
    const char *next = line.bytes, *end = line.bytes + line.length;
    int first = span.begin.column < WIDEST_EXCERPT ? 1 : span.begin.column - WIDEST_EXCERPT / 2;
    int column = 1;
    for (const char *at = next; column < span.begin.column && at < end; column++) {
        if (is_not_utf8(at, end))
            first = MAX(first, column + 1);
        at += character_size(at, end);
    }
    for (column = 1; column < first && next < end; column++)
        next += character_size(next, end);

    Text *out = renderer->out, indent = {0};
    text_printf(out, "%5d | %s", span.begin.line, first > 1 ? "..." : "");
    int gutter = span.begin.line > 99999 ? snprintf(NULL, 0, "%d", span.begin.line) : 5;
    text_printf(&indent, "%*s | %s", gutter, "", first > 1 ? "   " : "");
    for (; next < end && column < first + WIDEST_EXCERPT && !is_not_utf8(next, end); column++) {
        if (column < span.begin.column)
            text_add_char(&indent, *next == '\t' ? '\t' : ' ');
        next += add_visible_character(out, next, end);
    }
    text_printf(out, "%s\n%s", next < end ? "..." : "", text_string(&indent));
    text_free(&indent);

    set_color(renderer, green);
    text_add_char(out, '^');
    int last = span.end.line == span.begin.line ? MIN(span.end.column, column) : column;
    for (int i = span.begin.column + 1; i < last; i++)
        text_add_char(out, '~');
    set_color(renderer, plain);
    text_add_char(out, '\n');
}

static void render_heading(const Renderer *renderer, Pos pos, const char *color, const char *kind,
                           const char *message)
{
    set_color(renderer, bold);
    text_add(renderer->out, renderer->diagnostics->source.name);
    if (pos.line > 0)
        text_printf(renderer->out, ":%d:%d", pos.line, MAX(pos.column, 1));
    text_add(renderer->out, ": ");
    set_color(renderer, color);
    text_printf(renderer->out, "%s: ", kind);
    set_color(renderer, plain);
    add_visible_text(renderer->out, message);
}

static void render_text(const Renderer *renderer, const Diagnostic *diagnostic)
{
    render_heading(renderer, diagnostic->span.begin, diagnostic->is_error ? red : magenta,
                   severity(diagnostic), diagnostic->message);
    text_printf(renderer->out, " [%c%d", code_letter(diagnostic->code), diagnostic->code);
    if (diagnostic->code >= FIRST_WARNING)
        text_printf(renderer->out, ", -W%s", warning_name(diagnostic->code));
    text_add(renderer->out, "]\n");
    if (diagnostic->code != ERROR_ENCODING)
        render_excerpt(renderer, diagnostic->span);

    for (int i = 0; i < diagnostic->notes.count; i++) {
        const Annotation *note = &diagnostic->notes.items[i];
        render_heading(renderer, note->span.begin, cyan, "note", note->text);
        text_add_char(renderer->out, '\n');
        render_excerpt(renderer, note->span);
    }
}

/* ---- JSON ---- */

static json_t *json_visible(const char *string)
{
    Text text = {0};
    add_visible_text(&text, string);
    json_t *json = json_string(text_string(&text));
    text_free(&text);
    return json;
}

static json_t *json_annotation(Span span, const char *key, const char *text)
{
    return json_pack("{si si si si so}", "line", span.begin.line, "column", span.begin.column,
                     "end_line", span.end.line, "end_column", span.end.column, key,
                     json_visible(text));
}

static json_t *json_annotations(const Annotation *items, int count, const char *key)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, json_annotation(items[i].span, key, items[i].text));
    return array;
}

static json_t *json_diagnostic(const Diagnostic *diagnostic, const char *file)
{
    DiagnosticCode code = diagnostic->code;
    json_t *json =
        json_pack("{so ss so}", "file", json_visible(file), "severity", severity(diagnostic),
                  "code", json_sprintf("%c%d", code_letter(code), code));
    if (code >= FIRST_WARNING)
        json_object_set_new(json, "option", json_sprintf("-W%s", warning_name(code)));
    json_object_update_new(json, json_annotation(diagnostic->span, "message", diagnostic->message));
    json_object_set_new(
        json, "notes",
        json_annotations(diagnostic->notes.items, diagnostic->notes.count, "message"));
    json_object_set_new(
        json, "edits",
        json_annotations(diagnostic->edits.items, diagnostic->edits.count, "replacement"));
    return json;
}

static void render_json(const Diagnostics *diagnostics, const Diagnostic *sorted, Text *out)
{
    json_t *array = json_array();
    for (int i = 0; i < diagnostics->list.count; i++)
        json_array_append_new(array, json_diagnostic(&sorted[i], diagnostics->source.name));
    char *dump = require_memory(json_dumps(array, JSON_INDENT(2)));
    text_printf(out, "%s\n", dump);
    free(dump);
    json_decref(array);
}

/* ---- Both ---- */

/* An insertion sort: it is stable, and the list is short. */
static const Diagnostic *sort_by_position(const Diagnostics *diagnostics, Arena *arena)
{
    Diagnostic *sorted = NEW_ARRAY(arena, Diagnostic, diagnostics->list.count);
    for (int i = 0; i < diagnostics->list.count; i++) {
        Diagnostic diagnostic = diagnostics->list.items[i];
        int at = i;
        for (; at > 0 && pos_is_before(diagnostic.span.begin, sorted[at - 1].span.begin); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = diagnostic;
    }
    return sorted;
}

void diagnostics_render(const Diagnostics *diagnostics, Text *out)
{
    Arena arena = {0};
    const Diagnostic *sorted = sort_by_position(diagnostics, &arena);
    if (diagnostics->settings.json) {
        render_json(diagnostics, sorted, out);
    } else if (diagnostics->list.count > 0) {
        Renderer renderer = {diagnostics, source_lines(&diagnostics->source, &arena), out};
        for (int i = 0; i < diagnostics->list.count; i++)
            render_text(&renderer, &sorted[i]);
        if (diagnostics_are_full(diagnostics)) {
            render_heading(&renderer, (Pos){0}, cyan, "note", "too many errors; mend these first");
            text_add_char(out, '\n');
        }
    }
    arena_free(&arena);
}
