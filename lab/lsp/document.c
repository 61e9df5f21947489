/* Keeping a document in step with the editor. */
#include "lab/lsp/document.h"

#include "sema/sema.h"

static void replace_text(Document *document, Text text)
{
    text_free(&document->text);
    document->text = text;
    Source source = {"", text_string(&text), text.length};
    arena_free(&document->arena);
    diagnostics_free(&document->diagnostics);
    document->diagnostics.source = source;
    document->positions = positions_new(source, &document->arena);
    document->names = NULL;
}

bool document_edit(Document *document, const json_t *change)
{
    const json_t *range = json_object_get(change, "range"), *new = json_object_get(change, "text");
    Point start = {0}, end = {.offset = document->text.length};
    if (!json_is_string(new))
        return false;
    if (range && !json_is_null(range) &&
        (!point_from_json(&document->positions, json_object_get(range, "start"), &start) ||
         !point_from_json(&document->positions, json_object_get(range, "end"), &end) ||
         end.offset < start.offset))
        return false;
    const char *old = text_string(&document->text);
    Text text = {0};
    text_add_bytes(&text, old, start.offset);
    text_add_bytes(&text, json_string_value(new), json_string_length(new));
    text_add_bytes(&text, old + end.offset, document->text.length - end.offset);
    replace_text(document, text);
    return true;
}

void document_check(Document *document, WarningSettings warnings)
{
    Diagnostics *diagnostics = &document->diagnostics;
    diagnostics_free(diagnostics);
    diagnostics->settings.warnings = warnings;
    Arena arena = {0};
    SyntaxTree *tree = parse_program(&arena, diagnostics);
    if (tree)
        check_program(tree, diagnostics);
    arena_free(&arena);
}

const Names *document_names(Document *document)
{
    if (!document->names)
        document->names = names_find(document->positions.source, &document->arena);
    return document->names;
}

json_t *location_json(const Document *document, Span span)
{
    return json_pack("{sO so}", "uri", document->uri, "range",
                     range_json(&document->positions, span));
}

void document_free(Document *document)
{
    json_decref(document->uri);
    text_free(&document->text);
    arena_free(&document->arena);
    diagnostics_free(&document->diagnostics);
}
