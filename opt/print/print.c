/* From the name of an analysis to its printer. */
#include "opt/print/print.h"

#include "ir/ssa.h"
#include "opt/print/listing.h"

/* One of the three functions is set. */
typedef struct {
    const char *title; /* NULL for Graphviz text */
    void (*of_function)(Text *out, const Sheet *sheet);
    void (*of_dataflow)(Text *out, const Sheet *sheet, bool shows_rounds);
    void (*of_program)(Text *out, const Listing *listing, const OptOptions *options);
    bool needs_ssa;
} Printer;

static const Printer printers[ANALYSIS_COUNT] = {
    [ANALYSIS_BLOCKS] = {"Basic blocks", .of_function = print_blocks},
    [ANALYSIS_DOMINATORS] = {"Dominators", .of_function = print_dominators},
    [ANALYSIS_LOOPS] = {"Natural loops", .of_function = print_loops},
    [ANALYSIS_FREQUENCIES] = {"Estimated frequencies", .of_function = print_frequencies},
    [ANALYSIS_INDUCTION] = {"Induction variables", .of_function = print_induction,
                            .needs_ssa = true},
    [ANALYSIS_DEPENDENCES] = {"Dependences", .of_function = print_dependences, .needs_ssa = true},
    [ANALYSIS_RANGES] = {"Ranges", .of_function = print_ranges, .needs_ssa = true},
    [ANALYSIS_MODREF] = {.of_program = print_modref},
    [ANALYSIS_REACHING_DEFS] = {"Reaching definitions", .of_dataflow = print_reaching_definitions},
    [ANALYSIS_AVAILABLE_EXPRS] = {"Available expressions",
                                  .of_dataflow = print_available_expressions},
    [ANALYSIS_LIVENESS] = {"Live variables", .of_dataflow = print_liveness},
    [ANALYSIS_CFG] = {.of_function = print_cfg},
    [ANALYSIS_CALL_GRAPH] = {.of_program = print_call_graph},
    [ANALYSIS_DEF_USE] = {.of_function = print_def_use},
};

/* The sheets are drawn up first, since they are to show the listing and not its SSA form. */
static void print_functions(Text *out, const Printer *printer, const Listing *listing,
                            const OptOptions *options, bool shows_rounds)
{
    FunctionVec functions = listing->program->functions;
    Sheet *sheets = NEW_ARRAY(listing->arena, Sheet, functions.count);
    for (int i = 0; i < functions.count; i++) {
        sheets[i] = sheet_new(listing, functions.items[i], listing->arena);
        if (printer->needs_ssa)
            ssa_construct(functions.items[i], listing->arena);
    }
    const ModRef *modref =
        printer->needs_ssa ? modref_compute(listing->program, listing->arena) : NULL;
    for (Sheet *sheet = sheets; sheet < sheets + functions.count; sheet++) {
        if (!function_is_selected(options, sheet->function->name))
            continue;
        Arena scratch = {0};
        sheet->arena = &scratch;
        sheet->modref = modref;
        if (printer->title)
            text_printf(out, "%s of %s\n", printer->title, sheet->function->name);
        if (printer->of_dataflow)
            printer->of_dataflow(out, sheet, shows_rounds);
        else
            printer->of_function(out, sheet);
        text_add_char(out, '\n');
        arena_free(&scratch);
    }
}

void print_analysis(Text *out, Program *stored, Analysis analysis, const OptOptions *options,
                    bool shows_rounds)
{
    Arena arena = {0};
    const Printer *printer = &printers[analysis];
    const Listing *listing = listing_new(stored, &arena);
    if (printer->of_program)
        printer->of_program(out, listing, options);
    else
        print_functions(out, printer, listing, options, shows_rounds);
    arena_free(&arena);
}
