/* The compiler's diagnostics for the page's editor, with places as indices into its string. */
#include "lab/playground/engine/check.h"

#include "lab/lsp/requests.h"
#include "lab/report/escape.h"
#include "parser/parser.h"
#include "sema/sema.h"

static json_t *user_text(const char *text)
{
    return escape_json(text, strlen(text));
}

static json_t *describe_range(const Positions *positions, Span span)
{
    size_t from = point_at(positions, span.begin).units, to = point_at(positions, span.end).units;
    return json_pack("{sI sI}", "from", (json_int_t)from, "to", (json_int_t)MAX(from, to));
}

static json_t *describe_mend(Arena *arena, const Positions *positions, const Diagnostic *diagnostic)
{
    json_t *edits = json_array();
    for (int i = 0; i < diagnostic->edits.count; i++) {
        json_t *edit = describe_range(positions, diagnostic->edits.items[i].span);
        json_object_set_new(edit, "insert", user_text(diagnostic->edits.items[i].text));
        json_array_append_new(edits, edit);
    }
    return json_pack("{so so}", "title", user_text(title_of_mend(arena, positions, diagnostic)),
                     "edits", edits);
}

static json_t *describe_diagnostic(Arena *arena, const Positions *positions,
                                   const Diagnostic *diagnostic)
{
    json_t *notes = json_array();
    for (int i = 0; i < diagnostic->notes.count; i++) {
        Annotation note = diagnostic->notes.items[i];
        json_t *described = json_pack("{so}", "message", user_text(note.text));
        if (note.span.begin.line > 0)
            json_object_set_new(described, "range", describe_range(positions, note.span));
        json_array_append_new(notes, described);
    }
    DiagnosticCode code = diagnostic->code;
    json_t *described =
        json_pack("{ss ss so so}", "severity", diagnostic->is_error ? "error" : "warning", "code",
                  arena_printf(arena, "%c%d", code_letter(code), code), "message",
                  user_text(diagnostic->message), "notes", notes);
    json_object_update_new(described, describe_range(positions, diagnostic->span));
    if (diagnostic->edits.count > 0)
        json_object_set_new(described, "mend", describe_mend(arena, positions, diagnostic));
    return described;
}

json_t *check_source(Source source, Arena *arena)
{
    Diagnostics diagnostics = {.source = source};
    SyntaxTree *tree = parse_program(arena, &diagnostics);
    if (tree)
        check_program(tree, &diagnostics);
    Positions positions = positions_new(diagnostics.source, arena);
    json_t *list = json_array();
    for (int i = 0; i < diagnostics.list.count; i++)
        json_array_append_new(list,
                              describe_diagnostic(arena, &positions, &diagnostics.list.items[i]));
    diagnostics_free(&diagnostics);
    return list;
}
