/* The data-flow tables: the equations, the rounds on request, and the four sets of each block. */
#include "opt/print/dataflow.h"
#include "opt/print/tables.h"

enum {
    SET_COLUMN = 14
};

static void print_row(Text *out, const Dataflow *flow, const char *block, const char *label,
                      Bitset set)
{
    Arena arena = {0};
    StringVec members = {0};
    for (int i = bitset_next(set, 0); i >= 0; i = bitset_next(set, i + 1))
        VEC_PUSH(&arena, &members, flow->members.items[i]);
    text_printf(out, "  %-6s%-6s", block, label);
    print_set(out, members, SET_COLUMN);
    arena_free(&arena);
}

static void print_round(Text *out, const Dataflow *flow)
{
    BlockVec blocks = flow->sheet->blocks;
    for (int i = 0; i < blocks.count; i++) {
        const Block *block = blocks.items[flow->is_backward ? blocks.count - 1 - i : i];
        const BlockSets *sets = sets_of(flow, block);
        const char *name = block_name(flow->sheet, block);
        if (flow->is_backward)
            print_row(out, flow, name, "OUT", sets->out);
        print_row(out, flow, flow->is_backward ? "" : name, "IN", sets->in);
        if (!flow->is_backward)
            print_row(out, flow, "", "OUT", sets->out);
    }
}

static void print_result(Text *out, const Dataflow *flow)
{
    const Sheet *sheet = flow->sheet;
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Block *block = sheet->blocks.items[i];
        text_printf(out, "\n%s: %d", block_name(sheet, block), sheet->first[i]);
        if (sheet->last[i] > sheet->first[i])
            text_printf(out, "-%d", sheet->last[i]);
        text_add(out, "; to");
        print_neighbours(out, sheet, block, true);
        text_add_char(out, '\n');
        print_row(out, flow, "", "GEN", flow->sets[i].gen);
        print_row(out, flow, "", "KILL", flow->sets[i].kill);
        print_row(out, flow, "", "IN", flow->sets[i].in);
        print_row(out, flow, "", "OUT", flow->sets[i].out);
    }
}

static void solve(Text *out, Dataflow *flow, bool is_posed, bool shows_rounds)
{
    if (!is_posed) {
        text_printf(out, "\nToo large for a table: %d blocks, and sets of up to %d members.\n",
                    flow->sheet->blocks.count, flow->members.count);
        return;
    }
    int rounds = 0;
    for (bool changed = true; changed;) {
        changed = dataflow_round(flow);
        rounds++;
        if (shows_rounds) {
            text_printf(out, "\nRound %d%s\n", rounds, changed ? "" : " changes nothing");
            print_round(out, flow);
        }
    }
    text_printf(out, "\nThe solution, after %d round%s\n", rounds, rounds == 1 ? "" : "s");
    print_result(out, flow);
}

void print_reaching_definitions(Text *out, const Sheet *sheet, bool shows_rounds)
{
    text_add(out, "  GEN: the block's last definition of each variable; d7:x is that of x at 7\n"
                  "  KILL: for each of its definitions, all others of the same variable\n"
                  "  IN = the union of the predecessors' OUT;  OUT = GEN + (IN - KILL)\n"
                  "  Each OUT starts empty.\n");
    Dataflow flow = {.sheet = sheet};
    solve(out, &flow, pose_reaching_definitions(&flow, &(QuadVec){0}), shows_rounds);
}

void print_available_expressions(Text *out, const Sheet *sheet, bool shows_rounds)
{
    text_add(out, "  GEN: what the block computes, and sets no operand of afterwards\n"
                  "  KILL: what it sets an operand of, and does not compute afterwards\n"
                  "  IN = the intersection of the predecessors' OUT;  OUT = GEN + (IN - KILL)\n"
                  "  Each OUT but ENTRY's starts with every expression.\n");
    Dataflow flow = {.sheet = sheet};
    solve(out, &flow, pose_available_expressions(&flow), shows_rounds);
}

void print_liveness(Text *out, const Sheet *sheet, bool shows_rounds)
{
    text_add(out, "  GEN: the variables that the block reads before it sets them\n"
                  "  KILL: those that it sets\n"
                  "  OUT = the union of the successors' IN;  IN = GEN + (OUT - KILL)\n"
                  "  Each IN starts empty.\n");
    Dataflow flow = {.sheet = sheet};
    solve(out, &flow, pose_liveness(&flow), shows_rounds);
}
