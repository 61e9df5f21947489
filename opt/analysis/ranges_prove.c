/* Proving one integer no greater than another, where constant ranges are not enough.
 *
 * A goal is a claim `c1*v1 + c2*v2 + ... + c >= 0` about the true, unwrapped sum. The prover takes
 * the variable that is set last and puts in its place something that can only make the sum
 * smaller: its definition, or a bound from a fact. It succeeds when ranges settle the rest.
 *
 *     while i < n do a[i]       goal n - i - 1 >= 0;  the fact i <= n - 1 leaves 0 >= 0
 *
 * A phi is replaced by each of its operands in turn. Meeting the same goal again on the way round
 * a loop is a proof by induction. Each question has a budget of steps. */
#include "ir/arithmetic.h"
#include "opt/analysis/linear.h"
#include "opt/analysis/ranges.h"

enum {
    MAX_DEPTH = 14,
    MAX_PROOF_STEPS = 160,
    FACTS_TRIED = 10
};

/* This keeps every sum far inside 128 bits. */
#define MAX_FACTOR (INT64_C(1) << 24)

/* Nothing in the form may wrap around, so a goal that outgrows it is lost. */
typedef struct {
    Linear sum;
    bool is_lost;
} Goal;

/* The way to the current goal: each step used a fact, or assumed a goal at a block's phis. */
typedef struct Trail {
    const struct Trail *back;
    int depth;
    const Fact *fact;
    const Block *block;
    const Goal *assumed;
} Trail;

typedef struct {
    const Ranges *ranges;
    int steps_left;
    Point start; /* where the question is asked */
} Prover;

static bool prove(Prover *prover, const Goal *goal, Point point, const Trail *trail);

/* ---- Goals ---- */

static void add_constant(Goal *goal, Int128 amount)
{
    goal->is_lost |= __builtin_add_overflow(goal->sum.constant, amount, &goal->sum.constant);
}

static void add_term(Goal *goal, Int128 factor, Value *value)
{
    value = copied_value(value);
    Int128 total = factor + linear_factor(&goal->sum, value);
    if (total > MAX_FACTOR || total < -MAX_FACTOR)
        goal->is_lost = true;
    else if (is_constant(value))
        add_constant(goal, factor * value->constant.integer);
    else
        goal->is_lost |= !linear_add_term(&goal->sum, (LinearTerm){(int64_t)factor, value, NULL});
}

static Goal without(const Goal *goal, LinearTerm term)
{
    Goal rest = *goal;
    add_term(&rest, -term.factor, term.value);
    return rest;
}

/* With `value + offset` in place of the term's variable. */
static Goal replaced(const Goal *goal, LinearTerm term, Value *value, Int128 offset)
{
    Goal next = without(goal, term);
    add_term(&next, term.factor, value);
    add_constant(&next, term.factor * offset);
    return next;
}

static Goal scaled(const Goal *goal, int64_t scale)
{
    Goal next = {.is_lost = goal->is_lost};
    add_constant(&next, (Int128)goal->sum.constant * scale);
    for (int i = 0; i < goal->sum.term_count; i++)
        add_term(&next, (Int128)goal->sum.terms[i].factor * scale, goal->sum.terms[i].value);
    return next;
}

static bool implies(const Goal *known, const Goal *goal)
{
    int64_t distance;
    return linear_distance(&known->sum, &goal->sum, &distance) &&
           known->sum.constant <= goal->sum.constant;
}

/* The least that the term can add to the sum. */
static Int128 least_of(const Prover *prover, LinearTerm term, Point point)
{
    Range range = range_at_point(prover->ranges, term.value, point);
    return (Int128)term.factor * (term.factor > 0 ? range.least : range.most);
}

static bool holds_by_ranges(const Prover *prover, const Goal *goal, Point point)
{
    Int128 least = goal->sum.constant;
    for (int i = 0; i < goal->sum.term_count; i++)
        least += least_of(prover, goal->sum.terms[i], point);
    return least >= 0;
}

/* Orders the variables that are available at one point. Induction relies on the order of blocks,
 * and on phis coming first. The rest go by id, which is usually right; a wrong guess loses only a
 * proof. */
static Int128 age_rank(const Prover *prover, const Value *value)
{
    const Facts *facts = prover->ranges->facts;
    const Quad *def = value->def;
    if (!def)
        return value->id;
    bool is_known = def->block && def->block->id < facts->known_blocks;
    Int128 depth = is_known ? facts->dominators->nodes[def->block->id].depth + 1 : INT32_MAX;
    return (2 * depth + (def->op != OP_PHI)) << 32 | value->id;
}

static LinearTerm youngest_term(const Prover *prover, const Goal *goal)
{
    LinearTerm youngest = goal->sum.terms[0];
    for (int i = 1; i < goal->sum.term_count; i++)
        if (age_rank(prover, goal->sum.terms[i].value) > age_rank(prover, youngest.value))
            youngest = goal->sum.terms[i];
    return youngest;
}

/* ---- Definitions ---- */

/* One attempt to get rid of a term. */
typedef struct {
    Prover *prover;
    const Goal *goal;
    LinearTerm term;
    Point point;
    const Trail *trail;
} Attempt;

static bool go_on(const Attempt *attempt, Goal next)
{
    return prove(attempt->prover, &next, attempt->point, attempt->trail);
}

static Range range_here(const Attempt *attempt, Value *value)
{
    return range_at_point(attempt->prover->ranges, value, attempt->point);
}

/* `z := x + y` is exact if x + y cannot wrap, and also if z - y cannot, since that is x again. */
static bool is_exact(const Attempt *attempt, const Quad *def)
{
    Range x = range_here(attempt, arg(def, 0)), z = range_here(attempt, def->result);
    Range y = range_here(attempt, arg(def, def->arg_count - 1));
    if (range_never_wraps(def->op, x, y, FULL_RANGE))
        return true;
    return (def->op == OP_ADD || def->op == OP_SUB) &&
           range_never_wraps(def->op == OP_ADD ? OP_SUB : OP_ADD, z, y, FULL_RANGE);
}

static bool by_arithmetic(const Attempt *attempt, const Quad *def)
{
    Goal next = without(attempt->goal, attempt->term);
    Int128 factor = attempt->term.factor;
    if (def->op == OP_MUL) {
        int side = is_constant(arg(def, 1));
        if (!is_constant(arg(def, side)))
            return false;
        add_term(&next, factor * arg(def, side)->constant.integer, arg(def, 1 - side));
    } else {
        add_term(&next, def->op == OP_NEG ? -factor : factor, arg(def, 0));
        if (def->op != OP_NEG)
            add_term(&next, def->op == OP_SUB ? -factor : factor, arg(def, 1));
    }
    return is_exact(attempt, def) && go_on(attempt, next);
}

/* For x >= 0 and q = x div d: d*q <= x <= d*q + d - 1, with the least d above and the greatest
 * below. The goal is multiplied by d to take that in; as its sum is whole, d - 1 is to spare. */
static bool by_quotient(const Attempt *attempt, const Quad *def)
{
    Range divisor = range_here(attempt, arg(def, 1));
    int64_t factor = attempt->term.factor, d = factor > 0 ? divisor.most : divisor.least;
    if (range_here(attempt, arg(def, 0)).least < 0 || divisor.least < 1)
        return false;
    Goal rest = without(attempt->goal, attempt->term), next = scaled(&rest, d);
    add_term(&next, factor, arg(def, 0));
    add_constant(&next, ((Int128)d - 1) * (1 - MAX(factor, 0)));
    return go_on(attempt, next);
}

static bool by_remainder(const Attempt *attempt, const Quad *def)
{
    if (attempt->term.factor > 0)
        return false;
    const Goal *goal = attempt->goal;
    return (range_here(attempt, arg(def, 1)).least >= 0 &&
            go_on(attempt, replaced(goal, attempt->term, arg(def, 1), -1))) ||
           (range_here(attempt, arg(def, 0)).least >= 0 &&
            go_on(attempt, replaced(goal, attempt->term, arg(def, 0), 0)));
}

/* The block's phis change together. The goal's other variables are older, and so stay the same. */
static Goal before_edge(const Goal *goal, const Edge *edge)
{
    Goal next = {.sum.constant = goal->sum.constant};
    for (int i = 0; i < goal->sum.term_count; i++)
        add_term(&next, goal->sum.terms[i].factor, value_along(edge, goal->sum.terms[i].value));
    return next;
}

static bool by_induction(const Attempt *attempt, const Block *block)
{
    Trail trail = {attempt->trail, attempt->trail->depth, .block = block, .assumed = attempt->goal};
    for (const Trail *step = attempt->trail; step; step = step->back)
        if (step->block == block)
            return implies(step->assumed, attempt->goal);
    Prover *prover = attempt->prover;
    if (block->id >= prover->ranges->facts->known_blocks)
        return false;
    for (int i = 0; i < block->preds.count; i++) {
        const Edge *edge = block->preds.items[i];
        Goal next = before_edge(attempt->goal, edge);
        if (!prove(prover, &next, point_on_edge(prover->ranges->facts, edge), &trail))
            return false;
    }
    return true;
}

static bool by_definition(const Attempt *attempt)
{
    const Quad *def = attempt->term.value->def;
    if (!def || !def->block)
        return false;
    switch (def->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
    case OP_MUL:
        return by_arithmetic(attempt, def);
    case OP_DIV:
        return by_quotient(attempt, def);
    case OP_MOD:
        return by_remainder(attempt, def);
    case OP_SELECT:
        return go_on(attempt, replaced(attempt->goal, attempt->term, arg(def, 0), 0)) &&
               go_on(attempt, replaced(attempt->goal, attempt->term, arg(def, 1), 0));
    case OP_PHI:
        return by_induction(attempt, def->block);
    default:
        return false;
    }
}

/* ---- Facts ---- */

static bool was_used(const Trail *trail, const Fact *fact)
{
    for (; trail && !trail->block; trail = trail->back)
        if (trail->fact && trail->fact->other == fact->value && trail->fact->value == fact->other)
            return true;
    return false;
}

/* If `value + offset` may have wrapped, a fact still bounds `value` on one side: wrapping makes a
 * sum with a positive offset too small, so a lower bound on it survives, and the reverse. */
static bool bounds_value(const Attempt *attempt, const Fact *fact)
{
    bool wants_lower = attempt->term.factor > 0;
    Relation relation = wants_lower ? fact->relation : relation_swapped(fact->relation);
    if (relation != REL_EQ && relation != REL_GE && relation != REL_GT)
        return false;
    return (fact->offset > 0) == wants_lower ||
           range_never_wraps(OP_ADD, range_here(attempt, fact->value),
                             (Range){fact->offset, fact->offset}, FULL_RANGE);
}

static bool by_facts(const Attempt *attempt)
{
    const Fact *fact =
        latest_fact(attempt->prover->ranges->facts, attempt->term.value, attempt->point);
    for (int tried = 0; fact && tried < FACTS_TRIED; tried++, fact = fact->earlier) {
        if (is_constant(fact->other) || !bounds_value(attempt, fact) ||
            was_used(attempt->trail, fact))
            continue;
        int strictness = (fact->relation == REL_GT) - (fact->relation == REL_LT);
        Goal next =
            replaced(attempt->goal, attempt->term, fact->other, strictness - (Int128)fact->offset);
        Trail trail = {attempt->trail, attempt->trail->depth, .fact = fact};
        if (prove(attempt->prover, &next, attempt->point, &trail))
            return true;
    }
    return false;
}

/* The phis of one block are equally young: in `(low + high) div 2`, either may have the fact. */
static bool by_facts_on_sibling_phis(Attempt attempt)
{
    const Quad *phi = defined_by(attempt.term.value, OP_PHI);
    for (int i = 0; phi && i < attempt.goal->sum.term_count; i++) {
        attempt.term = attempt.goal->sum.terms[i];
        const Quad *sibling = defined_by(attempt.term.value, OP_PHI);
        if (sibling && sibling != phi && sibling->block == phi->block && by_facts(&attempt))
            return true;
    }
    return false;
}

/* An infinite bound would help nothing. */
static bool by_range(const Attempt *attempt)
{
    Range range = range_here(attempt, attempt->term.value);
    int64_t bound = attempt->term.factor > 0 ? range.least : range.most;
    if (bound <= -MAX_LENGTH / 2 || bound >= MAX_LENGTH / 2)
        return false;
    Goal next = without(attempt->goal, attempt->term);
    add_constant(&next, least_of(attempt->prover, attempt->term, attempt->point));
    return go_on(attempt, next);
}

static bool prove(Prover *prover, const Goal *goal, Point point, const Trail *trail)
{
    if (goal->is_lost)
        return false;
    if (holds_by_ranges(prover, goal, point))
        return true;
    if (goal->sum.term_count == 0 || trail->depth >= MAX_DEPTH || prover->steps_left-- <= 0)
        return false;
    Trail deeper = {.back = trail, .depth = trail->depth + 1};
    Attempt attempt = {prover, goal, youngest_term(prover, goal), point, &deeper};
    return by_facts(&attempt) || by_facts_on_sibling_phis(attempt) || by_definition(&attempt) ||
           by_range(&attempt);
}

/* Each call gets the prover's whole budget. */
static bool prove_at_least(Prover prover, Value *x, Value *y, int gap)
{
    Goal goal = {.sum.constant = -gap};
    add_term(&goal, 1, x);
    add_term(&goal, -1, y);
    return prove(&prover, &goal, prover.start, &(Trail){0});
}

bool ranges_prove(const Ranges *ranges, Value *x, Relation relation, Value *y, const Quad *at)
{
    Prover prover = {ranges, MAX_PROOF_STEPS, point_before(ranges->facts, at)};
    switch (relation) {
    case REL_EQ:
        return prove_at_least(prover, x, y, 0) && prove_at_least(prover, y, x, 0);
    case REL_NE:
        return facts_say_unequal(ranges->facts, copied_value(x), copied_value(y), prover.start) ||
               prove_at_least(prover, x, y, 1) || prove_at_least(prover, y, x, 1);
    case REL_GE:
    case REL_GT:
        return prove_at_least(prover, x, y, relation == REL_GT);
    default:
        return prove_at_least(prover, y, x, relation == REL_LT);
    }
}
