/* Scopes. A name's `meaning` is its innermost symbol, which remembers the one that it shadows, so
 * a look-up takes one step however deep the nesting is. */
#include "sema/checker.h"

#include "parser/foreign_names.h"
#include "support/spelling.h"

Symbol *symbol_new(Checker *checker, SymbolKind kind, Name *name, Pos pos)
{
    Symbol *symbol = NEW(checker->arena, Symbol);
    symbol->kind = kind;
    symbol->id = checker->tree->symbol_count++;
    symbol->name = name;
    symbol->pos = pos;
    symbol->owner = checker->routine;
    symbol->type = &unknown_type;
    return symbol;
}

static bool is_excused(const Checker *checker, const Name *name)
{
    return map_get(&checker->tree->stand_ins.names, pointer_key(name)) != NULL;
}

static void report_redeclared(Checker *checker, const Symbol *symbol, const Symbol *earlier)
{
    if (earlier->kind == SYMBOL_UNDECLARED || is_excused(checker, symbol->name))
        return;
    diagnose(checker->diagnostics, ERROR_REDECLARED, name_span(symbol->name, symbol->pos),
             "'%s' is already declared in this scope; give one of the two another name",
             symbol->name->text);
    note_declaration(checker, earlier);
}

Symbol *declare_name(Checker *checker, SymbolKind kind, const Identifier *identifier)
{
    Name *name = identifier->name;
    Symbol *symbol = symbol_new(checker, kind, name, identifier->pos);
    Symbol *earlier = name->meaning;
    symbol->shadowed = earlier;
    name->meaning = symbol;
    VEC_PUSH(checker->arena, &checker->routine->scope, symbol);
    if (earlier && earlier->owner == checker->routine) {
        report_redeclared(checker, symbol, earlier);
        /* Nobody knows which of the two its uses mean. */
        name->meaning = symbol_new(checker, SYMBOL_UNDECLARED, name, identifier->pos);
    }
    return symbol;
}

void leave_scope(Checker *checker)
{
    SymbolVec scope = checker->routine->scope;
    for (int i = scope.count - 1; i >= 0; i--)
        scope.items[i]->name->meaning = scope.items[i]->shadowed;
    checker->routine = checker->routine->parent;
}

const char *describe_symbol(const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_ROUTINE)
        return symbol->routine->result ? "a function" : "a procedure";
    return symbol->kind == SYMBOL_LABEL ? "a label" : "a variable";
}

const char *variable_spelling(Arena *arena, const Symbol *variable)
{
    return arena_printf(arena, "%s%s : %s", variable->by_reference ? "var " : "",
                        variable->name->text, type_spelling(arena, variable->type));
}

const char *header_spelling(Arena *arena, const Routine *routine)
{
    Text text = {0};
    text_printf(&text, "%s %s(", routine->result ? "function" : "procedure", routine->name);
    for (int i = 0; i < routine->parameters.count; i++)
        text_printf(&text, "%s%s", i > 0 ? "; " : "",
                    variable_spelling(arena, routine->parameters.items[i]));
    text_add_char(&text, ')');
    if (routine->result)
        text_printf(&text, " : %s", type_spelling(arena, routine->result->type));
    const char *header = arena_string(arena, text.bytes, text.length);
    text_free(&text);
    return header;
}

void note_declaration(Checker *checker, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_ROUTINE && symbol->routine->is_library)
        diagnostic_note(checker->diagnostics, (Span){0}, "the library declares %s",
                        header_spelling(checker->arena, symbol->routine));
    else if (symbol->pos.line > 0)
        diagnostic_note(checker->diagnostics, name_span(symbol->name, symbol->pos),
                        "'%s' is declared here", symbol->name->text);
}

/* ---- Undeclared names ---- */

/* The declaration of `name` further down in a block around this place, or NULL. */
static const Identifier *find_later(const Checker *checker, const Name *name, DeclKind *kind)
{
    for (const Routine *routine = checker->routine; routine; routine = routine->parent) {
        for (const Decl *decl = routine->definition->locals; decl; decl = decl->next) {
            *kind = decl->kind;
            const Identifier *each = decl->subprogram ? decl->subprogram->name : decl->names;
            for (; each; each = each->next)
                if (each->name == name)
                    return each;
        }
    }
    return NULL;
}

static bool report_declared_later(Checker *checker, const Name *name, Span span)
{
    DeclKind kind;
    const Identifier *later = find_later(checker, name, &kind);
    if (!later)
        return false;
    if (kind == DECL_SUBPROGRAM)
        diagnose(checker->diagnostics, ERROR_NEEDS_FORWARD, span,
                 "'%s' is used before its declaration; announce it above with 'forward' and its "
                 "header",
                 name->text);
    else
        diagnose(checker->diagnostics, ERROR_UNDECLARED, span,
                 "'%s' is used before its declaration; move that up", name->text);
    diagnostic_note(checker->diagnostics, name_span(name, later->pos), "'%s' is declared here",
                    name->text);
    return true;
}

static void offer_scope(Speller *speller, SymbolVec scope, SymbolKind wanted)
{
    for (int i = 0; i < scope.count; i++)
        if (scope.items[i]->kind == wanted)
            speller_offer(speller, scope.items[i]->name->text);
}

static const char *closest_name(const Checker *checker, const Name *name, SymbolKind wanted)
{
    static const TokenKind value_keywords[] = {TOKEN_RESULT, TOKEN_TRUE, TOKEN_FALSE, TOKEN_NIL};
    Speller speller = {.typed = name->text};
    for (const Routine *routine = checker->routine; routine; routine = routine->parent)
        offer_scope(&speller, routine->scope, wanted);
    offer_scope(&speller, checker->library, wanted);
    for (int i = 0; wanted == SYMBOL_VARIABLE && i < COUNT_OF(value_keywords); i++)
        speller_offer(&speller, token_spelling(value_keywords[i]));
    if (wanted == SYMBOL_ROUTINE) { /* Pascal's new(p) */
        speller_offer(&speller, token_spelling(TOKEN_NEW));
        speller_offer(&speller, token_spelling(TOKEN_DISPOSE));
    }
    return speller.best;
}

static const char *advice_on(const Name *name, SymbolKind wanted)
{
    return wanted == SYMBOL_ROUTINE ? advice_on_routine(name->text)
                                    : advice_on_constant(name->text);
}

static void report_undeclared(Checker *checker, const Name *name, Span span, SymbolKind wanted)
{
    Diagnostics *diagnostics = checker->diagnostics;
    if (diagnostics_are_full(diagnostics) || is_excused(checker, name) ||
        report_declared_later(checker, name, span))
        return;
    const char *advice = advice_on(name, wanted);
    const char *closest = advice ? NULL : closest_name(checker, name, wanted);
    if (!closest) {
        if (!advice)
            advice = wanted == SYMBOL_VARIABLE ? "declare it with 'var' before the block"
                     : wanted == SYMBOL_LABEL  ? "declare it with 'label' before the block"
                                               : "define it before the block";
        diagnose(diagnostics, ERROR_UNDECLARED, span, "'%s' is not declared; %s", name->text,
                 advice);
        return;
    }
    diagnose(diagnostics, ERROR_UNDECLARED, span, "'%s' is not declared; did you mean '%s'?%s",
             name->text, closest, equal_ignoring_case(closest, name->text) ? " Case matters" : "");
    diagnostic_edit(diagnostics, span, closest);
    const Name *meant = name_find(&checker->tree->names, closest, strlen(closest));
    if (meant && meant->meaning)
        note_declaration(checker, meant->meaning);
}

Symbol *look_up(Checker *checker, Name *name, Pos pos, SymbolKind wanted)
{
    if (name->meaning)
        return name->meaning;
    report_undeclared(checker, name, name_span(name, pos), wanted);
    Symbol *symbol = name->meaning = symbol_new(checker, SYMBOL_UNDECLARED, name, (Pos){0});
    symbol->owner = NULL;
    return symbol;
}
