/* The cost model of if-conversion. Work is counted in simple instructions. */
#include "opt/scalar/if_convert/cost.h"

#include "opt/scalar/match.h"

enum {
    TOO_MUCH_WORK = 1000,
    WORK_FOR_SIZE = 2,
    WORK_IF_DOUBTFUL = 4,
    WORK_IF_ERRATIC = 16,
    MAX_TRACE_DEPTH = 5,
    MAX_COUNTER_EDGES = 4,
};

/* ---- Work ---- */

static int select_work(Type type)
{
    return type == TYPE_REAL ? 3 : 1;
}

static int own_work(const Quad *quad)
{
    switch (quad->op) {
    case OP_COPY:
    case OP_ARRAY:
    case OP_FIELD:
        return 0;
    case OP_SELECT:
        return select_work(quad->type);
    case OP_MUL:
    case OP_TO_REAL:
    case OP_TRUNC:
        return 2;
    case OP_DIV:
    case OP_MOD: /* by a constant */
        return 5;
    case OP_DIVIDE:
    case OP_SQRT:
    case OP_ROUND:
    case OP_SIN:
    case OP_COS:
    case OP_TAN:
    case OP_ARCTAN:
    case OP_EXP:
    case OP_LN:
        return TOO_MUCH_WORK;
    default:
        return 1;
    }
}

static int guarded_work(const IfShape *shape, const Quad *quad)
{
    switch (guard_needed(shape, quad)) {
    case GUARD_NONE:
        return own_work(quad);
    case GUARD_OLD_VALUE:
        return 1 + select_work(quad->type);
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
    int work = block_work(shape, shape->arms[0]) + block_work(shape, shape->arms[1]);
    if (shape->second)
        work += 2 + block_work(shape, shape->second);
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
    const Value *base = offset_of(source_of(next)).base;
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
        if (i == MAX_COUNTER_EDGES || !steps_counter(loop, phi->result, arg(phi, i), 0))
            return false;
    return true;
}

/* Whether the value changes in a way that no simple pattern describes: it comes from memory, from
 * a call, or from a recurrence other than a counter. */
static bool is_data(const Loop *loop, const Value *value, int depth)
{
    const Quad *def = value->def;
    if (!def || (loop && is_invariant(loop, value)))
        return false;
    if (is_carried(loop, value))
        return !is_counter(loop, def);
    if (def->op == OP_LOAD)
        return arg(def, 0)->def != NULL; /* not a plain variable */
    if (!quad_is_expression(def) || depth == MAX_TRACE_DEPTH)
        return true;
    for (int i = 0; i < def->arg_count; i++)
        if (is_data(loop, arg(def, i), depth + 1))
            return true;
    return false;
}

static bool depends_on(const Value *value, const Value *source, int depth)
{
    const Quad *def = value->def;
    if (value == source || !def || def->op == OP_PHI || depth == MAX_TRACE_DEPTH)
        return value == source;
    for (int i = 0; i < MIN(def->arg_count, MAX_EXPRESSION_OPERANDS); i++)
        if (depends_on(arg(def, i), source, depth + 1))
            return true;
    return false;
}

static bool test_depends_on(const Quad *test, const Value *source)
{
    return depends_on(arg(test, 0), source, 0) || depends_on(arg(test, 1), source, 0);
}

/* Two arbitrary numbers are seldom equal; two booleans, letters or remainders often are. */
static bool has_few_values(const Value *value)
{
    return type_size(value->type) == 1 || defined_by(value, OP_AND) ||
           (defined_by(value, OP_MOD) && is_constant(operand(value->def, 1)));
}

typedef enum {
    TEST_REGULAR,
    TEST_DOUBTFUL,
    TEST_ERRATIC
} Regularity;

static Regularity regularity_of(const Loop *loop, const Quad *test)
{
    Value *x = operand(test, 0), *y = operand(test, 1);
    bool x_is_data = is_data(loop, x, 0), y_is_data = is_data(loop, y, 0);
    if (!x_is_data && !y_is_data)
        return loop ? TEST_REGULAR : TEST_DOUBTFUL;
    if (test->relation == REL_EQ || test->relation == REL_NE)
        return has_few_values(x) && x->type != TYPE_BOOLEAN ? TEST_ERRATIC : TEST_DOUBTFUL;
    return TEST_ERRATIC;
}

/* ---- Records ----
 * `if a[i] > best then best := a[i]` depends on data, yet is true ever more seldom. */

static bool keeps_record_in_variable(const IfShape *shape, const Loop *loop)
{
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next) {
        for (int side = 0; side < 2; side++) {
            Value *kept = source_of(side_value(shape, phi, side));
            Value *fresh = side_value(shape, phi, 1 - side);
            if (is_carried(loop, kept) && !depends_on(fresh, kept, 0) &&
                (test_depends_on(shape->head->last, kept) ||
                 test_depends_on(shape_last_test(shape), kept)))
                return true;
        }
    }
    return false;
}

static bool is_load_from(const Value *value, const Value *address)
{
    return defined_by(value, OP_LOAD) && operand(value->def, 0) == address;
}

/* An exchange also stores the new value over the old, but it stores the old one elsewhere. */
static bool keeps_record_in_memory(const IfShape *shape)
{
    const Quad *test = shape_last_test(shape);
    const Block *arm = shape->arms[0] ? shape->arms[0] : shape->arms[1];
    for (int side = 0; arm && side < 2; side++) {
        Value *old = operand(test, side), *fresh = operand(test, 1 - side);
        bool replaces = false, saves = false;
        for (const Quad *quad = arm->first; quad; quad = quad->next) {
            if (quad->op == OP_STORE) {
                replaces |= operand(quad, 1) == fresh && is_load_from(old, operand(quad, 0));
                saves |= operand(quad, 1) == old;
            }
        }
        if (replaces && !saves && !is_constant(fresh))
            return true;
    }
    return false;
}

const char *reason_to_keep_branch(const IfShape *shape, const Loop *loop, Level level)
{
    int work = shape_work(shape);
    if (work >= TOO_MUCH_WORK)
        return "an arm holds something that must not run without its condition, or is slow";
    if (level == LEVEL_S)
        return work <= WORK_FOR_SIZE ? NULL : "selects would be longer";
    Regularity regularity = regularity_of(loop, shape->head->last);
    if (shape->second) {
        Regularity second = regularity_of(loop, shape->second->last);
        regularity = MIN(regularity, second);
    }
    if (regularity == TEST_REGULAR)
        return "it follows the loop's counters, so the processor will predict it";
    if (keeps_record_in_variable(shape, loop) || keeps_record_in_memory(shape))
        return "a new maximum or minimum is rare, so the processor will predict it";
    bool may_grow = regularity == TEST_ERRATIC && level >= LEVEL_2;
    if (work > (may_grow ? WORK_IF_ERRATIC : WORK_IF_DOUBTFUL))
        return "running both arms would cost more than the mispredictions";
    return NULL;
}
