/* Fast paths for `div` and `mod`: see fast_paths.c. They change the branches, on which the ranges
 * rest, so they are planned first and added when the other rules are done. */
#ifndef OPT_CLASSIC_ALGEBRA_FAST_PATHS_H
#define OPT_CLASSIC_ALGEBRA_FAST_PATHS_H

#include "opt/analysis/loops.h"
#include "opt/analysis/ranges.h"
#include "opt/classic/algebra/rules.h"

typedef struct {
    PassContext *context;
    const LoopForest *loops; /* found when first needed */
    Object *met_negative;    /* a slot that their tests of signs share; likewise */
    QuadVec planned;
} FastPaths;

/* Whether a `div` or a `mod` would gain from one. */
bool suits_fast_path(FastPaths *paths, Quad *division, Range dividend);

/* The same, but asks leave, and notes the answer for add_fast_paths. Of the divisions in one block,
 * the last should come first, or splitting the block takes quadratic time. */
bool plan_fast_path(FastPaths *paths, Quad *division, Range dividend);

void add_fast_paths(FastPaths *paths, const Ranges *ranges);

#endif
