/* Finding one's way: from a name to its declaration and its uses, and the list of all that is
 * declared. */
#include "lab/lsp/requests.h"
#include "lab/lsp/transport.h"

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

static void open_item(Text *out)
{
    text_add(out, out->bytes[out->length - 1] == '[' ? "{" : ",{");
}

static void write_range_member(Request *request, const char *key, Span span)
{
    text_printf(&request->written, "\"%s\":", key);
    write_range(&request->written, &request->document->positions, span);
}

static const char *uri_member(Request *request)
{
    Arena *arena = &request->arena;
    return arena_printf(arena, "\"uri\":%s,", json_spelling(arena, request->document->uri));
}

void write_mentions(Request *request, const Symbol *symbol, bool with_declarations,
                    const char *members)
{
    const Names *names = request->document->names;
    Text *out = &request->written;
    text_add(out, "[");
    for (int i = 0; symbol && i < names->tokens.count; i++) {
        if (names->bindings[i].symbol != symbol || (!with_declarations && is_declaration(names, i)))
            continue;
        open_item(out);
        text_add(out, members);
        write_range_member(request, "range", names->tokens.items[i].span);
        text_add(out, "}");
    }
    text_add(out, "]");
}

json_t *answer_references(Request *request)
{
    const json_t *context = json_object_get(request->params, "context");
    bool with_declarations = !json_is_false(json_object_get(context, "includeDeclaration"));
    write_mentions(request, symbol_asked_about(request), with_declarations, uri_member(request));
    return NULL;
}

json_t *answer_highlight(Request *request)
{
    write_mentions(request, symbol_asked_about(request), true, "");
    return NULL;
}

/* ---- Symbols ---- */

static void list_scope(Request *request, const Routine *routine, const char *uri);

static void list_symbol(Request *request, const Symbol *symbol, const char *uri)
{
    const Names *names = request->document->names;
    const Routine *routine = symbol->routine;
    const Subprogram *definition = routine ? routine->definition : NULL;
    if (symbol->name->length == 0) {
        if (definition)
            list_scope(request, routine, uri);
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
    Text *out = &request->written;
    open_item(out);
    /* No name or type holds a character that JSON would escape. */
    text_printf(out, "\"name\":\"%s\",\"kind\":%d,", symbol->name->text, kind);
    if (request->client.nested_symbols) {
        text_printf(out, "\"detail\":\"%s\",", declaration_spelling(&request->arena, symbol));
        write_range_member(request, "range", whole);
        text_add(out, ",");
        write_range_member(request, "selectionRange", name);
        text_add(out, ",\"children\":[");
    } else {
        if (symbol->owner)
            text_printf(out, "\"containerName\":\"%s\",", symbol->owner->name);
        text_printf(out, "\"location\":{%s", uri);
        write_range_member(request, "range", whole);
        text_add(out, "}}");
    }
    if (definition)
        list_scope(request, routine, uri);
    if (request->client.nested_symbols)
        text_add(out, "]}");
}

static void list_scope(Request *request, const Routine *routine, const char *uri)
{
    for (int i = 0; i < routine->scope.count; i++)
        list_symbol(request, routine->scope.items[i], uri);
}

json_t *answer_symbols(Request *request)
{
    text_add(&request->written, "[");
    list_symbol(request, document_names(request->document)->program, uri_member(request));
    text_add(&request->written, "]");
    return NULL;
}
