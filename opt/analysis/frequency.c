/* Estimating block frequencies from the shape of the code, or from a profile.
 *
 *     while i < n do            the test runs 8 times, and the body 7
 *       if a[i] = x then S      S runs in a third of those, since two numbers are seldom equal
 *
 * Branches are predicted one by one, with heuristics in the manner of Ball and Larus, unless their
 * edges carry counts. One walk in reverse postorder then carries the frequencies forward from the
 * entry. */
#include "opt/analysis/frequency.h"

#include "ir/cfg.h"
#include "ir/library.h"
#include "ir/profile.h"
#include "opt/analysis/match.h"

static const float LOOP_ITERATIONS = 8;
static const float BRIEF_LOOP_ITERATIONS = 3;    /* those that another loop has left over */
static const float VECTOR_LOOP_ITERATIONS = 24;  /* only long runs get there */
static const float MATCHING_LOOP_ITERATIONS = 2; /* see edge_on_match */
static const float MOST_RUNS = 1e15F;            /* so that a deep nest does not overflow */

/* Odds of 2 mean twice as likely as not. */
static const float UNEQUAL_ODDS = 2;
static const float POSITIVE_ODDS = 2;
static const float SILENT_ODDS = 4;     /* for the arm that does no input or output */
static const float ENTER_LOOP_ODDS = 5; /* rather than skip it */

static const float COLD_PROBABILITY = 0.01F;
/* That the processor has vectors; and that it then has the long ones too. */
static const float VECTOR_PROBABILITY = 0.95F;
static const float LONG_VECTOR_PROBABILITY = 0.4F;

/* These keep the work for each branch constant. */
enum {
    MAX_HEADER_EDGES = 64,
    MAX_BLOCKS_TO_MATCH = 4,
    MAX_JUMPS_TO_COLD = 3
};

/* ---- Loops ---- */

bool loop_is_cold(const Loop *loop)
{
    for (int level = 0; loop && level <= MAX_LOOP_HEIGHT; level++, loop = loop->parent)
        if (loop->header->is_cold)
            return true;
    return false;
}

LoopRecursion loop_recursion(const Loop *loop)
{
    bool has_recursed = false;
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
            if (has_recursed && quad->op == OP_STORE)
                return BACKTRACKS;
            has_recursed |= quad->op == OP_CALL && quad->callee == loop->header->function;
        }
    return has_recursed ? RECURSES : NO_RECURSION;
}

bool block_may_be_hot(const LoopForest *forest, const Block *block)
{
    const Loop *loop = innermost_loop(forest, block);
    return loop && !loop_is_cold(loop);
}

/* An element, unlike a flag or a state, has no reason to be what it was before. */
static bool is_fresh(const Loop *loop, Value *value)
{
    value = copied_value(value);
    return defined_by(value, OP_LOAD) && loop_contains(loop, value->def->block);
}

Edge *edge_on_match(const Loop *loop)
{
    if (!loop->header->function->in_ssa) /* only there does a value know what sets it */
        return NULL;
    for (int i = 0; loop->height == 0 && i < MIN(loop->block_count, MAX_BLOCKS_TO_MATCH); i++) {
        const Block *block = loop->blocks[i];
        const Quad *branch = block->last;
        if (branch->op != OP_BRANCH || branch->type == TYPE_BOOLEAN ||
            (branch->relation != REL_EQ && branch->relation != REL_NE))
            continue;
        int equal = branch->relation == REL_NE;
        if (loop_contains(loop, successor(block, equal)) &&
            !loop_contains(loop, successor(block, !equal)) && !block_needs_vectors(block) &&
            (is_fresh(loop, arg(branch, 0)) || is_fresh(loop, arg(branch, 1))))
            return block->succs.items[equal];
    }
    return NULL;
}

static float guessed_iterations(const Loop *loop)
{
    if (edge_on_match(loop))
        return MATCHING_LOOP_ITERATIONS;
    if (loop->header->is_brief)
        return BRIEF_LOOP_ITERATIONS;
    return loop->height == 0 && block_needs_vectors(loop->header) ? VECTOR_LOOP_ITERATIONS
                                                                  : LOOP_ITERATIONS;
}

/* What a profile says of a loop. Its busiest branch stands for its header. */
typedef struct {
    float iterations, exits;
} LoopCounts;

/* A brief loop has the counts of the whole loop whose last iterations it runs. */
static float expected_iterations(const Loop *loop, LoopCounts counts)
{
    if (counts.exits == 0)
        return guessed_iterations(loop);
    float counted = MAX(counts.iterations / counts.exits, 1);
    return loop->header->is_brief ? MIN(counted, guessed_iterations(loop)) : counted;
}

/* Adds the block's branch to the counts of the innermost loop around it. */
static void count_for_loop(const Frequencies *frequencies, const Block *block, LoopCounts *by_place)
{
    const Loop *loop = innermost_loop(frequencies->forest, block);
    if (!loop || profiled_runs(block) == 0)
        return;
    LoopCounts *counts = &by_place[estimate_of(frequencies, loop->header) - frequencies->estimates];
    counts->iterations = MAX(counts->iterations, profiled_runs(block));
    for (int i = 0; i < 2; i++)
        if (!loop_contains(loop, successor(block, i)))
            counts->exits += block->succs.items[i]->counts.taken;
}

/* ---- Where an edge leads ---- */

/* The block that runs only if the edge is taken, or NULL if the edge leads straight to a join. */
static const Block *arm_of(const Edge *edge)
{
    return edge->to->preds.count == 1 ? edge->to : NULL;
}

static bool leads_to_input_or_output(const Edge *edge)
{
    const Block *arm = arm_of(edge);
    for (const Quad *quad = arm ? arm->first : NULL; quad; quad = quad->next)
        if (quad->op == OP_CALL && quad->callee->library && !quad->callee->library->is_on_bytes)
            return true;
    return false;
}

/* The edge enters a loop, and no other edge does. */
static bool is_only_entry(const LoopForest *forest, const Edge *edge)
{
    const Loop *loop = loop_headed_by(forest, edge->to);
    EdgeVec edges = edge->to->preds;
    if (!loop || edges.count > MAX_HEADER_EDGES)
        return false;
    for (int i = 0; i < edges.count; i++)
        if (loop_contains(loop, edges.items[i]->from) == (edges.items[i] == edge))
            return false;
    return true;
}

/* A test for vectors counts too, since one stands only before a loop. */
static bool leads_into_loop(const LoopForest *forest, const Edge *edge)
{
    const Block *arm = arm_of(edge);
    if (arm && arm->succs.count != 1)
        return edge_with_vectors(arm->last) >= 0;
    return is_only_entry(forest, arm ? arm->succs.items[0] : edge);
}

/* A pass has marked its target, or a block that the target just jumps on to. */
static bool leads_to_cold_block(const Edge *edge)
{
    const Block *block = edge->to;
    for (int jumps = 0; jumps < MAX_JUMPS_TO_COLD; jumps++)
        if (!block->is_cold && block->succs.count == 1)
            block = successor(block, 0);
    return block->is_cold;
}

/* ---- Predicting a branch ----
 * Each function here answers for the first of the branch's two edges. */

/* Two numbers are seldom equal, and a pointer is seldom nil; a number is seldom negative. */
static float comparison_odds(const Quad *branch)
{
    Relation relation = branch->relation;
    if (branch->type == TYPE_BOOLEAN)
        return 1;
    if (relation == REL_EQ || relation == REL_NE)
        return relation == REL_NE ? UNEQUAL_ODDS : 1 / UNEQUAL_ODDS;
    if (is_integer(arg(branch, 1), 0))
        return relation == REL_GT || relation == REL_GE ? POSITIVE_ODDS : 1 / POSITIVE_ODDS;
    return 1;
}

static float guessed_odds(const LoopForest *forest, const Block *block)
{
    const Edge *first = block->succs.items[0], *second = block->succs.items[1];
    if (leads_into_loop(forest, first) != leads_into_loop(forest, second))
        return leads_into_loop(forest, first) ? ENTER_LOOP_ODDS : 1 / ENTER_LOOP_ODDS;
    float odds = comparison_odds(block->last);
    if (leads_to_input_or_output(first) != leads_to_input_or_output(second))
        odds *= leads_to_input_or_output(first) ? 1 / SILENT_ODDS : SILENT_ODDS;
    return odds;
}

static float vector_test_probability(const Quad *branch)
{
    bool is_long = is_integer(arg(arg(branch, 0)->def, 0), LONG_VECTOR);
    float probability = is_long ? LONG_VECTOR_PROBABILITY : VECTOR_PROBABILITY;
    return edge_with_vectors(branch) == 0 ? probability : 1 - probability;
}

/* The first rule that applies decides. */
static float branch_probability(const Frequencies *frequencies, const Block *block, BranchOdds odds)
{
    const Edge *first = block->succs.items[0], *second = block->succs.items[1];
    if (edge_with_vectors(block->last) >= 0)
        return vector_test_probability(block->last);
    if (first->percent || second->percent)
        return (float)(first->percent ? first->percent : 100 - second->percent) / 100;
    const Loop *loop = innermost_loop(frequencies->forest, block);
    bool is_exit = loop && loop_contains(loop, first->to) != loop_contains(loop, second->to);
    if (profiled_runs(block) > 0 && !(is_exit && loop->header->is_brief))
        return first->counts.taken / profiled_runs(block);
    if (is_exit) {
        float leaves = 1 / estimate_of(frequencies, loop->header)->iterations;
        return loop_contains(loop, first->to) ? 1 - leaves : leaves;
    }
    if (leads_to_cold_block(first) != leads_to_cold_block(second))
        return leads_to_cold_block(first) ? COLD_PROBABILITY : 1 - COLD_PROBABILITY;
    float for_first = odds == GUESSED_ODDS ? guessed_odds(frequencies->forest, block) : 1;
    return for_first / (1 + for_first);
}

/* The header of the block's loop has been estimated before it. */
static void estimate_block(Frequencies *frequencies, const Block *block, BranchOdds odds,
                           LoopCounts counts, Arena *arena)
{
    BlockEstimate *estimate = estimate_of(frequencies, block);
    const Loop *loop = loop_headed_by(frequencies->forest, block);
    estimate->iterations = loop ? expected_iterations(loop, counts) : 1;
    estimate->probabilities = NEW_ARRAY(arena, float, block->succs.count);
    if (block->last->op == OP_BRANCH) {
        estimate->probabilities[0] = branch_probability(frequencies, block, odds);
        estimate->probabilities[1] = 1 - estimate->probabilities[0];
    } else {
        for (int i = 0; i < block->succs.count; i++)
            estimate->probabilities[i] = 1 / (float)block->succs.count;
    }
}

/* ---- Propagating ---- */

/* The frequency of a block whose edges from earlier blocks run `inflow` times together. */
static float frequency_from_inflow(const Frequencies *frequencies, const Block *block, float inflow)
{
    const Loop *around = innermost_loop(frequencies->forest, block);
    if (around && around->header == block)
        around = around->parent;
    float most = around ? block_frequency(frequencies, around->header) : 1;
    float entries = MAX(MIN(inflow, most), most * LEAST_SHARE);
    float runs = entries * estimate_of(frequencies, block)->iterations;
    return MAX(MIN(runs, MOST_RUNS), 1 / MOST_RUNS);
}

void frequencies_propagate(Frequencies *frequencies)
{
    const LoopForest *forest = frequencies->forest;
    BlockEstimate *estimates = frequencies->estimates;
    /* Until the walk reaches a block, its `frequency` gathers what flows into it. */
    for (int i = 0; i < frequencies->count; i++)
        estimates[i].frequency = 0;
    for (int i = 0; i < frequencies->count; i++) {
        const Block *block = forest->order.items[frequencies->first + i];
        estimates[i].frequency =
            i == 0 ? 1 : frequency_from_inflow(frequencies, block, estimates[i].frequency);
        for (int j = 0; j < block->succs.count; j++) {
            int next = forest->place[successor(block, j)->id] - frequencies->first;
            if (next > i && next < frequencies->count)
                estimates[next].frequency += successor_frequency(frequencies, block, j);
        }
    }
}

static Frequencies estimate_slice(const LoopForest *forest, int first, int count, BranchOdds odds,
                                  Arena *arena)
{
    Frequencies frequencies = {forest, first, count, NEW_ARRAY(arena, BlockEstimate, count)};
    LoopCounts *counts = NEW_ARRAY(arena, LoopCounts, count);
    for (int i = 0; i < count; i++)
        count_for_loop(&frequencies, forest->order.items[first + i], counts);
    for (int i = 0; i < count; i++)
        estimate_block(&frequencies, forest->order.items[first + i], odds, counts[i], arena);
    frequencies_propagate(&frequencies);
    return frequencies;
}

Frequencies frequencies_find(const LoopForest *forest, BranchOdds odds, Arena *arena)
{
    return estimate_slice(forest, 0, forest->order.count, odds, arena);
}

Frequencies frequencies_in_loop(const Loop *loop, BranchOdds odds, Arena *arena)
{
    const LoopForest *forest = loop->forest;
    return estimate_slice(forest, forest->place[loop->header->id], loop->block_count, odds, arena);
}
