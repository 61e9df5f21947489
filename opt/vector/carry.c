/* Value speculation for the carry in arithmetic on long numbers.
 *
 *     t := a[i] * m + carry;  a[i] := t mod 10000;  carry := t div 10000
 *
 * Each iteration needs the carry of the one before, but hardly depends on it: the division makes an
 * error in it 10000 times smaller. So the lanes first compute their carries as if none came in. In
 * each further *round* they start from what their neighbours gave in the last. After a few rounds
 * these guesses are nearly always right, and the body runs with them.
 *
 * A lane whose guess differs from what its neighbour then really hands on exits early. If none
 * does, all are right: the first was compared with the true carry, and so computed a true one, and
 * so on. Nothing else has to be proved, so the shapes below only choose what is worth trying.
 *
 * Each round has a phi of its own for what the group before gave in that round. So no group waits
 * for the end of another. */
#include "opt/vector/carry.h"

enum {
    MAX_DEPTH = 3,
    MAX_ROUNDS = 7,
    LEAST_BASE = 8,    /* and what is assumed where a test takes the place of the division */
    SURETY_BITS = 9,   /* at most about one guess in 2^9 should be wrong */
    PRODUCT_CARRY = 12 /* the bits that the carry out of a product is taken to have */
};

/* ---- Recognising it ---- */

static bool holds_product(const VectorPlan *plan, Value *value, int depth)
{
    const Quad *def = is_invariant(plan->loop, value) ? NULL : resolved(plan, value)->def;
    if (!def || depth == MAX_DEPTH || (def->op != OP_ADD && def->op != OP_SUB))
        return def && def->op == OP_MUL && !is_constant(operand(def, 1));
    return holds_product(plan, arg(def, 0), depth + 1) ||
           holds_product(plan, arg(def, 1), depth + 1);
}

/* The rounds for one alternative of the next value: a quotient, or a constant that a test chose. */
static int rounds_for(const VectorPlan *plan, Value *value)
{
    const Quad *division = defined_by(value, OP_DIV);
    if (!is_constant(value) && !(division && is_constant(operand(division, 1))))
        return 0;
    int64_t base = division ? operand(division, 1)->constant.integer : LEAST_BASE;
    int bits = SURETY_BITS + (division && holds_product(plan, arg(division, 0), 0)) * PRODUCT_CARRY;
    if (base < LEAST_BASE)
        return 0;
    int bits_per_round = 63 - __builtin_clzll((uint64_t)base);
    return MIN((bits + bits_per_round - 1) / bits_per_round, MAX_ROUNDS);
}

static bool is_added(const Value *value)
{
    for (const Use *use = value->uses; use; use = use->next)
        if (use->quad->op == OP_ADD || use->quad->op == OP_SUB)
            return true;
    return false;
}

int carry_rounds(const VectorPlan *plan, const Quad *phi)
{
    Value *next = resolved(plan, next_value(plan->loop, phi));
    if (phi->type != TYPE_INTEGER || !is_added(phi->result))
        return 0;
    if (defined_by(next, OP_ORD)) /* of a test, as if-convert leaves a choice of 0 or 1 */
        return rounds_for(plan, plan_number(plan, 1));
    ValueVec alternatives = alternatives_of(plan, next);
    int most = rounds_for(plan, next);
    for (int i = 0; i < alternatives.count; i++) {
        int rounds = rounds_for(plan, alternatives.items[i]);
        if (rounds == 0)
            return 0;
        most = MAX(most, rounds);
    }
    return most;
}

/* ---- Its vector form ---- */

/* What each lane hands on if it gets its lane of `incoming`. Work that does not depend on the carry
 * is emitted again in each round, and cse removes the copies. */
static Value *outgoing(Part *part, const Quad *phi, Value *incoming)
{
    Part round = part_with_same_loads(part);
    map_put(round.widener.arena, &round.widener.vectors, pointer_key(phi->result), incoming);
    return widen(&round.widener, next_value(part->plan->loop, phi));
}

Value *guess_carries(Part *part, const Recurrence *carry)
{
    Widener *widener = &part->widener;
    Value *kept = kept_for(part, carry), *guess = broadcast_integer(widener, 0);
    for (int i = 0; i < carry->rounds; i++) {
        Quad *earlier = phi_new(kept->def->block, carry->phi->result->name, kept->type);
        quad_set_arg(earlier, 0, arg(kept->def, 0));
        Value *now = outgoing(part, carry->phi, guess);
        VEC_PUSH(widener->arena, &part->further_phis, ((FurtherPhi){earlier, now}));
        guess = lanes_before(part, earlier->result, now, 1);
    }
    return guess;
}
