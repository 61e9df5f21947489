/* The symbol table as semantic analysis leaves it. */
#include "driver/symbols.h"

#include "sema/sema.h"
#include "sema/symbols.h"

static const char *kind_of(const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_LABEL)
        return "label";
    if (symbol->kind == SYMBOL_ROUTINE)
        return symbol->routine->result ? "function" : "procedure";
    if (symbol->is_parameter)
        return symbol->by_reference ? "var parameter" : "parameter";
    return "variable";
}

static void print_type(Text *out, Arena *arena, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_VARIABLE)
        text_add(out, type_spelling(arena, symbol->type));
    if (symbol->kind != SYMBOL_ROUTINE)
        return;
    SymbolVec parameters = symbol->routine->parameters;
    text_add_char(out, '(');
    for (int i = 0; i < parameters.count; i++)
        text_printf(out, "%s%s%s", i > 0 ? "; " : "",
                    parameters.items[i]->by_reference ? "var " : "",
                    type_spelling(arena, parameters.items[i]->type));
    text_add_char(out, ')');
    if (symbol->routine->result)
        text_printf(out, " : %s", type_spelling(arena, symbol->routine->result->type));
}

static void print_symbol(Text *out, Arena *arena, const Symbol *symbol)
{
    text_printf(out, "%5d  %-15s %s", symbol->pos.line, symbol->name->text, kind_of(symbol));
    if (symbol->kind != SYMBOL_LABEL)
        text_printf(out, "%*s", 15 - (int)strlen(kind_of(symbol)), "");
    print_type(out, arena, symbol);
    if (symbol->is_captured)
        text_add(out, ", used by a nested subprogram");
    if (symbol->is_addressed)
        text_add(out, ", its address is taken");
    if (!symbol->is_used)
        text_add(out, ", unused");
    text_add_char(out, '\n');
}

static void print_scope(Text *out, Arena *arena, const Routine *routine)
{
    text_printf(out, "Symbols of %s, at nesting level %d", routine->name, routine->level);
    if (routine->parent)
        text_printf(out, " inside %s", routine->parent->name);
    text_add(out, "\n\n line  name            kind           type\n");
    for (int i = 0; i < routine->scope.count; i++)
        print_symbol(out, arena, routine->scope.items[i]);
    text_add_char(out, '\n');
}

void print_symbols(Text *out, Source source, const OptOptions *options)
{
    Arena arena = {0};
    Diagnostics diagnostics = {.source = source};
    SyntaxTree *tree = parse_program(&arena, &diagnostics);
    bool is_valid = tree && check_program(tree, &diagnostics);
    for (int i = 0; is_valid && i < tree->routines.count; i++) {
        const Routine *routine = tree->routines.items[i];
        if (!routine->is_library && function_is_selected(options, routine->name))
            print_scope(out, &arena, routine);
    }
    diagnostics_free(&diagnostics);
    arena_free(&arena);
}
