/* A program as -i prints it: the sheet of paper on which the tables of --print are worked.
 *
 * It is printed and read back, so its blocks are those that the textbook's leaders give, its
 * variables have their printed names, and each quadruple knows its number. The course's notation
 * does not read back, so there course_lay_out brings the program itself into that state. A variable
 * without a name does not show in it, nor in the tables. */
#ifndef OPT_PRINT_LISTING_H
#define OPT_PRINT_LISTING_H

#include "opt/analysis/modref.h"
#include "opt/manager.h"
#include "support/text.h"

typedef struct {
    const char *text;  /* without its label */
    const char *label; /* its number, except in a fragment */
    int number;        /* among the quadruples, from 1. 0 for a line that is no quadruple */
    int source_line;
} ListedLine;

typedef struct {
    Arena *arena;
    Program *program;      /* its positions are lines of the listing */
    VEC(ListedLine) lines; /* by line, from 1 */
    int *line_of_number;
} Listing;

/* One function of a listing. Its first block, ENTRY, is the `unit` line. In a fragment that block
 * has no line, and nor has the last, EXIT. */
typedef struct {
    Arena *arena;
    const Listing *listing;
    Function *function;
    BlockVec blocks;      /* in the order of the text */
    int *index;           /* by block id: in `blocks` */
    int *first, *last;    /* by index: the numbers of its quadruples */
    const ModRef *modref; /* if the program has been put in SSA form */
} Sheet;

/* No function of `stored` is in SSA form. */
Listing *listing_new(Program *stored, Arena *arena);
Sheet sheet_new(const Listing *listing, Function *function, Arena *arena);

static inline const ListedLine *listed_quad(const Listing *listing, const Quad *quad)
{
    return &listing->lines.items[quad->pos.line];
}

static inline const ListedLine *listed_number(const Listing *listing, int number)
{
    return &listing->lines.items[listing->line_of_number[number]];
}

static inline const char *label_of(const Sheet *sheet, const Quad *quad)
{
    return listed_quad(sheet->listing, quad)->label;
}

static inline bool is_exit_block(const Sheet *sheet, const Block *block)
{
    return sheet->function->program->fragment && block == VEC_LAST(&sheet->blocks);
}

/* "ENTRY", "B1", "B2", ... */
const char *block_name(const Sheet *sheet, const Block *block);

/* The names of the blocks at the other ends of a block's `preds` or `succs`, each after a blank. */
void print_neighbours(Text *out, const Sheet *sheet, const Block *block, bool are_successors);

/* `{a, b, c}` and a line end, folded under its opening brace, which stands at `column`. */
void print_set(Text *out, StringVec members, int column);

/* For Graphviz: the start of a graph, and a quadruple as one line of a label, set flush left. */
void open_graph(Text *out, const char *name);
void add_label_line(Text *out, const Listing *listing, int number);

/* ---- The printers behind opt/print/print.h. Each may change the listing's program. ---- */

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

/* dataflow.c */
void print_reaching_definitions(Text *out, const Sheet *sheet, bool shows_rounds);
void print_available_expressions(Text *out, const Sheet *sheet, bool shows_rounds);
void print_liveness(Text *out, const Sheet *sheet, bool shows_rounds);
void print_def_use(Text *out, const Sheet *sheet);

/* graphs.c */
void print_cfg(Text *out, const Sheet *sheet);
void print_call_graph(Text *out, const Listing *listing, const OptOptions *options);

#endif
