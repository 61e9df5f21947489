/* The cost model of if-conversion. Work is counted in simple instructions. */
#include "opt/control/if_convert/cost.h"

#include "opt/analysis/match.h"
#include "target/costs.h"

enum {
    TOO_MUCH_WORK = 1000,
    WORK_FOR_SIZE = 2,
    WORK_IF_DOUBTFUL = 4,
    WORK_IF_LOPSIDED = 7,
    WORK_IF_ERRATIC = 16,
    MAX_TRACE_DEPTH = 5,
    MAX_PHI_EDGES = 4,
};

/* ---- Work ---- */

static int select_work(Type type)
{
    return operator_work(OP_SELECT, type);
}

/* A quotient of integers gets here only if it is by a constant, and so will become a product. */
static int own_work(const Quad *quad)
{
    bool is_quotient = quad->op == OP_DIV || quad->op == OP_MOD;
    return quad_is_slow(quad) && !is_quotient ? TOO_MUCH_WORK : quad_work(quad);
}

static int guarded_work(const IfShape *shape, const Quad *quad)
{
    switch (guard_needed(shape, quad)) {
    case GUARD_NONE:
        return own_work(quad);
    case GUARD_OLD_VALUE:
        return 1 + select_work(quad->type);
    case GUARD_SHARED:
        return quad->op == OP_STORE ? select_work(quad->type) : 1;
    case GUARD_OPERANDS:
        return 3;
    default:
        return TOO_MUCH_WORK;
    }
}

static int block_work(const IfShape *shape, const Block *block)
{
    int work = 0;
    for (const Quad *quad = block ? block->first : NULL; quad && quad->next; quad = quad->next)
        work += guarded_work(shape, quad);
    return work;
}

static int shape_work(const IfShape *shape)
{
    int work = block_work(shape, shape->sides[0].arm) + block_work(shape, shape->sides[1].arm);
    for (int i = 1; i < shape->test_count; i++)
        work += 2 + block_work(shape, shape->tests[i]);
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        if (side_value(shape, phi, 0) != side_value(shape, phi, 1))
            work += select_work(phi->type);
    return work;
}

/* ---- Where a condition comes from ---- */

static bool is_carried(const Loop *loop, const Value *value)
{
    return loop && defined_by(value, OP_PHI) && value->def->block == loop->header;
}

/* Whether `next` is the counter plus a constant, a fresh start, or a choice among those. */
static bool steps_counter(const Loop *loop, const Value *counter, Value *next, int depth)
{
    const Value *base = offset_of(copied_value(next)).base;
    if (base == counter || is_invariant(loop, base))
        return true;
    const Quad *phi = defined_by(base, OP_PHI);
    if (!phi || is_carried(loop, base) || phi->arg_count > 2 || depth == MAX_TRACE_DEPTH)
        return false;
    for (int i = 0; i < phi->arg_count; i++)
        if (!steps_counter(loop, counter, arg(phi, i), depth + 1))
            return false;
    return true;
}

static bool is_counter(const Loop *loop, const Quad *phi)
{
    for (int i = 0; i < phi->arg_count; i++)
        if (i == MAX_PHI_EDGES || !steps_counter(loop, phi->result, arg(phi, i), 0))
            return false;
    return true;
}

typedef enum {
    REGULAR,  /* follows the loop's counters */
    DOUBTFUL, /* follows some other recurrence */
    ERRATIC,  /* comes from memory, a call or a hash */
} Regularity;

/* load-elim passes an element on to the next iteration through a phi. */
static Regularity regularity_of_recurrence(const Loop *loop, const Quad *phi)
{
    for (int i = 0; i < MIN(phi->arg_count, MAX_PHI_EDGES); i++)
        if (defined_by(operand(phi, i), OP_LOAD) && !is_invariant(loop, operand(phi, i)))
            return ERRATIC;
    return phi->type != TYPE_BOOLEAN && is_counter(loop, phi) ? REGULAR : DOUBTFUL;
}

static Regularity regularity_of_value(const Loop *loop, const Value *value, int depth)
{
    const Quad *def = value->def;
    if (!def || (loop && is_invariant(loop, value)))
        return REGULAR;
    if (is_carried(loop, value))
        return regularity_of_recurrence(loop, def);
    if (def->op == OP_LOAD || def->op == OP_CALL)
        return def->op == OP_LOAD && !arg(def, 0)->def ? DOUBTFUL : ERRATIC;
    if (depth == MAX_TRACE_DEPTH)
        return DOUBTFUL;
    Regularity worst = REGULAR;
    for (int i = 0; i < MIN(input_count(def), MAX_EXPRESSION_OPERANDS); i++) {
        Regularity part = regularity_of_value(loop, arg(def, i), depth + 1);
        worst = MAX(worst, part);
    }
    bool scrambles = def->op == OP_MOD || def->op == OP_AND;
    if (worst == REGULAR)
        return def->op == OP_PHI ? DOUBTFUL : REGULAR;
    return scrambles ? ERRATIC : worst;
}

static bool depends_on(const Value *value, const Value *source, int depth)
{
    const Quad *def = value->def;
    if (value == source || !def || def->op == OP_PHI || depth == MAX_TRACE_DEPTH)
        return value == source;
    for (int i = 0; i < MIN(input_count(def), MAX_EXPRESSION_OPERANDS); i++)
        if (depends_on(arg(def, i), source, depth + 1))
            return true;
    return false;
}

/* Two arbitrary numbers are seldom equal, and a flag is mostly one way. Two letters or remainders
 * often are equal. */
static bool has_few_values(const Value *value)
{
    return value->type == TYPE_CHAR || defined_by(value, OP_AND) ||
           (defined_by(value, OP_MOD) && is_constant(operand(value->def, 1)));
}

static Regularity regularity_of_test(const Loop *loop, const Quad *test)
{
    Value *x = operand(test, 0), *y = operand(test, 1);
    Regularity left = regularity_of_value(loop, x, 0), right = regularity_of_value(loop, y, 0);
    if (left == REGULAR && right == REGULAR)
        return loop ? REGULAR : DOUBTFUL;
    if ((test->relation == REL_EQ || test->relation == REL_NE) && !has_few_values(x))
        return DOUBTFUL;
    /* Two recurrences that race each other are erratic; one against a limit seldom is. */
    return left + right >= ERRATIC ? ERRATIC : DOUBTFUL;
}

/* ---- Records ----
 * `if a[i] > best then best := a[i]` depends on data, yet is true ever more seldom. */

static bool a_test_depends_on(const IfShape *shape, const Value *source)
{
    for (int i = 0; i < 2 * shape->test_count; i++)
        if (depends_on(arg(shape->tests[i / 2]->last, i % 2), source, 0))
            return true;
    return false;
}

/* Whether `value` reaches `phi` unchanged, directly or through one more phi. */
static bool flows_into(const Value *value, const Quad *phi, int depth)
{
    for (int i = 0; i < MIN(phi->arg_count, MAX_PHI_EDGES); i++) {
        const Quad *inner = depth == 0 ? defined_by(operand(phi, i), OP_PHI) : NULL;
        if (operand(phi, i) == value || (inner && flows_into(value, inner, depth + 1)))
            return true;
    }
    return phi->result == value;
}

/* With nothing but a comparison and a select of integers, an iteration waits only two cycles for
 * the one before. That is no slower than the branch in a long loop, and much faster in a short one.
 */
static bool is_bare_extreme(const IfShape *shape, const Value *kept)
{
    const Quad *test = shape_head(shape)->last;
    return test->type == TYPE_INTEGER && (operand(test, 0) == kept || operand(test, 1) == kept) &&
           shape_work(shape) == 1;
}

static bool keeps_record_in_variable(const IfShape *shape, const Loop *loop)
{
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next) {
        for (int side = 0; side < 2; side++) {
            Value *kept = copied_value(side_value(shape, phi, side));
            if (kept->type != TYPE_BOOLEAN && is_carried(loop, kept) &&
                flows_into(phi->result, kept->def, 0) &&
                !depends_on(side_value(shape, phi, 1 - side), kept, 0) &&
                a_test_depends_on(shape, kept))
                return !is_bare_extreme(shape, kept);
        }
    }
    return false;
}

/* A store of `value` in an arm, or NULL. */
static const Quad *store_of(const IfShape *shape, const Value *value)
{
    for (int side = 0; side < 2; side++) {
        const Block *arm = shape->sides[side].arm;
        for (const Quad *quad = arm ? arm->first : NULL; quad; quad = quad->next)
            if (quad->op == OP_STORE && operand(quad, 1) == value)
                return quad;
    }
    return NULL;
}

static bool keeps_record(const IfShape *shape, const Loop *loop)
{
    const Quad *test = shape->tests[shape->test_count - 1]->last;
    if (store_of(shape, operand(test, 0)) && store_of(shape, operand(test, 1)))
        return false; /* an exchange */
    for (int side = 0; side < 2; side++) {
        const Value *old = operand(test, side), *fresh = operand(test, 1 - side);
        const Quad *store = is_constant(fresh) ? NULL : store_of(shape, fresh);
        if (store && defined_by(old, OP_LOAD) && operand(old->def, 0) == operand(store, 0))
            return true;
    }
    return keeps_record_in_variable(shape, loop);
}

/* As in `if k = n then k := 0`. That is seldom true, and a select would make each iteration wait.
 */
static bool resets_at_limit(const IfShape *shape, const Loop *loop)
{
    const Quad *test = shape_head(shape)->last;
    if (!loop || (test->relation != REL_EQ && test->relation != REL_NE) ||
        has_few_values(operand(test, 0)) || !is_invariant(loop, operand(test, 1)))
        return false;
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        for (int side = 0; side < 2; side++)
            if (copied_value(side_value(shape, phi, side)) == operand(test, 0) &&
                is_invariant(loop, side_value(shape, phi, 1 - side)))
                return true;
    return false;
}

/* Two letters are equal now and then, so the processor is right more often than not. */
static int work_allowed_if_erratic(const IfShape *shape)
{
    const Quad *test = shape_head(shape)->last;
    return test->type == TYPE_CHAR && shape->test_count == 1 &&
                   (test->relation == REL_EQ || test->relation == REL_NE)
               ? WORK_IF_LOPSIDED
               : WORK_IF_ERRATIC;
}

const char *reason_to_keep_branch(const IfShape *shape, const Loop *loop, Level level)
{
    int work = shape_work(shape);
    if (work >= TOO_MUCH_WORK)
        return "an arm holds something that must not run without its condition, or is slow";
    if (level == LEVEL_S)
        return work <= WORK_FOR_SIZE ? NULL : "selects would be longer";
    Regularity regularity = ERRATIC;
    for (int i = 0; i < shape->test_count; i++) {
        Regularity own = regularity_of_test(loop, shape->tests[i]->last);
        regularity = MIN(regularity, own);
    }
    if (regularity == REGULAR)
        return "it follows the loop's counters, so the processor will predict it";
    if (keeps_record(shape, loop))
        return "a new maximum or minimum is rare, so the processor will predict it";
    if (resets_at_limit(shape, loop))
        return "a value seldom is at its limit, so the processor will predict it";
    bool may_grow = regularity == ERRATIC && level >= LEVEL_2;
    if (work > (may_grow ? work_allowed_if_erratic(shape) : WORK_IF_DOUBTFUL))
        return "running both arms would cost more than the mispredictions";
    return NULL;
}
