/* What the operators cost on the processor, for the passes that must decide whether a change pays.
 *
 * The figures are rough, and are those of a recent x86-64. They only guide choices: no figure makes
 * a transformation legal or illegal. The unit of work is one simple instruction, such as an
 * addition. */
#ifndef TARGET_COSTS_H
#define TARGET_COSTS_H

#include "ir/ir.h"

enum {
    LOOP_WORK = 2,         /* to step a counter and test it */
    DATA_BRANCH_WORK = 2,  /* a branch on data, on average, with its mispredictions */
    MASKED_STORE_WORK = 8, /* a store to some lanes of a vector */
    GATHERED_LANE_WORK = 3 /* to load or store one lane by itself */
};

/* The code that a copy of the quadruple adds, in instructions. It is 0 for what the back end folds
 * away, and for an assertion, so that --verify changes no decision. */
int quad_code_size(const Quad *quad);

/* The work of running the quadruple once. */
int quad_work(const Quad *quad);

/* The same for one operator on operands of that type. An integer divisor is taken to be constant.
 */
int operator_work(Opcode op, Type type);

/* The work of doing what the scalar quadruple does in all the lanes of a vector. */
int quad_vector_work(const Quad *quad);

/* Whether it takes tens of cycles or more, so that a few instructions beside it go unnoticed. */
bool quad_is_slow(const Quad *quad);

/* Whether it works on vectors of SHORT_VECTOR bytes, in a way that AArch64 can only imitate lane by
 * lane. */
bool neon_lacks(const Quad *quad);

#endif
