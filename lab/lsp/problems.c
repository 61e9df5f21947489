/* The compiler's diagnostics for the editor, and their mends as quick fixes. */
#include "lab/lsp/requests.h"
#include "lab/report/escape.h"

enum {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING = 2,
    LONGEST_QUOTE = 40, /* in the title of a fix */
};

static json_t *diagnostic_json(const Document *document, const Diagnostic *diagnostic)
{
    Text message = {0};
    text_add(&message, diagnostic->message);
    json_t *related = json_array();
    for (int i = 0; i < diagnostic->notes.count; i++) {
        Annotation note = diagnostic->notes.items[i];
        if (note.span.begin.line == 0)
            text_printf(&message, "\n%s", note.text);
        else
            json_array_append_new(related, json_pack("{so so}", "location",
                                                     location_json(document, note.span), "message",
                                                     escape_json(note.text, strlen(note.text))));
    }
    DiagnosticCode code = diagnostic->code;
    json_t *json = json_pack(
        "{so si so ss so so}", "range", range_json(&document->positions, diagnostic->span),
        "severity", diagnostic->is_error ? SEVERITY_ERROR : SEVERITY_WARNING, "code",
        json_sprintf("%c%d", code_letter(code), code), "source", "pclc", "message",
        escape_json(message.bytes, message.length), "relatedInformation", related);
    text_free(&message);
    return json;
}

json_t *list_diagnostics(const Document *document)
{
    json_t *list = json_array();
    for (int i = 0; i < document->diagnostics.list.count; i++)
        json_array_append_new(list,
                              diagnostic_json(document, &document->diagnostics.list.items[i]));
    return list;
}

/* ---- Quick fixes ---- */

const char *title_of_mend(Arena *arena, const Positions *positions, const Diagnostic *diagnostic)
{
    Annotation edit = diagnostic->edits.items[0];
    size_t start = point_at(positions, edit.span.begin).offset;
    int length = (int)(point_at(positions, edit.span.end).offset - start);
    const char *old = positions->source.bytes + start;
    if (diagnostic->edits.count > 1 || length > LONGEST_QUOTE || memchr(old, '\n', length) ||
        strchr(edit.text, '\n'))
        return arena_printf(arena, "Mend: %s", diagnostic->message);
    if (length == 0)
        return arena_printf(arena, "Insert '%s'", edit.text);
    if (!*edit.text)
        return arena_printf(arena, "Remove '%.*s'", length, old);
    return arena_printf(arena, "Change '%.*s' to '%s'", length, old, edit.text);
}

static json_t *fix_json(Request *request, const Diagnostic *diagnostic)
{
    const Document *document = request->document;
    json_t *edits = json_array();
    for (int i = 0; i < diagnostic->edits.count; i++) {
        Annotation edit = diagnostic->edits.items[i];
        json_array_append_new(
            edits, json_pack("{so so}", "range", range_json(&document->positions, edit.span),
                             "newText", escape_json(edit.text, strlen(edit.text))));
    }
    const char *title = title_of_mend(&request->arena, &document->positions, diagnostic);
    return json_pack("{so ss sb s[o] s{s{so}}}", "title", escape_json(title, strlen(title)), "kind",
                     "quickfix", "isPreferred", true, "diagnostics",
                     diagnostic_json(document, diagnostic), "edit", "changes",
                     json_string_value(document->uri), edits);
}

static bool wants_quick_fixes(const Request *request)
{
    const json_t *only = json_object_get(json_object_get(request->params, "context"), "only");
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *kind = json_string_value(json_array_get(only, i));
        if (kind && strcmp(kind, "quickfix") == 0)
            return true;
    }
    return json_array_size(only) == 0;
}

/* The cursor may be anywhere on the line of the mistake. */
json_t *answer_code_action(Request *request)
{
    json_t *actions = json_array();
    const Positions *positions = &request->document->positions;
    const Diagnostics *diagnostics = &request->document->diagnostics;
    for (int i = 0; i < diagnostics->list.count && wants_quick_fixes(request); i++) {
        const Diagnostic *diagnostic = &diagnostics->list.items[i];
        if (diagnostic->edits.count > 0 &&
            editor_line(positions, diagnostic->span.begin) <= request->end.protocol.line &&
            editor_line(positions, diagnostic->span.end) >= request->point.protocol.line)
            json_array_append_new(actions, fix_json(request, diagnostic));
    }
    return actions;
}
