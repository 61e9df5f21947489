/* Renaming, which must leave the program's meaning as it is.
 *
 * The proof is by trial. The renamed text is read afresh, and each name in it must lead to the same
 * declaration as before. That rules out both kinds of capture: an inner declaration of the new name
 * takes a renamed use, or the renamed declaration takes a use of an outer one. */
#include "lab/lsp/requests.h"
#include "lab/lsp/transport.h"

#include <ctype.h>

#define REFUSE(request, ...) ((request)->refusal = arena_printf(&(request)->arena, __VA_ARGS__))

/* The token under the cursor, or -1 after a refusal. */
static int token_to_rename(Request *request)
{
    const Names *names = document_names(request->document);
    int token = name_at(names, request->point.pos);
    const Symbol *symbol = token < 0 ? NULL : names->bindings[token].symbol;
    if (token < 0 || names->tokens.items[token].kind != TOKEN_NAME)
        REFUSE(request, "there is no name here");
    else if (!symbol)
        REFUSE(request, "'%s' is not declared", names->tokens.items[token].value.name->text);
    else if (symbol->routine && symbol->routine->is_library)
        REFUSE(request, "'%s' belongs to the library", symbol->name->text);
    else if (!names->is_certain)
        REFUSE(request, "a syntax error leaves the scopes unclear; mend that first");
    return request->refusal ? -1 : token;
}

json_t *answer_prepare_rename(Request *request)
{
    int token = token_to_rename(request);
    const Document *document = request->document;
    return token < 0 ? NULL
                     : range_json(&document->positions, document->names->tokens.items[token].span);
}

static void check_spelling(Request *request, const char *name, size_t length)
{
    bool is_name = isalpha((unsigned char)name[0]);
    for (size_t i = 0; i < length; i++)
        is_name &= isalnum((unsigned char)name[i]) || name[i] == '_';
    if (!is_name)
        REFUSE(request, "a name is a Latin letter, and then letters, digits or '_'");
    for (TokenKind kind = 0; kind < TOKEN_COUNT; kind++)
        if (token_is_keyword(kind) && strcmp(token_spelling(kind), name) == 0)
            REFUSE(request, "'%s' is a keyword", name);
}

static void check_scope(Request *request, const Symbol *symbol, const char *name)
{
    SymbolVec scope = symbol->owner ? symbol->owner->scope : (SymbolVec){0};
    for (int i = 0; i < scope.count; i++)
        if (scope.items[i] != symbol && strcmp(scope.items[i]->name->text, name) == 0)
            REFUSE(request, "'%s' is already declared in this scope, on line %d", name,
                   scope.items[i]->pos.line);
}

static Text renamed_text(const Document *document, const Symbol *symbol, const char *name)
{
    const Names *names = document->names;
    Text text = {0};
    size_t copied = 0;
    for (int i = 0; i < names->tokens.count; i++) {
        if (names->bindings[i].symbol != symbol)
            continue;
        const Token *token = &names->tokens.items[i];
        size_t start = point_at(&document->positions, token->span.begin).offset;
        text_add_bytes(&text, document->text.bytes + copied, start - copied);
        text_add(&text, name);
        copied = start + token->length;
    }
    text_add_bytes(&text, document->text.bytes + copied, document->text.length - copied);
    return text;
}

/* The number of the token that declares the name, which renaming does not change. It is -1 for the
 * library's names and -2 for undeclared ones. */
static int declaring_token(const Names *names, int token)
{
    const Symbol *symbol = names->bindings[token].symbol;
    return !symbol ? -2 : symbol->pos.line == 0 ? -1 : token_before(names, symbol->pos) + 1;
}

static void check_meanings(Request *request, const Symbol *symbol, const char *name)
{
    const Names *old = request->document->names;
    Text text = renamed_text(request->document, symbol, name);
    const Names *new = names_find((Source){"", text.bytes, text.length}, &request->arena);
    text_free(&text);
    if (new->tokens.count != old->tokens.count)
        REFUSE(request, "'%s' would run together with the text before it", name);
    else if (new->error_count > old->error_count)
        REFUSE(request, "'%s' would clash with another declaration", name);
    const Name *interned = name_find(&new->tree->names, name, strlen(name));
    for (int i = 0; i < old->tokens.count && !request->refusal; i++) {
        const Token *token = &new->tokens.items[i];
        /* The parameters of a `forward` header are not used, so they may become one with those of
         * the definition. */
        if (token->kind != TOKEN_NAME || is_declaration(old, i) ||
            (token->value.name != interned && old->tokens.items[i].value.name != symbol->name) ||
            declaring_token(old, i) == declaring_token(new, i))
            continue;
        const Symbol *captor = new->bindings[i].symbol;
        if (old->bindings[i].symbol == symbol && captor)
            REFUSE(request, "on line %d, '%s' would mean the one that line %d declares",
                   token->span.begin.line, name, captor->pos.line);
        else
            REFUSE(request, "it would hide the '%s' that line %d uses", name,
                   token->span.begin.line);
    }
}

json_t *answer_rename(Request *request)
{
    const json_t *new_name = json_object_get(request->params, "newName");
    const char *name = json_is_string(new_name) ? json_string_value(new_name) : "";
    int token = token_to_rename(request);
    if (token < 0)
        return NULL;
    const Document *document = request->document;
    const Names *names = document->names;
    const Symbol *symbol = names->bindings[token].symbol;
    check_spelling(request, name, json_string_length(new_name));
    if (!request->refusal)
        check_scope(request, symbol, name);
    if (!request->refusal)
        check_meanings(request, symbol, name);
    if (request->refusal)
        return NULL;
    Arena *arena = &request->arena;
    text_printf(&request->written, "{\"changes\":{%s:", json_spelling(arena, document->uri));
    write_mentions(request, symbol, true,
                   arena_printf(arena, "\"newText\":%s,", json_spelling(arena, new_name)));
    text_add(&request->written, "}}");
    return NULL;
}
