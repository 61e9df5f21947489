/* Finding one's way: from a name to its declaration and its uses, and the list of all that is
 * declared. */
#include "lab/lsp/requests.h"

/* The protocol's SymbolKind. */
enum {
    SHOWN_AS_MODULE = 2,
    SHOWN_AS_FUNCTION = 12,
    SHOWN_AS_VARIABLE = 13,
    SHOWN_AS_KEY = 20,
};

static const Symbol *symbol_asked_about(Request *request)
{
    const Names *names = document_names(request->document);
    int token = name_at(names, request->point.pos);
    return token < 0 ? NULL : names->bindings[token].symbol;
}

/* The token that starts at the place. */
static int token_from(const Names *names, Pos pos)
{
    return token_before(names, pos) + 1;
}

/* A subprogram's definition is the header above its block. That of `result` is its function's. */
static Pos definition_of(const Symbol *symbol)
{
    const Routine *routine = symbol->routine;
    if (symbol->owner && symbol == symbol->owner->result)
        routine = symbol->owner;
    return routine && routine->definition ? routine->definition->name->pos : symbol->pos;
}

static json_t *locate_name(Request *request, Pos pos)
{
    const Names *names = document_names(request->document);
    if (pos.line == 0)
        return NULL;
    return location_json(request->document, names->tokens.items[token_from(names, pos)].span);
}

json_t *answer_definition(Request *request)
{
    const Symbol *symbol = symbol_asked_about(request);
    return symbol ? locate_name(request, definition_of(symbol)) : NULL;
}

json_t *answer_declaration(Request *request)
{
    const Symbol *symbol = symbol_asked_about(request);
    return symbol && symbol->pos.line > 0 ? locate_name(request, symbol->pos)
                                          : answer_definition(request);
}

static json_t *list_uses(Request *request, bool with_declarations, bool with_uri)
{
    const Document *document = request->document;
    const Symbol *symbol = symbol_asked_about(request);
    const Names *names = document->names;
    json_t *uses = json_array();
    for (int i = 0; symbol && i < names->tokens.count; i++) {
        if (names->bindings[i].symbol != symbol || (!with_declarations && is_declaration(names, i)))
            continue;
        Span span = names->tokens.items[i].span;
        json_array_append_new(uses, json_pack("{sO* so}", "uri", with_uri ? document->uri : NULL,
                                              "range", range_json(&document->positions, span)));
    }
    return uses;
}

json_t *answer_references(Request *request)
{
    const json_t *context = json_object_get(request->params, "context");
    return list_uses(request, !json_is_false(json_object_get(context, "includeDeclaration")), true);
}

json_t *answer_highlight(Request *request)
{
    return list_uses(request, true, false);
}

/* ---- Symbols ---- */

static void list_scope(Request *request, const Routine *routine, json_t *list);

static void list_symbol(Request *request, const Symbol *symbol, json_t *list)
{
    const Document *document = request->document;
    const Names *names = document->names;
    const Routine *routine = symbol->routine;
    const Subprogram *definition = routine ? routine->definition : NULL;
    if (symbol->name->length == 0) {
        if (definition)
            list_scope(request, routine, list);
        return;
    }
    int token = token_from(names, definition_of(symbol));
    Span name = names->tokens.items[token].span, whole = name;
    if (definition) {
        whole.begin = names->tokens.items[MAX(token - 1, 0)].span.begin;
        whole.end = span_at(definition->end, (int)strlen("end")).end;
    }
    int kind = symbol == names->program       ? SHOWN_AS_MODULE
               : routine                      ? SHOWN_AS_FUNCTION
               : symbol->kind == SYMBOL_LABEL ? SHOWN_AS_KEY
                                              : SHOWN_AS_VARIABLE;
    json_t *item = json_pack("{ss si}", "name", symbol->name->text, "kind", kind);
    json_array_append_new(list, item);
    if (request->client.nested_symbols) {
        list = json_array();
        json_object_update_new(item,
                               json_pack("{ss so so so}", "detail",
                                         declaration_spelling(&request->arena, symbol), "range",
                                         range_json(&document->positions, whole), "selectionRange",
                                         range_json(&document->positions, name), "children", list));
    } else {
        json_object_update_new(item, json_pack("{so ss*}", "location",
                                               location_json(document, whole), "containerName",
                                               symbol->owner ? symbol->owner->name : NULL));
    }
    if (definition)
        list_scope(request, routine, list);
}

static void list_scope(Request *request, const Routine *routine, json_t *list)
{
    for (int i = 0; i < routine->scope.count; i++)
        list_symbol(request, routine->scope.items[i], list);
}

json_t *answer_symbols(Request *request)
{
    json_t *list = json_array();
    list_symbol(request, document_names(request->document)->program, list);
    return list;
}
