/* How well a processor will predict the tests of an `if`, guessed from where their operands come
 * from and what the arms do. `loop` is the innermost one around the shape, or NULL. */
#ifndef OPT_CONTROL_IF_ODDS_H
#define OPT_CONTROL_IF_ODDS_H

#include "opt/analysis/loops.h"
#include "opt/control/if_shape.h"

typedef enum {
    REGULAR,  /* follows the loop's counters */
    DOUBTFUL, /* follows some other recurrence */
    ERRATIC,  /* comes from memory, a call or a hash */
} Regularity;

Regularity regularity_of_test(const Loop *loop, const Quad *test);

bool tests_equality(const IfShape *shape);

/* `if a[i] > best then best := a[i]` depends on data, yet is true ever more seldom. This and the
 * next function return the side that is seldom taken, or NULL. */
const Side *new_extreme_in_variable(const IfShape *shape, const Loop *loop, int work);

/* As in `if k = n then k := 0`. That is seldom true, and a select would delay each iteration. */
const Side *reset_at_limit(const IfShape *shape, const Loop *loop);

/* As in `if load + w[i] <= capacity then load := load + w[i]`. That goes one way for long runs,
 * and a select would triple the time that each sum waits for the last. Returns the side that drops
 * the new sum, or NULL. */
const Side *sum_over_limit(const IfShape *shape, const Loop *loop, int work);

/* As in `if s[i] = p[k] then k := k + 1`. After a select, each load would wait for the last. */
bool moves_own_index(const IfShape *shape);

/* As in `if a[i] + a[j] > x then j := j - 1 else i := i + 1`. After a select, each load waits for
 * the last. That gains a fifth on random data, and takes four times as long on regular data, or if
 * each step leads to another row of a matrix. Only a merge, which stores as it goes, is worth that
 * risk: its data are there to be sorted. */
bool steers_own_walk(const IfShape *shape, const Loop *loop);

/* As in an interpreter's `if acc > 0 then pc := target`. The jump on the next instruction would be
 * mispredicted instead, and later. */
bool steers_dispatch(const IfShape *shape);

#endif
