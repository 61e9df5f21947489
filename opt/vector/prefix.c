/* Parallel prefix: the recurrence along a row of a table, as in edit distance.
 *
 *     row[j] := min(row[j - 1] + 1, min(above[j] + 1, above[j - 1] + cost))
 *
 * Each iteration makes min(p + add, bound) of the value p before it, where `add` and `bound` do not
 * depend on p. Vectors compute those two for all lanes: that is the parallel half of the loop. Two
 * such functions in a row are one of the same kind,
 *
 *     (add1, bound1) then (add2, bound2)   =   (add1 + add2, min(bound1 + add2, bound2))
 *
 * so each lane can be joined with the one before it, then with the two before those, and so on.
 * After log2(lanes) steps each lane has its result as a function of the p that the group starts
 * with. Maxima work in the same way.
 *
 * An iteration that *resets* p to a fixed value adds a number so large that its bound wins. That,
 * and the law itself, hold only if no sum wraps around. So a lane with a large operand exits early.
 * Sums alone, and minima alone, need no such test.
 *
 * An iteration that takes a new value from elsewhere, as where two letters match, is treated as if
 * p still competed with that value. In such tables p never wins there, and `add` is then the same
 * in all lanes. But that makes the results a guess: the body runs with them, and a lane that gets
 * another result exits early. If none does, all are right, as in carry.c. */
#include "opt/vector/prefix.h"

/* Eight lanes of MAX_OPERANDS operands add up to less than half of INFINITE, and eight times that
 * is still far from wrapping around. */
enum {
    MAX_OPERANDS = 8,
    MAX_STEPS = 16,
    OPERAND_BITS = 48
};

#define INFINITE (INT64_C(1) << 58)

/* ---- Recognising it ---- */

static bool take_operand(const VectorPlan *plan, Prefix *prefix, Value *value)
{
    VEC_PUSH(plan_arena(plan), &prefix->operands, value);
    return prefix->operands.count <= MAX_OPERANDS;
}

static bool has_shape(const VectorPlan *plan, Prefix *prefix, Value *value, const Quad *phi)
{
    if (value == phi->result)
        return true;
    if (++prefix->step_count > MAX_STEPS)
        return false;
    if (!depends_on_phi(plan, value, phi)) {
        prefix->resets |= is_uniform(plan, value);
        prefix->takes_new = true;
        return take_operand(plan, prefix, value);
    }
    Quad *def = value->def;
    MinMaxStep step;
    if (def->op == OP_ADD || def->op == OP_SUB) {
        int side = sum_side(plan, def, phi);
        prefix->adds = true;
        return take_operand(plan, prefix, arg(def, 1 - side)) &&
               has_shape(plan, prefix, resolved(plan, arg(def, side)), phi);
    }
    Value *amount = added_to_min_max(plan, value, phi, &step);
    if (amount && !take_operand(plan, prefix, amount))
        return false;
    if (amount || is_min_max_step(plan, value, phi, &step)) {
        prefix->adds |= amount != NULL;
        bool agrees = prefix->wins == REL_EQ || prefix->wins == step.relation;
        prefix->wins = step.relation;
        return agrees && take_operand(plan, prefix, step.candidate) &&
               has_shape(plan, prefix, step.kept, phi);
    }
    ValueVec alternatives = alternatives_of(plan, value);
    VEC_PUSH(plan_arena(plan), &prefix->choices, def);
    for (int i = 0; i < alternatives.count; i++)
        if (!has_shape(plan, prefix, alternatives.items[i], phi))
            return false;
    return alternatives.count > 0;
}

static bool is_stored(const VectorPlan *plan, const Value *value)
{
    for (const Use *use = value->uses; use; use = use->next)
        if (use->quad->op == OP_STORE && in_region(plan, use->quad->block) &&
            !is_invariant(plan->loop, arg(use->quad, 0)))
            return true;
    return false;
}

/* A plain minimum so far seldom changes, so it is better as a rare guard unless a table gets it. */
const Prefix *find_prefix(const VectorPlan *plan, const Quad *phi)
{
    Value *next = resolved(plan, next_value(plan->loop, phi));
    Prefix *prefix = NEW(plan_arena(plan), Prefix);
    *prefix = (Prefix){.wins = REL_EQ};
    if (phi->type != TYPE_INTEGER || !has_shape(plan, prefix, next, phi))
        return NULL;
    bool is_plain = !prefix->adds && !prefix->takes_new;
    if ((!prefix->adds && prefix->wins == REL_EQ) ||
        (is_plain && !is_stored(plan, next) && !is_stored(plan, phi->result)))
        return NULL;
    prefix->resets |= prefix->takes_new && prefix->wins == REL_EQ;
    prefix->has_bounds = prefix->wins != REL_EQ || prefix->resets;
    prefix->adds |= prefix->resets;
    prefix->is_guess = prefix->takes_new && !prefix->resets;
    if (prefix->wins == REL_EQ)
        prefix->wins = REL_LT;
    return prefix;
}

/* ---- Its vector form ---- */

/* In each lane, the function that makes the better of p + add and bound. */
typedef struct {
    Value *add, *bound;
} Clamp;

typedef struct {
    Part *part;
    const Quad *phi;
    const Prefix *prefix;
    Value *zero, *never; /* the second never wins */
} PrefixCode;

static Value *better(const PrefixCode *code, Value *x, Value *y)
{
    Widener *widener = &code->part->widener;
    return y == code->never
               ? x
               : blend(widener, mask_of_vectors(widener, code->prefix->wins, x, y), x, y);
}

static Value *added(const PrefixCode *code, Opcode op, Value *x, Value *y)
{
    if (x == code->never || (x == code->zero && op == OP_ADD))
        return x == code->never ? x : y;
    return emit_binary(code->part->widener.body, op, x, y);
}

static Clamp moved(const PrefixCode *code, Opcode op, Clamp clamp, Value *amount)
{
    Value *amounts = widen(&code->part->widener, amount);
    Value *add = added(code, op, clamp.add, amounts);
    return (Clamp){add, added(code, op, clamp.bound, amounts)};
}

static Clamp clamp_of(const PrefixCode *code, Value *value)
{
    const VectorPlan *plan = code->part->plan;
    Widener *widener = &code->part->widener;
    if (value == code->phi->result)
        return (Clamp){code->zero, code->never};
    if (!depends_on_phi(plan, value, code->phi))
        return (Clamp){code->never, widen(widener, value)};
    const Quad *def = value->def;
    MinMaxStep step;
    if (def->op == OP_ADD || def->op == OP_SUB) {
        int side = sum_side(plan, def, code->phi);
        return moved(code, def->op, clamp_of(code, resolved(plan, arg(def, side))),
                     arg(def, 1 - side));
    }
    Value *amount = added_to_min_max(plan, value, code->phi, &step);
    if (amount || is_min_max_step(plan, value, code->phi, &step)) {
        Clamp clamp = clamp_of(code, step.kept);
        clamp.bound = better(code, widen(widener, step.candidate), clamp.bound);
        return amount ? moved(code, OP_ADD, clamp, amount) : clamp;
    }
    ValueVec adds = alternatives_of(plan, value), bounds = alternatives_of(plan, value);
    for (int i = 0; i < adds.count; i++) {
        Clamp arm = clamp_of(code, adds.items[i]);
        adds.items[i] = arm.add;
        bounds.items[i] = arm.bound;
    }
    Value *usual = code->never;
    for (int i = 0; i < adds.count && !code->prefix->resets; i++)
        usual = adds.items[i] == code->never ? usual : adds.items[i];
    for (int i = 0; i < adds.count; i++)
        adds.items[i] = adds.items[i] == code->never ? usual : adds.items[i];
    Value *add = choose(code->part, def, adds);
    return (Clamp){add, choose(code->part, def, bounds)};
}

static Value *last_lane_everywhere(Part *part, Value *vector)
{
    Builder *body = part->widener.body;
    int last = part->plan->is_downward ? 0 : lane_count(vector->type) - 1;
    return broadcast(&part->widener, body, emit_lane(body, vector, last, TYPE_INTEGER));
}

static Value *applied(const PrefixCode *code, Clamp clamp, Value *vector)
{
    if (code->prefix->adds)
        vector = emit_binary(code->part->widener.body, OP_ADD, vector, clamp.add);
    return code->prefix->has_bounds ? better(code, vector, clamp.bound) : vector;
}

/* The lanes in which the start or some operand is not from -2^OPERAND_BITS to below that. */
static Mask large_lanes(Part *part, const Prefix *prefix, Value *start)
{
    Widener *widener = &part->widener;
    Value *bias = broadcast_integer(widener, INT64_C(1) << OPERAND_BITS);
    Value *bits = emit_binary(widener->body, OP_ADD, start, bias);
    for (int i = 0; i < prefix->operands.count; i++) {
        Value *operand = copied_value(prefix->operands.items[i]);
        if (is_constant(operand) && magnitude(operand->constant.integer) >> OPERAND_BITS == 0)
            continue;
        Value *biased = emit_binary(widener->body, OP_ADD, widen(widener, operand), bias);
        bits = emit_binary(widener->body, OP_OR, bits, biased);
    }
    Value *upper = emit_binary(widener->body, OP_SHIFT_RIGHT_UNSIGNED, bits,
                               plan_number(part->plan, OPERAND_BITS + 1));
    return mask_of_vectors(widener, REL_GT, upper, broadcast_integer(widener, 0));
}

/* The next start comes from the last lane's function and not from its result, so that one group
 * waits for the one before only for a sum and a minimum. */
PrefixLanes emit_prefix(Part *part, const Recurrence *recurrence, Value *start)
{
    const VectorPlan *plan = part->plan;
    Widener *widener = &part->widener;
    const Prefix *prefix = recurrence->prefix;
    int64_t never = prefix->adds ? INFINITE : INT64_MAX;
    PrefixCode code = {part, recurrence->phi, prefix, broadcast_integer(widener, 0),
                       broadcast_integer(widener, prefix->wins == REL_LT ? never : -never - 1)};
    Clamp clamp = clamp_of(&code, resolved(plan, next_value(plan->loop, recurrence->phi)));
    for (int distance = 1; distance < lane_count(widener->lanes); distance *= 2) {
        clamp.bound = applied(&code, clamp, lanes_before(part, code.never, clamp.bound, distance));
        clamp.add = emit_binary(widener->body, OP_ADD, clamp.add,
                                lanes_before(part, code.zero, clamp.add, distance));
    }
    Clamp last = {last_lane_everywhere(part, clamp.add), NULL};
    last.bound = last_lane_everywhere(part, clamp.bound);
    PrefixLanes lanes = {.values = applied(&code, clamp, start)};
    lanes.next_start = applied(&code, last, start);
    lanes.too_large =
        may_be_inexact(prefix) && !prefix->is_guess ? large_lanes(part, prefix, start) : NO_LANES;
    return lanes;
}
