/* --print=ANALYSIS: what the analyses find, as a student would write it down. */
#ifndef OPT_PRINT_PRINT_H
#define OPT_PRINT_PRINT_H

#include "opt/manager.h"

#define ANALYSIS_NAMES                                                                 \
    "blocks|dominators|loops|frequencies|induction|dependences|ranges|modref|symbols|" \
    "reaching-defs|available-exprs|liveness|cfg|call-graph|def-use"

typedef enum {
    ANALYSIS_BLOCKS,
    ANALYSIS_DOMINATORS,
    ANALYSIS_LOOPS,
    ANALYSIS_FREQUENCIES,
    ANALYSIS_INDUCTION,
    ANALYSIS_DEPENDENCES,
    ANALYSIS_RANGES,
    ANALYSIS_MODREF,
    ANALYSIS_SYMBOLS, /* of the syntax tree, so the driver prints it */
    ANALYSIS_REACHING_DEFS,
    ANALYSIS_AVAILABLE_EXPRS,
    ANALYSIS_LIVENESS,
    ANALYSIS_CFG,
    ANALYSIS_CALL_GRAPH,
    ANALYSIS_DEF_USE,
    ANALYSIS_COUNT
} Analysis;

/* No function of `stored` is in SSA form. `options` selects the functions. In the course's
 * notation the program is used up. */
void print_analysis(Text *out, Program *stored, Analysis analysis, const OptOptions *options,
                    bool shows_rounds);

#endif
