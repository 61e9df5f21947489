/* Sema makes the scopes. One sweep over the tokens then opens and closes them, and ties each name
 * to its innermost declaration so far. It never looks at a statement, so a broken one does no harm.
 */
#include "lab/lsp/names.h"

#include "lab/lsp/outline.h"
#include "lexer/scanner.h"
#include "sema/sema.h"

typedef struct {
    const Name *name;
    const Symbol *meaning;
    const Routine *hider;
} Hidden;

typedef struct {
    Names *names;
    Arena *arena;
    /* By position: symbols; routines whose scopes open after it; and parameters of `forward`
     * headers, which are in no scope. */
    Map declared, opened, announced;
    Map meanings; /* by name */
    VEC(Hidden) hidden;
    const Routine *routine;
} Sweep;

static uint64_t pos_key(Pos pos)
{
    return pair_key(pos.line, pos.column);
}

/* ---- What the tree says ---- */

static Symbol *routine_symbol(Names *names, Routine *routine, Pos pos)
{
    Symbol *symbol = NEW(names->arena, Symbol);
    Name *name = name_find(&names->tree->names, routine->name, strlen(routine->name));
    *symbol = (Symbol){.kind = SYMBOL_ROUTINE, .name = name, .pos = pos, .routine = routine};
    return symbol;
}

/* A parameter that has one name in both headers is one symbol, so that renaming changes both. */
static void note_forward_header(Sweep *sweep, const Subprogram *header)
{
    const Symbol *symbol = map_get(&sweep->declared, pos_key(header->name->pos));
    SymbolVec parameters = symbol && symbol->routine ? symbol->routine->parameters : (SymbolVec){0};
    int index = 0;
    for (const Decl *formal = header->formals; formal; formal = formal->next) {
        for (const Identifier *name = formal->names; name; name = name->next, index++) {
            Symbol *parameter = index < parameters.count ? parameters.items[index] : NULL;
            if (!parameter || parameter->name != name->name) {
                const Symbol *model = parameter;
                parameter = NEW(sweep->names->arena, Symbol);
                *parameter = model ? *model : (Symbol){.type = &unknown_type, .is_parameter = true};
                parameter->name = name->name;
                parameter->pos = name->pos;
            }
            map_put(sweep->arena, &sweep->announced, pos_key(name->pos), parameter);
        }
    }
}

static void note_routine(Sweep *sweep, Routine *routine)
{
    Names *names = sweep->names;
    if (routine->is_library) {
        Symbol *symbol = routine_symbol(names, routine, (Pos){0});
        VEC_PUSH(names->arena, &names->library, symbol);
        map_put(sweep->arena, &sweep->meanings, pointer_key(symbol->name), symbol);
        return;
    }
    const Subprogram *definition = routine->definition;
    if (routine->parent)
        map_put(sweep->arena, &sweep->opened, pos_key(definition->name->pos), routine);
    for (int i = 0; i < routine->scope.count; i++) {
        Symbol *symbol = routine->scope.items[i];
        if (symbol->name->length > 0)
            map_put(sweep->arena, &sweep->declared, pos_key(symbol->pos), symbol);
    }
    for (const Decl *decl = definition->locals; decl; decl = decl->next)
        if (decl->kind == DECL_SUBPROGRAM && !decl->subprogram->block)
            note_forward_header(sweep, decl->subprogram);
}

/* ---- The sweep ---- */

static bool has_ended(const Routine *routine, Pos pos)
{
    Pos end = routine->definition->end;
    return routine->parent && !pos_is_before(pos, span_at(end, (int)strlen("end")).end);
}

static void close_scopes(Sweep *sweep, Pos pos)
{
    for (; has_ended(sweep->routine, pos); sweep->routine = sweep->routine->parent) {
        while (sweep->hidden.count > 0 && VEC_LAST(&sweep->hidden).hider == sweep->routine) {
            Hidden hidden = VEC_POP(&sweep->hidden);
            map_put(sweep->arena, &sweep->meanings, pointer_key(hidden.name),
                    (void *)hidden.meaning);
        }
    }
}

static const Symbol *bind_name(Sweep *sweep, const Token *token)
{
    const Name *name = token->value.name;
    uint64_t place = pos_key(token->span.begin);
    const Symbol *program = sweep->names->program;
    if (place == pos_key(program->pos) && name == program->name)
        return program;
    const Symbol *announced = map_get(&sweep->announced, place);
    if (announced)
        return announced;
    const Symbol *meaning = map_get(&sweep->meanings, pointer_key(name));
    Symbol *declared = map_get(&sweep->declared, place);
    if (!declared || declared->name != name)
        return meaning;
    VEC_PUSH(sweep->arena, &sweep->hidden, ((Hidden){name, meaning, sweep->routine}));
    map_put(sweep->arena, &sweep->meanings, pointer_key(name), declared);
    return declared;
}

static void bind_tokens(Names *names)
{
    Arena scratch = {0};
    Routine *main = VEC_LAST(&names->tree->routines);
    Sweep sweep = {names, &scratch, .routine = main};
    names->program = routine_symbol(names, main, main->definition->name->pos);
    for (int i = 0; i < names->tree->routines.count; i++)
        note_routine(&sweep, names->tree->routines.items[i]);

    names->bindings = NEW_ARRAY(names->arena, Binding, names->tokens.count);
    for (int i = 0; i < names->tokens.count; i++) {
        const Token *token = &names->tokens.items[i];
        close_scopes(&sweep, token->span.begin);
        if (token->kind == TOKEN_NAME)
            names->bindings[i].symbol = bind_name(&sweep, token);
        else if (token->kind == TOKEN_RESULT)
            names->bindings[i].symbol = sweep.routine->result;
        const Routine *opened = map_get(&sweep.opened, pos_key(token->span.begin));
        if (opened && opened->parent == sweep.routine)
            sweep.routine = opened;
        names->bindings[i].routine = sweep.routine;
    }
    arena_free(&scratch);
}

/* Returns whether the scanner got to the end of the text. */
static bool scan_tokens(Names *names, Diagnostics *diagnostics)
{
    Scanner scanner;
    scanner_open(&scanner, names->arena, &names->tree->names, diagnostics);
    do {
        const Token *token = scanner_next(&scanner);
        VEC_PUSH(names->arena, &names->tokens, *token);
    } while (VEC_LAST(&names->tokens).kind != TOKEN_END_OF_FILE);
    scanner_close(&scanner);
    return !scanner.gave_up;
}

Names *names_find(Source source, Arena *arena)
{
    Names *names = NEW(arena, Names);
    names->arena = arena;
    names->tree = NEW(arena, SyntaxTree);
    names->tree->arena = arena;
    Diagnostics unheard = {.source = source, .settings.warnings.silent = true};
    bool is_whole = scan_tokens(names, &unheard);
    diagnostics_free(&unheard);
    names->is_certain = parse_outline(names->tree, names->tokens.items) && is_whole;
    check_program(names->tree, &unheard);
    names->error_count = unheard.error_count;
    diagnostics_free(&unheard);
    bind_tokens(names);
    return names;
}

/* ---- Questions ---- */

int token_before(const Names *names, Pos pos)
{
    int low = -1, high = names->tokens.count - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (pos_is_before(names->tokens.items[middle].span.begin, pos))
            low = middle;
        else
            high = middle;
    }
    return low;
}

int name_at(const Names *names, Pos pos)
{
    int before = token_before(names, pos);
    for (int i = before + 1; i >= MAX(before, 0); i--) {
        const Token *token = &names->tokens.items[i];
        if ((token->kind == TOKEN_NAME || token->kind == TOKEN_RESULT) &&
            !pos_is_before(pos, token->span.begin) && !pos_is_before(token->span.end, pos))
            return i;
    }
    return -1;
}

bool is_declaration(const Names *names, int token)
{
    const Symbol *symbol = names->bindings[token].symbol;
    if (!symbol)
        return false;
    /* Only a `forward` header names a parameter before its declaration. */
    Pos pos = names->tokens.items[token].span.begin;
    const Subprogram *definition = symbol->routine ? symbol->routine->definition : NULL;
    return !pos_is_before(symbol->pos, pos) ||
           (definition && pos_key(definition->name->pos) == pos_key(pos));
}

const Routine *routine_at(const Names *names, Pos pos)
{
    int before = token_before(names, pos);
    const Routine *routine = before < 0 ? names->program->routine : names->bindings[before].routine;
    /* A cursor that touches the last character of a block is still inside it. */
    while (has_ended(routine, (Pos){pos.line, pos.column - 1}))
        routine = routine->parent;
    return routine;
}

static void add_visible(SymbolVec scope, Pos pos, Map *seen, SymbolVec *visible, Arena *arena)
{
    for (int i = 0; i < scope.count; i++) {
        Symbol *symbol = scope.items[i];
        if (symbol->name->length == 0 || map_get(seen, pointer_key(symbol->name)) ||
            !pos_is_before(name_span(symbol->name, symbol->pos).end, pos))
            continue;
        map_put(arena, seen, pointer_key(symbol->name), symbol);
        VEC_PUSH(arena, visible, symbol);
    }
}

SymbolVec visible_symbols(const Names *names, Pos pos, Arena *arena)
{
    SymbolVec visible = {0};
    Map seen = {0};
    for (const Routine *routine = routine_at(names, pos); routine; routine = routine->parent)
        add_visible(routine->scope, pos, &seen, &visible, arena);
    add_visible(names->library, pos, &seen, &visible, arena);
    return visible;
}
