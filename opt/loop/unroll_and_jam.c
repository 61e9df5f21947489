/* Unroll and jam.
 *
 *     for j: s := 0; for k: s := s + a[k] * b[k][j]; c[j] := s
 *         =>   for j by 2: s0 := 0; s1 := 0;
 *                          for k: s0 := s0 + a[k] * b[k][j]; s1 := s1 + a[k] * b[k][j + 1];
 *                          c[j] := s0; c[j + 1] := s1
 *
 * Several iterations of the outer loop, the *lanes*, share one inner loop. Each sum keeps its order
 * and so its bits, but the processor can work on all of them at once, and cse and load-elim find
 * what the lanes have in common. */
#include "opt/loop/nest.h"
#include "opt/passes.h"

enum {
    LANES = 4,
    MAX_INNER_SIZE = 20 /* in quadruples; the lanes of a longer loop would run out of registers */
};

/* Real sums side by side hide each other's latency, and a shared access is made once. */
static bool pays_off(Nest *nest)
{
    QuadVec accesses = nest->accesses;
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->result->type == TYPE_REAL)
            return true;
    for (int i = 0; i < accesses.count; i++)
        if (part_of(nest, accesses.items[i]->block) == PART_INNER &&
            is_shared(nest, arg(accesses.items[i], 0)))
            return true;
    return false;
}

static bool jam_nest(LoopWork *work)
{
    Nest nest;
    if (!nest_find(&nest, work, LANES) || loop_size(nest.inner) > MAX_INNER_SIZE ||
        !pays_off(&nest))
        return false;
    const Quad *conflict = nest_find_conflict(&nest);
    if (conflict)
        note_missed(work->context, conflict,
                    "not jammed: another iteration of the outer loop may use what this stores");
    if (conflict || !afford_growth(work, LANES * nest.size) ||
        !may_change(work->context, nest.strip.test.branch,
                    "ran %d iterations of this loop side by side in one inner loop", LANES))
        return false;
    jam_begin(&nest);
    jam_end(&nest);
    return true;
}

void pass_unroll_and_jam(PassContext *context)
{
    rewrite_loops(context, jam_nest, 1);
}
