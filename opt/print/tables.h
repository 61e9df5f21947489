/* The printers behind opt/print/print.h. Each may change the listing's copy of the program. */
#ifndef OPT_PRINT_TABLES_H
#define OPT_PRINT_TABLES_H

#include "opt/manager.h"
#include "opt/print/listing.h"

/* structure.c */
void print_blocks(Text *out, const Sheet *sheet);
void print_dominators(Text *out, const Sheet *sheet);
void print_loops(Text *out, const Sheet *sheet);
void print_frequencies(Text *out, const Sheet *sheet);

/* values.c */
void print_induction(Text *out, const Sheet *sheet);
void print_dependences(Text *out, const Sheet *sheet);
void print_ranges(Text *out, const Sheet *sheet);

/* effects.c */
void print_modref(Text *out, const Listing *listing, const OptOptions *options);

/* solutions.c */
void print_reaching_definitions(Text *out, const Sheet *sheet, bool shows_rounds);
void print_available_expressions(Text *out, const Sheet *sheet, bool shows_rounds);
void print_liveness(Text *out, const Sheet *sheet, bool shows_rounds);

/* graphs.c */
void print_cfg(Text *out, const Sheet *sheet);
void print_def_use(Text *out, const Sheet *sheet);
void print_call_graph(Text *out, const Listing *listing, const OptOptions *options);

#endif
