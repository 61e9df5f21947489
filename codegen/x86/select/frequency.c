/* How often each block runs, guessed from the shape of the code.
 *
 * A loop is taken to run eight times. Under guess-branch-probability other branches lean too: two
 * numbers are seldom equal, a pointer is seldom nil, a loop is seldom skipped and seldom prints.
 * The allocator weighs its choices by the result, and layout.c keeps the likely path straight. */
#include "codegen/x86/select/selector.h"

static const float LOOP_RUNS = 8;
static const float BRIEF_LOOP_RUNS = 3;
static const float VECTOR_LOOP_RUNS = 24; /* only long runs get there */
static const float GUARD_ODDS = 5;        /* that a loop is entered rather than skipped */
static const float VECTOR_SHARE = 0.95F;  /* of processors; and of those, with long vectors: */
static const float LONG_VECTOR_SHARE = 0.4F;
static const float COLD_SHARE = 0.01F;
static const float LEAST_SHARE = 1e-3F; /* of the runs of the loop around a block */
static const float MOST_RUNS = 1e15F;

enum {
    MAX_JUMPS_TO_COLD = 4
};

static bool calls_library(const MachineBlock *block)
{
    for (const Quad *quad = block->source ? block->source->first : NULL; quad; quad = quad->next)
        if (quad->op == OP_CALL && quad->callee->library)
            return true;
    return false;
}

static float runs_of(const MachineLoop *loop)
{
    const Block *header = loop->header->source;
    if (header->is_brief)
        return BRIEF_LOOP_RUNS;
    return loop->is_innermost && block_needs_vectors(header) ? VECTOR_LOOP_RUNS : LOOP_RUNS;
}

/* A test for vectors stands before a loop too. */
static bool enters_loop(const MachineBlock *block)
{
    const Quad *last = block->source ? block->source->last : NULL;
    if (last && last->op == OP_BRANCH && edge_with_vectors(last) >= 0)
        return true;
    const MachineLoop *loop = block->succs.count == 1 ? block->succs.items[0]->loop : NULL;
    return loop && loop->preheader == block;
}

/* A pass has marked it, or a block that it just jumps on to, such as a loop's header. */
static bool is_marked_cold(const MachineBlock *block)
{
    for (int steps = 0; steps < MAX_JUMPS_TO_COLD; steps++) {
        if (block->source && block->source->is_cold)
            return true;
        if (block->succs.count != 1)
            break;
        block = block->succs.items[0];
    }
    return false;
}

/* The odds for the first edge, judging by what is compared. */
static float comparison_odds(const Quad *branch)
{
    if (branch->type == TYPE_BOOLEAN)
        return 1;
    if (branch->relation == REL_EQ || branch->relation == REL_NE)
        return branch->relation == REL_EQ ? 0.5F : 2;
    if (is_integer(arg(branch, 1), 0))
        return branch->relation == REL_LT || branch->relation == REL_LE ? 0.5F : 2;
    return 1;
}

static float share_of_processors(const Quad *branch, int edge)
{
    bool is_long = is_integer(arg(arg(branch, 0)->def, 0), LONG_VECTOR);
    float share = is_long ? LONG_VECTOR_SHARE : VECTOR_SHARE;
    return edge == edge_with_vectors(branch) ? share : 1 - share;
}

static float share_of_edge(const MachineFunction *function, const MachineBlock *from, int edge)
{
    if (from->succs.count != 2 || from->source->last->op != OP_BRANCH)
        return 1.0F / from->succs.count;
    if (edge_with_vectors(from->source->last) >= 0)
        return share_of_processors(from->source->last, edge);
    Edge *const *edges = from->source->succs.items;
    if (edges[edge]->percent || edges[1 - edge]->percent)
        return (float)(edges[edge]->percent ? edges[edge]->percent
                                            : 100 - edges[1 - edge]->percent) /
               100;
    const MachineBlock *taken = from->succs.items[edge], *other = from->succs.items[1 - edge];
    if (from->loop && loop_holds(from->loop, taken) != loop_holds(from->loop, other))
        return loop_holds(from->loop, taken) ? 1 - 1 / runs_of(from->loop)
                                             : 1 / runs_of(from->loop);
    if (is_marked_cold(taken) != is_marked_cold(other))
        return is_marked_cold(taken) ? COLD_SHARE : 1 - COLD_SHARE;
    if (!function->module->options->guess_branch_probability)
        return 0.5F;
    float odds = comparison_odds(from->source->last);
    if (edge == 1)
        odds = 1 / odds;
    if (calls_library(taken) != calls_library(other))
        odds *= calls_library(taken) ? 0.25F : 4;
    if (enters_loop(taken) != enters_loop(other))
        odds = enters_loop(taken) ? GUARD_ODDS : 1 / GUARD_ODDS;
    return odds / (1 + odds);
}

/* Turns the sum that has flowed into the block into its frequency. Loops with several exits give
 * out more than they took in, so the sum is bounded by the loop around the block. */
static void settle_frequency(MachineBlock *block)
{
    bool is_header = block->loop && block->loop->header == block;
    const MachineLoop *around = is_header ? block->loop->parent : block->loop;
    float most = around ? around->header->frequency : 1;
    block->frequency = MAX(MIN(block->frequency, most), most * LEAST_SHARE);
    if (is_header)
        block->frequency = MIN(block->frequency * runs_of(block->loop), MOST_RUNS);
}

void estimate_frequencies(MachineFunction *function)
{
    function->blocks.items[0]->frequency = 1;
    for (int i = 0; i < function->blocks.count; i++) {
        MachineBlock *block = function->blocks.items[i];
        settle_frequency(block);
        for (int edge = 0; edge < block->succs.count; edge++) {
            MachineBlock *next = block->succs.items[edge];
            if (next->index > block->index)
                next->frequency += block->frequency * share_of_edge(function, block, edge);
        }
    }
}
