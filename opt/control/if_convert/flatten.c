/* Flattening a triangle or a diamond: every arm runs, each made harmless where its condition is
 * false, and selects take the place of the join's phis. */
#include "opt/control/if_convert/flatten.h"

#include "ir/cfg.h"
#include "opt/analysis/match.h"

/* The condition that `value` equals `truth`. Without a value, it always holds. */
typedef struct {
    Value *value;
    bool truth;
} Condition;

/* How a quadruple will be guarded. Decided before any moves, since a guarded access or check
 * proves nothing about a later one. */
typedef struct {
    Quad *quad;
    GuardKind guard;
    Value *old_value; /* for GUARD_OLD_VALUE, if it need not be loaded */
    bool keeps_length;
} Step;

typedef struct {
    Step steps[MAX_ARM_QUADS];
    int count;
} Plan;

typedef struct {
    Builder builder; /* before the head's test */
    Object **spare_cells;
    const IfShape *shape;
    Condition reached[MAX_TESTS], holds[MAX_TESTS]; /* for each test made so far */
} Flattening;

static Condition opposite(Condition condition)
{
    return (Condition){condition.value, !condition.truth};
}

static Value *choose(Flattening *flattening, Condition condition, Value *then, Value *otherwise)
{
    if (then == otherwise)
        return then;
    return condition.truth ? emit_select(&flattening->builder, then, otherwise, condition.value)
                           : emit_select(&flattening->builder, otherwise, then, condition.value);
}

/* When `test` takes its edge 0. */
static Condition condition_of(Flattening *flattening, const Quad *test)
{
    Value *x = arg(test, 0), *y = arg(test, 1);
    if (test->type == TYPE_BOOLEAN && is_constant(y) &&
        (test->relation == REL_EQ || test->relation == REL_NE))
        return (Condition){x, (test->relation == REL_EQ) == (y->constant.integer != 0)};
    return (Condition){emit_compare(&flattening->builder, test->relation, x, y), true};
}

static Condition both(Flattening *flattening, Condition a, Condition b)
{
    Builder *builder = &flattening->builder;
    if (!a.value)
        return b;
    if (a.truth == b.truth)
        return (Condition){emit_binary(builder, a.truth ? OP_AND : OP_OR, a.value, b.value),
                           a.truth};
    Value *negated = emit_unary(builder, OP_NOT, a.truth ? b.value : a.value);
    return (Condition){emit_binary(builder, OP_AND, a.truth ? a.value : b.value, negated), true};
}

static Value *spare_cell(Flattening *flattening, Type type)
{
    Object **cell = &flattening->spare_cells[type];
    if (!*cell)
        *cell = slot_new(flattening->builder.block->function, "spare", sizeof(Scalar));
    return (*cell)->address;
}

static void guard_operand(Flattening *flattening, Condition condition, Quad *quad, int index,
                          Value *harmless)
{
    quad_set_arg(quad, index, choose(flattening, condition, arg(quad, index), harmless));
}

static void guard_step(Flattening *flattening, Condition condition, const Step *step)
{
    Quad *quad = step->quad;
    Program *program = builder_program(&flattening->builder);
    if (step->guard == GUARD_OLD_VALUE) {
        Value *old = step->old_value;
        if (!old) {
            Quad *load = quad_new_like(quad->block->function, quad, 1);
            load->op = OP_LOAD;
            quad_set_arg(load, 0, arg(quad, 0));
            old = emit(&flattening->builder, load)->result;
        }
        guard_operand(flattening, condition, quad, 1, old);
    } else if (step->guard == GUARD_OPERANDS && quad->op == OP_CHECK_BOUNDS) {
        guard_operand(flattening, condition, quad, 0, constant_integer(program, 0));
        if (!step->keeps_length)
            guard_operand(flattening, condition, quad, 1, constant_integer(program, 1));
    } else if (step->guard == GUARD_OPERANDS) {
        guard_operand(flattening, condition, quad, 0, spare_cell(flattening, quad->type));
    }
}

static void carry_out(Flattening *flattening, Condition condition, const Plan *plan)
{
    for (int i = 0; i < plan->count; i++) {
        if (plan->steps[i].guard == GUARD_SHARED)
            continue;
        guard_step(flattening, condition, &plan->steps[i]);
        quad_insert(plan->steps[i].quad, flattening->builder.block, flattening->builder.before);
    }
}

/* A cell's value from before the test still holds where this block is not taken, unless a block
 * that is flattened before it writes: `*has_written` keeps track of that. */
static void make_plan(const IfShape *shape, const Block *block, bool *has_written, Plan *plan)
{
    bool follows_write = *has_written;
    for (Quad *quad = block ? block->first : NULL; quad && quad->next; quad = quad->next) {
        Step step = {.quad = quad, .guard = guard_needed(shape, quad)};
        if (step.guard == GUARD_OLD_VALUE && !follows_write)
            step.old_value = value_before_test(shape, quad);
        step.keeps_length = quad->op == OP_CHECK_BOUNDS && length_is_positive(shape, quad);
        *has_written |= quad->op == OP_STORE;
        plan->steps[plan->count++] = step;
    }
}

static Condition when_taken(Flattening *flattening, const Edge *edge)
{
    int test = test_index(flattening->shape, edge->from);
    Condition holds = flattening->holds[test];
    return both(flattening, flattening->reached[test],
                edge == edge->from->succs.items[0] ? holds : opposite(holds));
}

static Condition when_any_taken(Flattening *flattening, Edge *const *edges, int count)
{
    Condition none = {0};
    for (int i = 0; i < count; i++)
        none = both(flattening, none, opposite(when_taken(flattening, edges[i])));
    return opposite(none);
}

/* Makes the tests, and returns when side 0 is taken. */
static Condition flatten_tests(Flattening *flattening, const Plan *plans)
{
    const IfShape *shape = flattening->shape;
    for (int i = 0; i < shape->test_count; i++) {
        const Block *test = shape->tests[i];
        if (i > 0) {
            flattening->reached[i] =
                when_any_taken(flattening, test->preds.items, test->preds.count);
            carry_out(flattening, flattening->reached[i], &plans[i]);
        }
        flattening->holds[i] = condition_of(flattening, test->last);
    }
    int simpler = shape->sides[1].entry_count < shape->sides[0].entry_count;
    const Side *side = &shape->sides[simpler];
    Condition taken = when_any_taken(flattening, side->entries, side->entry_count);
    return simpler == 0 ? taken : opposite(taken);
}

static void merge_twins(Flattening *flattening, Condition condition)
{
    const IfShape *shape = flattening->shape;
    Quad *kept = shape->twins[0];
    for (int i = 0; i < kept->arg_count; i++)
        guard_operand(flattening, condition, kept, i, arg(shape->twins[1], i));
    quad_insert(kept, flattening->builder.block, flattening->builder.before);
    if (shape->twin_phi)
        quad_set_arg(shape->twin_phi, shape->sides[1].arrival->index, kept->result);
}

static void remove_branches(const IfShape *shape)
{
    Edge *fresh = edge_add(shape_head(shape), shape_join(shape));
    edge_copy_phi_args(fresh, shape->sides[0].arrival);
    edge_make_only(fresh);
    for (int i = 1; i < shape->test_count; i++)
        block_remove(shape->tests[i]);
    for (int side = 0; side < 2; side++)
        if (shape->sides[side].arm)
            block_remove(shape->sides[side].arm);
}

void flatten_shape(const IfShape *shape, Object **spare_cells)
{
    Plan tests[MAX_TESTS] = {0}, arms[2] = {0};
    bool has_written = false;
    for (int i = 1; i < shape->test_count; i++)
        make_plan(shape, shape->tests[i], &has_written, &tests[i]);
    for (int side = 0; side < 2; side++)
        make_plan(shape, shape->sides[side].arm, &has_written, &arms[side]);

    Flattening flattening = {builder_before(shape_head(shape)->last), spare_cells, .shape = shape};
    Condition condition = flatten_tests(&flattening, tests);
    carry_out(&flattening, condition, &arms[0]);
    carry_out(&flattening, opposite(condition), &arms[1]);
    if (shape->twins[0])
        merge_twins(&flattening, condition);
    for (Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(
            phi, shape->sides[0].arrival->index,
            choose(&flattening, condition, side_value(shape, phi, 0), side_value(shape, phi, 1)));
    remove_branches(shape);
}
