/* Recurrences: the chains of quadruples that lead from a loop's phi to its value in the next
 * iteration. A processor overlaps the rest of an iteration with others, but not these, so a pass
 * must not make them longer. */
#ifndef OPT_SCALAR_RECURRENCES_H
#define OPT_SCALAR_RECURRENCES_H

#include "opt/analysis/loops.h"

/* Sets of the phis of a variable's innermost loop, by variable id. Phis that stand 64 places
 * apart share a bit, which at worst shows a recurrence where there is none. */
typedef struct {
    const LoopForest *loops;
    uint64_t *depends_on, *feeds;
} Recurrences;

Recurrences recurrences_find(const Function *function, Arena *arena);

/* Whether `input`, from which `result` is computed, depends on an earlier iteration's `result`. */
bool is_carried_into(const Recurrences *recurrences, const Value *input, const Value *result);

#endif
