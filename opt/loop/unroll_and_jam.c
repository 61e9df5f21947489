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

/* A recurrence along a row of a table. The vectoriser needs all its registers for one of them. */
static bool fills_row(Nest *nest, const Quad *phi)
{
    for (const Use *use = next_value(nest->inner, phi)->uses; use; use = use->next) {
        if (use->quad->op != OP_STORE || part_of(nest, use->quad->block) != PART_BODY)
            continue;
        const Affine *address = affine_of(&nest->inner_inductions, arg(use->quad, 0));
        if (address && !affine_is_invariant(address))
            return !affine_of(&nest->inner_inductions, phi->result);
    }
    return false;
}

/* Jamming pays if the inner loop sums reals, since the lanes' additions then overlap; or if the
 * lanes share an access, which is then made once. A triangular nest that has been vectorised has
 * too few iterations left. */
static bool pays_off(Nest *nest)
{
    QuadVec accesses = nest->accesses;
    if (nest->is_triangular && nest->outer->header->is_vectorized)
        return false;
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->result->type == TYPE_REAL || fills_row(nest, phi))
            return phi->result->type == TYPE_REAL;
    for (int i = 0; i < accesses.count; i++)
        if (part_of(nest, accesses.items[i]->block) == PART_BODY &&
            is_shared(nest, arg(accesses.items[i], 0)))
            return true;
    return false;
}

static bool jam_nest(LoopWork *work)
{
    PassContext *context = work->context;
    int lanes = threshold(context, PARAM_JAM_FACTOR);
    Nest nest;
    if (!nest_find(&nest, work, lanes, threshold(context, PARAM_JAM_MAX_SIZE)) || !pays_off(&nest))
        return false;
    const char *obstacle = nest_obstacle(&nest);
    if (obstacle)
        note_missed(context, nest.strip.test.branch, "not jammed: %s", obstacle);
    if (obstacle || !afford_growth(work, lanes * nest.size) ||
        !may_change(context, nest.strip.test.branch,
                    "ran %d iterations of this loop side by side in one inner loop", lanes))
        return false;
    jam_begin(&nest);
    jam_end(&nest);
    return true;
}

void pass_unroll_and_jam(PassContext *context)
{
    rewrite_loops(context, jam_nest, 1);
}
