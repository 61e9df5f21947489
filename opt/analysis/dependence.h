/* Dependence analysis: can two memory references in a loop nest touch the same element, and in
 * which iterations?
 *
 *     for i: for j: a[i][j] := a[i - 1][j + 1]
 *
 * What iteration (i, j) stores is loaded by iteration (i + 1, j - 1). That dependence has the
 * *distance vector* (1, -1) and the *direction vector* (<, >), one entry for each loop around both
 * references. Iterations are numbered from 0 whichever way a counter runs, so `<` always means that
 * the first reference comes in the earlier iteration. (Allen and Kennedy, chapters 2 and 3.)
 *
 * The contract:
 * - "No" is a proof, and "yes" may only mean that no test could tell. References that alias
 *   analysis cannot tell apart, such as two `var` arrays, depend on each other in all directions.
 * - It speaks of one run of the nest's outermost loop, and of accesses that the program makes.
 * - Subscripts may wrap around. The one assumption is that no run of a loop has 2^56 iterations,
 *   which would take years.
 * - Nothing is concluded from a check that is gone. */
#ifndef OPT_ANALYSIS_DEPENDENCE_H
#define OPT_ANALYSIS_DEPENDENCE_H

#include "opt/analysis/alias.h"
#include "opt/analysis/induction.h"
#include "opt/analysis/ranges.h"

/* A reference in more loops of the nest than this is not analysed. */
enum {
    MAX_NEST_DEPTH = 4
};

/* A nest in loop form. Start one as `Dependences nest = {&inductions, aliases};`. */
typedef struct {
    Inductions *outermost;
    const Aliases *aliases;
    /* May be NULL. Ranges let the subscripts of a[i][j] be tested one by one, and show that loop
     * bounds do not wrap around. They rest on the tests before a reference, so leave them out if it
     * is to run where those fail, as in a vector's masked lanes. */
    const Ranges *ranges;
    Map inner; /* the Inductions of the other loops */
} Dependences;

typedef enum {
    DIRECTION_ANY, /* written `*` */
    DIRECTION_LESS,
    DIRECTION_EQUAL,
    DIRECTION_GREATER
} Direction;

/* The outermost loop comes first. Entries that are left out are `*`. */
typedef struct {
    Direction at[MAX_NEST_DEPTH];
} DirectionVector;

/* The equations that say when two references meet. */
typedef struct ReferencePair ReferencePair;

/* For two loads or stores in the nest, which may be the same one. */
const ReferencePair *reference_pair(Dependences *nest, const Quad *first, const Quad *second);

/* How many loops of the nest stand around both, up to MAX_NEST_DEPTH. */
int common_depth(const ReferencePair *pair);

/* Whether they may touch a common byte in iterations that have these directions. */
bool may_depend(const ReferencePair *pair, DirectionVector directions);

/* Whether, if they meet, the second's iteration of this loop is always a fixed number after the
 * first's; and which. Level 0 is the outermost loop. */
bool dependence_distance(const ReferencePair *pair, int level, int64_t *distance);

/* The name of the test that shows that they never meet, or NULL if they may. */
const char *independence_proof(const ReferencePair *pair);

#endif
