/* The search for warnings, and those about names that are never used. */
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
    Arena arena = {0}, scratch = {0};
    int *label_points = NEW_ARRAY(&arena, int, tree->symbol_count);
    bool *is_settled = NEW_ARRAY(&arena, bool, tree->symbol_count);
    WarningSettings settings = diagnostics->settings.warnings;
    bool checks_layout = warning_is_on(settings, WARNING_EMPTY_BODY) ||
                         warning_is_on(settings, WARNING_MISLEADING_INDENTATION) ||
                         warning_is_on(settings, WARNING_DANGLING_ELSE);
    SourceLines lines =
        checks_layout ? source_lines(&diagnostics->source, &arena) : (SourceLines){0};
    for (int i = 0; i < tree->routines.count; i++) {
        const Routine *routine = tree->routines.items[i];
        if (routine->is_library)
            continue;
        for (int j = 0; j < routine->scope.count; j++)
            warn_if_unused(routine->scope.items[j], diagnostics);
        warn_of_flow(routine, label_points, &scratch, diagnostics);
        warn_of_unset_variables(routine, is_settled, diagnostics);
        if (checks_layout)
            warn_of_layout(routine, lines, diagnostics);
        if (warning_is_on(settings, WARNING_PARAMETER_SET))
            warn_of_set_parameters(routine, &scratch, diagnostics);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    arena_free(&arena);
}
