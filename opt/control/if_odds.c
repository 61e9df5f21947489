/* Guessing how predictable an `if` is. Nothing here decides whether a change is legal. */
#include "opt/control/if_odds.h"

#include "opt/analysis/match.h"

enum {
    MAX_TRACE_DEPTH = 5, /* of the search for where a condition comes from */
    MAX_PHI_EDGES = 4,
    MAX_LOOK_AHEAD = 24,    /* quadruples */
    MAX_DISPATCH_DEPTH = 8, /* of the search for what a selected value decides */
    MAX_DISPATCH_USES = 200,
    CACHE_LINE = 64 /* bytes */
};

/* The value comes from the iteration before. */
static bool is_carried(const Loop *loop, const Value *value)
{
    return loop && defined_by(value, OP_PHI) && value->def->block == loop->header;
}

/* Whether `next` is the counter plus an invariant, a fresh start, or a choice among those. */
static bool steps_counter(const Loop *loop, const Value *counter, Value *next, int depth)
{
    const Value *base = offset_of(copied_value(next)).base;
    if (base == counter || is_invariant(loop, base))
        return true;
    if (depth == MAX_TRACE_DEPTH)
        return false;
    if ((defined_by(base, OP_ADD) || defined_by(base, OP_SUB)) && base->type == TYPE_INTEGER)
        return is_invariant(loop, operand(base->def, 1)) &&
               steps_counter(loop, counter, arg(base->def, 0), depth + 1);
    const Quad *phi = defined_by(base, OP_PHI);
    if (!phi || is_carried(loop, base) || phi->arg_count > 2)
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

/* An element that the loop's test has read for the next iteration, as in `while s[i] <> '\0'`. */
static bool is_loaded_ahead(const Loop *loop, const Quad *phi)
{
    for (int i = 0; i < MIN(phi->arg_count, MAX_PHI_EDGES); i++) {
        const Quad *load = defined_by(operand(phi, i), OP_LOAD);
        if (load && loop_contains(loop, load->block) && defined_by(operand(load, 0), OP_ARRAY))
            return true;
    }
    return false;
}

static Regularity regularity_of_value(const Loop *loop, const Value *value, int depth)
{
    const Quad *def = value->def;
    if (!def || (loop && is_invariant(loop, value)))
        return REGULAR;
    if (is_carried(loop, value) && is_loaded_ahead(loop, def))
        return ERRATIC;
    if (is_carried(loop, value))
        return def->type != TYPE_BOOLEAN && is_counter(loop, def) ? REGULAR : DOUBTFUL;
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
    if (value == source || !def || def->op == OP_PHI || depth > MAX_TRACE_DEPTH)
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

Regularity regularity_of_test(const Loop *loop, const Quad *test)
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
 * the last. That is no slower than the branch in a long loop, and much faster in a short one. The
 * new value may take one addition, which does not wait. */
static bool is_bare_extreme(const Quad *test, const Value *kept, Value *fresh, int work)
{
    return test->type == TYPE_INTEGER && (operand(test, 0) == kept || operand(test, 1) == kept) &&
           work <= (offset_of(fresh).amount && fresh->def->block != test->block ? 2 : 1);
}

bool tests_equality(const IfShape *shape)
{
    const Quad *test = shape_head(shape)->last;
    return shape->test_count == 1 && (test->relation == REL_EQ || test->relation == REL_NE);
}

/* In `if start[i] >= last then last := finish[i]`, the new value is not the one that won. */
static bool is_other_than_compared(const IfShape *shape, const Value *kept, Value *fresh)
{
    const Quad *test = shape_head(shape)->last;
    const Value *rival = operand(test, operand(test, 0) == kept);
    return shape->test_count == 1 && (operand(test, 0) == kept || operand(test, 1) == kept) &&
           defined_by(rival, OP_LOAD) && defined_by(copied_value(fresh), OP_LOAD) &&
           operand(copied_value(fresh)->def, 0) != operand(rival->def, 0);
}

/* Along the row of a table, as for common subsequences, new maxima keep coming. */
static bool fills_table(const IfShape *shape, const Loop *loop)
{
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        for (const Use *use = phi->result->uses; use; use = use->next)
            if (use->quad->op == OP_STORE && !is_invariant(loop, arg(use->quad, 0)))
                return true;
    return false;
}

const Side *new_extreme_in_variable(const IfShape *shape, const Loop *loop, int work)
{
    if (tests_equality(shape))
        return NULL;
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next) {
        for (int side = 0; side < 2; side++) {
            Value *kept = copied_value(side_value(shape, phi, side));
            Value *fresh = side_value(shape, phi, 1 - side);
            if (kept->type != TYPE_BOOLEAN && is_carried(loop, kept) &&
                flows_into(phi->result, kept->def, 0) && !depends_on(fresh, kept, 0) &&
                a_test_depends_on(shape, kept) && !is_other_than_compared(shape, kept, fresh))
                return is_bare_extreme(shape_head(shape)->last, kept, fresh, work) ||
                               fills_table(shape, loop)
                           ? NULL
                           : &shape->sides[1 - side];
        }
    }
    return NULL;
}

const Side *reset_at_limit(const IfShape *shape, const Loop *loop)
{
    const Quad *test = shape_head(shape)->last;
    if (!loop || (test->relation != REL_EQ && test->relation != REL_NE) ||
        test->type == TYPE_BOOLEAN || has_few_values(operand(test, 0)) ||
        !is_invariant(loop, operand(test, 1)))
        return NULL;
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        for (int side = 0; side < 2; side++)
            if (copied_value(side_value(shape, phi, side)) == operand(test, 0) &&
                is_invariant(loop, side_value(shape, phi, 1 - side)))
                return &shape->sides[1 - side];
    return NULL;
}

const Side *sum_over_limit(const IfShape *shape, const Loop *loop, int work)
{
    const Quad *test = shape_head(shape)->last;
    if (!loop || shape->test_count > 1 || tests_equality(shape))
        return NULL;
    const Value *limit = operand(test, 1);
    const Quad *sum = defined_by(operand(test, 0), OP_ADD);
    if (!sum || !is_invariant(loop, limit))
        return NULL;
    const Value *total = operand(sum, !is_carried(loop, operand(sum, 0)));
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next) {
        for (int side = 0; is_carried(loop, total) && side < 2; side++) {
            const Value *other = copied_value(side_value(shape, phi, 1 - side));
            /* A sum may give up a modulus at any time, and one select is cheap for max(sum, 0). */
            if (copied_value(side_value(shape, phi, side)) == sum->result &&
                flows_into(phi->result, total->def, 0) &&
                (other == total ||
                 (!depends_on(other, total, 0) && (work > 1 || !is_integer(limit, 0)))))
                return &shape->sides[1 - side];
        }
    }
    return NULL;
}

bool moves_own_index(const IfShape *shape)
{
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next) {
        if (phi->type != TYPE_INTEGER || side_value(shape, phi, 0) == side_value(shape, phi, 1))
            continue;
        for (int i = 0; i < 4; i++) {
            const Value *index = offset_of(copied_value(side_value(shape, phi, i / 2))).base;
            const Value *tested = operand(shape_head(shape)->last, i % 2);
            if (defined_by(tested, OP_MUL) || defined_by(tested, OP_ADD))
                tested = operand(tested->def, 0);
            const Quad *load = defined_by(tested, OP_LOAD);
            if (load && defined_by(index, OP_PHI) && depends_on(arg(load, 0), index, 0))
                return true;
        }
    }
    return false;
}

/* ---- What waits for the selects ---- */

/* Whether the `if` decides by what constant the index moves on. */
static bool is_stepped_by(const IfShape *shape, Value *index)
{
    const Quad *source = defined_by(offset_of(index).base, OP_PHI);
    for (const Quad *phi = shape_join(shape)->first; source && phi->op == OP_PHI; phi = phi->next) {
        if (phi->type != TYPE_INTEGER)
            continue;
        Offset left = offset_of(copied_value(side_value(shape, phi, 0)));
        Offset right = offset_of(copied_value(side_value(shape, phi, 1)));
        if (left.base == right.base && left.amount != right.amount &&
            flows_into(phi->result, source, 0))
            return true;
    }
    return false;
}

/* A row is a long element of an array, or what an element points to. Returns its number. */
static Value *row_of(const Quad *element)
{
    const Quad *load = defined_by(operand(element, 0), OP_LOAD);
    const Quad *row = defined_by(load ? operand(load, 0) : operand(element, 0), OP_ARRAY);
    return row && (load || row->size >= CACHE_LINE) ? operand(row, 1) : NULL;
}

static bool comes_from_walk(const IfShape *shape, const Loop *loop, const Value *value, int depth,
                            bool only_over_rows)
{
    const Quad *def = value->def;
    if (!def || depth > MAX_TRACE_DEPTH)
        return false;
    if (def->op == OP_ARRAY) {
        Value *row = row_of(def);
        if ((row && is_stepped_by(shape, row)) ||
            ((!only_over_rows || (row && !is_invariant(loop, row))) &&
             is_stepped_by(shape, operand(def, 1))))
            return true;
    }
    for (int i = 0; i < MIN(input_count(def), MAX_EXPRESSION_OPERANDS); i++)
        if (comes_from_walk(shape, loop, arg(def, i), depth + 1, only_over_rows))
            return true;
    return false;
}

static bool soon_stores(const Block *block)
{
    const Quad *quad = block ? block->first : NULL;
    for (int i = 0; quad && i < MAX_LOOK_AHEAD; i++, quad = quad->next)
        if (quad->op == OP_STORE)
            return true;
    return false;
}

bool steers_own_walk(const IfShape *shape, const Loop *loop)
{
    bool merges = soon_stores(shape->sides[0].arm) || soon_stores(shape->sides[1].arm) ||
                  soon_stores(shape_join(shape));
    for (int i = 0; loop && i < 2 * shape->test_count; i++)
        if (comes_from_walk(shape, loop, arg(shape->tests[i / 2]->last, i % 2), 0, merges))
            return true;
    return false;
}

/* A dispatch is a switch, or several tests of one value against constants. */
static bool reaches_dispatch(const Value *value, int depth, int *budget)
{
    int cases = 0;
    for (const Use *use = value->uses; use && --*budget > 0; use = use->next) {
        const Quad *user = use->quad;
        cases += user->op == OP_BRANCH && is_constant(operand(user, 1)) &&
                 (user->relation == REL_EQ || user->relation == REL_NE);
        if (user->op == OP_SWITCH || cases > 1)
            return true;
        if (user->result && user->op != OP_CALL && user->op != OP_SELECT &&
            depth < MAX_DISPATCH_DEPTH && reaches_dispatch(user->result, depth + 1, budget))
            return true;
    }
    return false;
}

bool steers_dispatch(const IfShape *shape)
{
    int budget = MAX_DISPATCH_USES;
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next) {
        Value *left = copied_value(side_value(shape, phi, 0));
        Value *right = copied_value(side_value(shape, phi, 1));
        /* Many `if`s may add to one count, which is then dispatched on only once. */
        bool counts =
            left == right || offset_of(left).base == right || offset_of(right).base == left;
        if (phi->type == TYPE_INTEGER && !counts && reaches_dispatch(phi->result, 0, &budget))
            return true;
    }
    return false;
}
