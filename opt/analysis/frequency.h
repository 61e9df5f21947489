/* Block frequencies: how often each block runs, for one call of its function.
 *
 * Two things are estimated: the probability of each edge out of a block, and how many iterations a
 * loop makes each time it is entered. The frequencies follow from those alone:
 *
 *     the entry         runs once
 *     an edge           runs as often as its source, times its probability
 *     a loop's header   runs as often as the edges into the loop, times the loop's iterations
 *     any other block   runs as often as the edges into it
 *
 * Guesses need not agree with each other: a loop with many exits would be left more often than it
 * is entered. So the sum of the edges into a block is kept between LEAST_SHARE and all of the runs
 * of the header of the loop around it, or of the entry. No frequency is zero or infinite. The edge
 * that closes a cycle with two ways in is not counted.
 *
 * If the estimates are the true averages of some runs, as in a profile, then so are the
 * frequencies, but for that lower bound and those cycles.
 *
 * A frequency says what is worth doing. Nothing may be proved from it. */
#ifndef OPT_ANALYSIS_FREQUENCY_H
#define OPT_ANALYSIS_FREQUENCY_H

#include "opt/analysis/loops.h"

#define LEAST_SHARE 1e-3F

/* What to assume of a branch that leaves no loop, and has neither a pass's hint nor counts. */
typedef enum {
    EVEN_ODDS,
    GUESSED_ODDS, /* static branch prediction, from what it compares and where it leads */
} BranchOdds;

typedef struct {
    float *probabilities; /* of its edges, in the order of `succs`. They add up to one */
    float iterations;     /* of the loop that it is the header of; otherwise 1 */
    float frequency;
} BlockEstimate;

/* Of a whole function, or of one loop. Like every analysis, a snapshot. */
typedef struct {
    const LoopForest *forest;
    int first, count;         /* its blocks, as a slice of the forest's `order` */
    BlockEstimate *estimates; /* in that order */
} Frequencies;

Frequencies frequencies_find(const LoopForest *forest, BranchOdds odds, Arena *arena);

/* The same for one iteration of the loop, whose header so runs once. It reads only the loop. */
Frequencies frequencies_in_loop(const Loop *loop, BranchOdds odds, Arena *arena);

/* Works the frequencies out again, after probabilities and iterations have been replaced by better
 * ones. */
void frequencies_propagate(Frequencies *frequencies);

/* The block must be one of the analysis, and so one that can be reached. */
static inline BlockEstimate *estimate_of(const Frequencies *frequencies, const Block *block)
{
    return &frequencies->estimates[frequencies->forest->place[block->id] - frequencies->first];
}

static inline float block_frequency(const Frequencies *frequencies, const Block *block)
{
    return estimate_of(frequencies, block)->frequency;
}

/* Of the edge from the block to its successor number `index`. */
static inline float successor_frequency(const Frequencies *frequencies, const Block *block,
                                        int index)
{
    const BlockEstimate *estimate = estimate_of(frequencies, block);
    return estimate->frequency * estimate->probabilities[index];
}

/* ---- Rough answers, which need no analysis ---- */

/* The loop, or one close around it, is a fallback that a pass has left for the rare case. */
bool loop_is_cold(const Loop *loop);

/* An innermost loop that goes on only while two values are equal, as in comparing strings, mostly
 * ends at once. Returns the edge on which it goes on, or NULL for any other loop. */
Edge *edge_on_match(const Loop *loop);

typedef enum {
    NO_RECURSION,
    RECURSES, /* the loop calls its own function */
    /* And then it stores, as a search does to take back a move. Such a search takes exponential
     * time, so the loop is short in any program that ends. */
    BACKTRACKS,
} LoopRecursion;

LoopRecursion loop_recursion(const Loop *loop);

/* It may run many times in one call. Use this where to miss a hot block costs more than to be wrong
 * about a cold one: guessed odds make a block under three `if`s look rare even when it is not. */
bool block_may_be_hot(const LoopForest *forest, const Block *block);

#endif
