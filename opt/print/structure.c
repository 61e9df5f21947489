/* The tables of the flow graph: blocks, dominators, loops and frequencies. */
#include "opt/print/listing.h"

#include "ir/cfg.h"
#include "ir/ssa.h"
#include "opt/analysis/frequency.h"

#include <stdlib.h>

/* Longer sets would make the output grow with the square of the program. */
enum {
    MAX_LISTED_BLOCKS = 200
};

void print_blocks(Text *out, const Sheet *sheet)
{
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Block *block = sheet->blocks.items[i];
        text_printf(out, "\n%s:", block_name(sheet, block));
        if (i > 0) {
            text_add(out, " from");
            print_neighbours(out, sheet, block, false);
            text_add_char(out, ';');
        }
        text_add(out, " to");
        print_neighbours(out, sheet, block, true);
        text_add_char(out, '\n');
        for (int number = sheet->first[i]; number <= sheet->last[i]; number++)
            text_printf(out, "%6s: %s\n", listed_number(sheet->listing, number)->label,
                        listed_number(sheet->listing, number)->text);
    }
}

static int compare_integers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* The blocks with these indices, in the order of the text. */
static void print_block_set(Text *out, const Sheet *sheet, IntVec indices, int column)
{
    StringVec names = {0};
    if (indices.items)
        qsort(indices.items, (size_t)indices.count, sizeof(int), compare_integers);
    for (int i = 0; i < indices.count; i++)
        VEC_PUSH(sheet->arena, &names, block_name(sheet, sheet->blocks.items[indices.items[i]]));
    if (indices.count == MAX_LISTED_BLOCKS)
        VEC_PUSH(sheet->arena, &names, "...");
    print_set(out, names, column);
}

void print_dominators(Text *out, const Sheet *sheet)
{
    const Dominators *dominators = dominators_find(sheet->function, sheet->arena);
    text_add(out, "\nblock   idom    dominators\n");
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Block *block = sheet->blocks.items[i];
        const Block *parent = immediate_dominator(dominators, block);
        text_printf(out, "%-7s %-7s ", block_name(sheet, block),
                    parent ? block_name(sheet, parent) : "-");
        IntVec above = {0};
        for (; block && above.count < MAX_LISTED_BLOCKS;
             block = immediate_dominator(dominators, block))
            VEC_PUSH(sheet->arena, &above, sheet->index[block->id]);
        if (parent || i == 0)
            print_block_set(out, sheet, above, 16);
        else
            text_add(out, "it cannot be reached\n");
    }
}

static void print_edge(Text *out, const Sheet *sheet, const Edge *edge)
{
    text_printf(out, " %s->%s", block_name(sheet, edge->from), block_name(sheet, edge->to));
}

static void print_loop(Text *out, const Sheet *sheet, const Loop *loop)
{
    const Block *header = loop->header;
    int first = sheet->first[sheet->index[header->id]];
    text_printf(out, "\nLoop at %s (source line %d), depth %d", block_name(sheet, header),
                listed_number(sheet->listing, first)->source_line, loop->depth);
    if (loop->parent)
        text_printf(out, ", inside the loop at %s", block_name(sheet, loop->parent->header));
    text_add(out, "\n  blocks      ");
    IntVec members = {0};
    for (int i = 0; i < MIN(loop->block_count, MAX_LISTED_BLOCKS); i++)
        VEC_PUSH(sheet->arena, &members, sheet->index[loop->blocks[i]->id]);
    print_block_set(out, sheet, members, 14);
    text_add(out, "  back edges ");
    for (int i = 0; i < header->preds.count; i++)
        if (loop_contains(loop, predecessor(header, i)))
            print_edge(out, sheet, header->preds.items[i]);
    if (loop->height <= MAX_LOOP_HEIGHT) {
        EdgeVec exits = loop_exits(loop, sheet->arena);
        text_add(out, exits.count > 0 ? "\n  exits      " : "\n  exits       none");
        for (int i = 0; i < exits.count; i++)
            print_edge(out, sheet, exits.items[i]);
    }
    text_add_char(out, '\n');
}

void print_loops(Text *out, const Sheet *sheet)
{
    const LoopForest *forest = loops_find(sheet->function, sheet->arena);
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Loop *loop = innermost_loop(forest, sheet->blocks.items[i]);
        if (loop && loop->header == sheet->blocks.items[i])
            print_loop(out, sheet, loop);
    }
    if (forest->all.count == 0)
        text_add(out, "\nnone\n");
}

static void print_estimate(Text *out, const Sheet *sheet, const Block *block,
                           const BlockEstimate *estimate)
{
    text_printf(out, "%10.4g  ", estimate->frequency);
    for (int i = 0; i < block->succs.count; i++)
        text_printf(out, "%s %s %.0f%%", i > 0 ? "," : "", block_name(sheet, successor(block, i)),
                    100 * estimate->probabilities[i]);
    text_add(out, block->succs.count > 0 || is_exit_block(sheet, block) ? "\n" : " EXIT\n");
}

/* SSA form shows which branches test for vectors. It drops the blocks that cannot be reached. */
void print_frequencies(Text *out, const Sheet *sheet)
{
    ssa_construct(sheet->function, sheet->arena);
    const LoopForest *forest = loops_find(sheet->function, sheet->arena);
    Frequencies frequencies = frequencies_find(forest, GUESSED_ODDS, sheet->arena);
    text_add(out, "\nblock    line runs a call   goes on to\n");
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Block *block = sheet->blocks.items[i];
        text_printf(out, "%-7s %5d  ", block_name(sheet, block),
                    listed_number(sheet->listing, sheet->first[i])->source_line);
        if (block->function)
            print_estimate(out, sheet, block, estimate_of(&frequencies, block));
        else
            text_add(out, "it cannot be reached\n");
    }
}
