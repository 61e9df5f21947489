/* Telling about names: the one under the pointer, the call around the cursor, and those that could
 * be typed next. */
#include "lab/lsp/requests.h"
#include "lab/report/escape.h"
#include "parser/grammar.h"

#include <ctype.h>

/* The protocol's CompletionItemKind. */
enum {
    OFFERED_AS_FUNCTION = 3,
    OFFERED_AS_VARIABLE = 6,
    OFFERED_AS_KEYWORD = 14,
    OFFERED_AS_REFERENCE = 18,
};

const char *declaration_spelling(Arena *arena, const Symbol *symbol)
{
    const Routine *routine = symbol->routine;
    if (routine && !routine->parent && !routine->is_library)
        return arena_printf(arena, "program %s", routine->name);
    if (routine)
        return header_spelling(arena, routine);
    if (symbol->kind == SYMBOL_LABEL)
        return arena_printf(arena, "label %s", symbol->name->text);
    const char *spelling =
        is_unknown(symbol->type) ? symbol->name->text : variable_spelling(arena, symbol);
    bool is_result = symbol->pos.line == 0;
    return symbol->is_parameter || is_result ? spelling : arena_printf(arena, "var %s", spelling);
}

/* ---- Comments ---- */

/* The white space and comments between a token and the next. Token -1 is the start of the text. */
static Source gap_after(const Document *document, int token)
{
    const Positions *positions = &document->positions;
    const Token *next = &document->names->tokens.items[token + 1];
    size_t start = token < 0 ? 0 : point_at(positions, next[-1].span.end).offset;
    size_t end = next->kind == TOKEN_END_OF_FILE ? positions->source.length
                                                 : point_at(positions, next->span.begin).offset;
    return (Source){.bytes = positions->source.bytes + start, .length = MAX(start, end) - start};
}

/* Steps past the gap's next comment, and gives it from its `(*` up to its `*)` or the gap's end. */
static bool take_comment(Source *gap, Source *comment)
{
    const char *end = gap->bytes + gap->length, *opener = memmem(gap->bytes, gap->length, "(*", 2);
    if (!opener)
        return false;
    const char *closer = memmem(opener + 2, end - opener - 2, "*)", 2);
    *comment = (Source){.bytes = opener, .length = (closer ? closer : end) - opener};
    gap->bytes = closer ? closer + 2 : end;
    gap->length = end - gap->bytes;
    return true;
}

static int count_lines(const char *bytes, const char *end)
{
    int count = 0;
    for (; bytes < end; bytes++)
        count += *bytes == '\n';
    return count;
}

/* The comment at the end of the token's line, or else one that has the lines above it to itself. */
static Source comment_on(const Document *document, int token)
{
    const Token *tokens = document->names->tokens.items;
    int line = tokens[token].span.begin.line, first = token, last = token;
    while (first > 0 && tokens[first - 1].span.begin.line == line)
        first--;
    while (tokens[last + 1].kind != TOKEN_END_OF_FILE && tokens[last + 1].span.begin.line == line)
        last++;
    Source gap = gap_after(document, last), comment = {0};
    const char *start = gap.bytes;
    if (take_comment(&gap, &comment) && count_lines(start, comment.bytes) == 0)
        return comment;
    gap = gap_after(document, first - 1);
    start = gap.bytes;
    comment = (Source){0};
    while (take_comment(&gap, &comment))
        continue;
    bool is_above = comment.bytes && (first == 0 || count_lines(start, comment.bytes) > 0) &&
                    count_lines(gap.bytes, gap.bytes + gap.length) == 1;
    return is_above ? comment : (Source){0};
}

/* What the program says about the symbol, on one line. */
static const char *documentation_of(Request *request, const Symbol *symbol)
{
    if (symbol->pos.line == 0 || symbol->is_parameter)
        return "";
    const Names *names = request->document->names;
    Source comment = comment_on(request->document, token_before(names, symbol->pos) + 1);
    const Subprogram *definition = symbol->routine ? symbol->routine->definition : NULL;
    if (!comment.bytes && definition)
        comment = comment_on(request->document, token_before(names, definition->name->pos) + 1);
    if (!comment.bytes)
        return "";
    char *words = arena_alloc(&request->arena, comment.length + 1), *end = words;
    for (size_t i = strlen("(*"); i < comment.length; i++) {
        if (!isspace((unsigned char)comment.bytes[i]))
            *end++ = comment.bytes[i];
        else if (end > words && end[-1] != ' ')
            *end++ = ' ';
    }
    if (end > words && end[-1] == ' ')
        end[-1] = '\0';
    return words;
}

/* ---- Hover ---- */

static const char *origin_of(Arena *arena, const Symbol *symbol)
{
    if (symbol->routine && symbol->routine->is_library)
        return "From the library.";
    if (!symbol->owner || !symbol->owner->parent || !*symbol->owner->name)
        return "";
    const char *role = symbol == symbol->owner->result ? "The result of"
                       : symbol->by_reference          ? "A parameter by reference of"
                       : symbol->is_parameter          ? "A parameter of"
                                                       : "Local to";
    return arena_printf(arena, "%s %s.", role, symbol->owner->name);
}

json_t *answer_hover(Request *request)
{
    const Names *names = document_names(request->document);
    int token = name_at(names, request->point.pos);
    const Symbol *symbol = token < 0 ? NULL : names->bindings[token].symbol;
    if (!symbol)
        return NULL;
    bool markdown = request->client.markdown;
    Text text = {0};
    text_printf(&text, markdown ? "```pcl\n%s\n```" : "%s",
                declaration_spelling(&request->arena, symbol));
    const char *paragraphs[] = {documentation_of(request, symbol),
                                origin_of(&request->arena, symbol)};
    for (int i = 0; i < COUNT_OF(paragraphs); i++) {
        text_add(&text, *paragraphs[i] ? "\n\n" : "");
        (markdown ? escape_markdown : escape_terminal)(&text, paragraphs[i]);
    }
    json_t *hover =
        json_pack("{s{ss so} so}", "contents", "kind", markdown ? "markdown" : "plaintext", "value",
                  escape_json(text.bytes, text.length), "range",
                  range_json(&request->document->positions, names->tokens.items[token].span));
    text_free(&text);
    return hover;
}

/* ---- Signatures ---- */

static bool is_between_statements(TokenKind kind)
{
    return kind == TOKEN_SEMICOLON || kind == TOKEN_BEGIN || kind == TOKEN_END ||
           kind == TOKEN_THEN || kind == TOKEN_ELSE || kind == TOKEN_DO || kind == TOKEN_ASSIGN;
}

/* The subprogram of the innermost call that is open after the token, and the commas in it so far.
 */
static const Symbol *open_call(const Names *names, int token, int *commas)
{
    int depth = 0;
    *commas = 0;
    for (; token > 0 && !is_between_statements(names->tokens.items[token].kind); token--) {
        TokenKind kind = names->tokens.items[token].kind;
        *commas += depth == 0 && kind == TOKEN_COMMA;
        depth += kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET;
        depth -= kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET;
        if (depth >= 0)
            continue;
        const Symbol *symbol = names->bindings[token - 1].symbol;
        if (kind == TOKEN_LEFT_PAREN && symbol && symbol->routine)
            return is_declaration(names, token - 1) ? NULL : symbol;
        depth = *commas = 0;
    }
    return NULL;
}

json_t *answer_signature(Request *request)
{
    const Names *names = document_names(request->document);
    int commas;
    const Symbol *symbol = open_call(names, token_before(names, request->point.pos), &commas);
    if (!symbol)
        return NULL;
    Arena *arena = &request->arena;
    json_t *list = json_array();
    SymbolVec parameters = symbol->routine->parameters;
    for (int i = 0; i < parameters.count; i++)
        json_array_append_new(
            list, json_pack("{ss}", "label", variable_spelling(arena, parameters.items[i])));
    const char *documentation = documentation_of(request, symbol);
    return json_pack("{s[{ss so ss*}] si si}", "signatures", "label",
                     header_spelling(arena, symbol->routine), "parameters", list, "documentation",
                     *documentation ? documentation : NULL, "activeSignature", 0, "activeParameter",
                     commas);
}

/* ---- Completion ---- */

static bool is_in_comment_or_literal(const Document *document, int before, Point cursor)
{
    const Token *token = &document->names->tokens.items[MAX(before, 0)];
    if (before >= 0 && (token->kind == TOKEN_STRING_LITERAL || token->kind == TOKEN_CHAR_LITERAL)) {
        bool is_open = token->length < 2 || token->text[token->length - 1] != token->text[0];
        if (pos_is_before(cursor.pos,
                          (Pos){token->span.end.line, token->span.end.column + is_open}))
            return true;
    }
    const char *at = document->text.bytes + cursor.offset;
    Source gap = gap_after(document, before), comment;
    while (take_comment(&gap, &comment))
        if (comment.bytes < at && at <= comment.bytes + comment.length)
            return true;
    return false;
}

/* The parser's state after so many tokens, or NULL if there is a syntax error among them. */
static const ParseState *state_after(const Names *names, int count, Arena *arena)
{
    const ParseState *state = grammar_start(arena);
    for (int i = 0; state && i < count; i++)
        state = grammar_step(arena, state, names->tokens.items[i].kind);
    return state;
}

/* The semicolon before a new statement is often typed last. */
static bool could_follow(Arena *arena, const ParseState *state, TokenKind kind)
{
    if (!state || grammar_step(arena, state, kind))
        return true;
    state = grammar_step(arena, state, TOKEN_SEMICOLON);
    return state && grammar_step(arena, state, kind);
}

static void offer(json_t *items, const char *label, int kind, const char *detail)
{
    json_array_append_new(items,
                          json_pack("{ss si ss*}", "label", label, "kind", kind, "detail", detail));
}

/* The client narrows the list down to what fits the letters typed so far. */
json_t *answer_completion(Request *request)
{
    const Names *names = document_names(request->document);
    Arena *arena = &request->arena;
    Pos pos = request->point.pos;
    json_t *items = json_array();
    int before = token_before(names, pos);
    if (is_in_comment_or_literal(request->document, before, request->point))
        return items;
    const Token *tokens = names->tokens.items;
    if (before >= 0 && !pos_is_before(tokens[before].span.end, pos) &&
        (tokens[before].kind == TOKEN_NAME || token_is_keyword(tokens[before].kind)))
        before--; /* that is the word being typed */
    const ParseState *state = state_after(names, before + 1, arena);
    bool wants_label = before >= 0 && tokens[before].kind == TOKEN_GOTO;
    const Routine *routine = routine_at(names, pos);

    SymbolVec visible = visible_symbols(names, pos, arena);
    for (int i = 0; i < visible.count && could_follow(arena, state, TOKEN_NAME); i++) {
        const Symbol *symbol = visible.items[i];
        bool is_label = symbol->kind == SYMBOL_LABEL;
        int kind = is_label          ? OFFERED_AS_REFERENCE
                   : symbol->routine ? OFFERED_AS_FUNCTION
                                     : OFFERED_AS_VARIABLE;
        if (is_label ? symbol->owner == routine : !wants_label)
            offer(items, symbol->name->text, kind, declaration_spelling(arena, symbol));
    }
    for (TokenKind kind = 0; kind < TOKEN_COUNT && !wants_label; kind++)
        if (token_is_keyword(kind) && could_follow(arena, state, kind) &&
            (kind != TOKEN_RESULT || routine->result))
            offer(items, token_spelling(kind), OFFERED_AS_KEYWORD, NULL);
    return items;
}
