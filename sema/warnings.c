/* Warnings about names that are never used. */
#include "sema/warnings.h"

static void warn_if_unused(const Symbol *symbol, Diagnostics *diagnostics)
{
    if (symbol->is_used || symbol->is_parameter)
        return;
    Span span = name_span(symbol->name, symbol->pos);
    const char *name = symbol->name->text;
    if (symbol->kind == SYMBOL_VARIABLE)
        diagnose(diagnostics, WARNING_UNUSED_VARIABLE, span, "the variable '%s' is never used",
                 name);
    else if (symbol->kind == SYMBOL_LABEL)
        diagnose(diagnostics, WARNING_UNUSED_LABEL, span, "no 'goto' leads to the label '%s'",
                 name);
    else
        diagnose(diagnostics, WARNING_UNUSED_SUBPROGRAM, span, "the %s '%s' is never called",
                 symbol->routine->result ? "function" : "procedure", name);
}

void find_warnings(const SyntaxTree *tree, Diagnostics *diagnostics)
{
    for (int i = 0; i < tree->routines.count; i++) {
        const Routine *routine = tree->routines.items[i];
        for (int j = 0; j < routine->scope.count; j++)
            warn_if_unused(routine->scope.items[j], diagnostics);
    }
}
