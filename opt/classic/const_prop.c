/* Sparse conditional constant propagation (Wegman and Zadeck).
 *
 *     n := 4; if n > 2 then k := n * 2 else k := 0; f(k)   =>   f(8)
 *
 * The analysis is an optimist. It starts from "no block runs and no variable has a value", and
 * admits only what it must, so it also finds a constant that goes round a loop. A variable's state
 * moves down at most twice, from nothing to one value to "varies", which makes the time linear. */
#include "ir/arithmetic.h"
#include "opt/analysis/match.h"
#include "opt/passes.h"

typedef struct {
    PassContext *context;
    /* By variable id: NULL while nothing is known to reach it; then a constant or an address; and
     * the variable itself once it varies. */
    Value **states;
    bool **edge_runs; /* by block id and edge index; NULL for a block not reached so far */
    EdgeVec new_edges;
    ValueVec changed;
} Propagation;

static Value *state_of(const Propagation *propagation, Value *value)
{
    return value->def ? propagation->states[value->id] : value;
}

static bool is_reached(const Propagation *propagation, const Block *block)
{
    return propagation->edge_runs[block->id] != NULL;
}

/* Records that `variable` can be `incoming`, a state. */
static void meet(Propagation *propagation, Value *variable, Value *incoming)
{
    Value **state = &propagation->states[variable->id];
    if (!incoming || *state == incoming || *state == variable)
        return;
    *state = *state || is_variable(incoming) ? variable : incoming;
    VEC_PUSH(propagation->context->arena, &propagation->changed, variable);
}

/* Fills `states` for the operands, and says whether each has one yet. */
static bool operand_states(const Propagation *propagation, const Quad *quad, Value **states)
{
    for (int i = 0; i < quad->arg_count; i++) {
        states[i] = state_of(propagation, arg(quad, i));
        if (!states[i])
            return false;
    }
    return true;
}

static bool all_constant(Value *const *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!is_constant(values[i]))
            return false;
    return true;
}

static void visit_select(Propagation *propagation, const Quad *select)
{
    Value *condition = state_of(propagation, arg(select, 2));
    if (!condition)
        return;
    if (!is_constant(condition) || condition->constant.integer)
        meet(propagation, select->result, state_of(propagation, arg(select, 0)));
    if (!is_constant(condition) || !condition->constant.integer)
        meet(propagation, select->result, state_of(propagation, arg(select, 1)));
}

static void visit_expression(Propagation *propagation, const Quad *quad)
{
    Value *states[MAX_EXPRESSION_OPERANDS];
    if (!operand_states(propagation, quad, states))
        return;
    Value *folded = NULL;
    if (all_constant(states, quad->arg_count))
        folded = fold_quad(propagation->context->program, quad, states);
    meet(propagation, quad->result, folded ? folded : quad->result);
}

static bool is_decision(const Quad *quad)
{
    return quad->op == OP_BRANCH || quad->op == OP_SWITCH;
}

static void visit_terminator(Propagation *propagation, const Quad *terminator)
{
    Edge *only = NULL;
    if (is_decision(terminator)) {
        Value *states[2];
        if (!operand_states(propagation, terminator, states))
            return;
        only = edge_taken(terminator, states);
    }
    EdgeVec edges = terminator->block->succs;
    for (int i = 0; i < edges.count; i++)
        if (!only || edges.items[i] == only)
            VEC_PUSH(propagation->context->arena, &propagation->new_edges, edges.items[i]);
}

static void visit_quad(Propagation *propagation, const Quad *quad)
{
    if (op_is(quad->op, OP_TERMINATES))
        visit_terminator(propagation, quad);
    else if (quad->op == OP_COPY)
        meet(propagation, quad->result, state_of(propagation, arg(quad, 0)));
    else if (quad->op == OP_SELECT)
        visit_select(propagation, quad);
    else if (quad_is_expression(quad))
        visit_expression(propagation, quad);
    else if (quad->result)
        meet(propagation, quad->result, quad->result);
}

/* The block dominates all that reads its results, so no reader has had its turn yet, and none
 * needs to be told of a change. */
static void reach_block(Propagation *propagation, const Block *block)
{
    Arena *arena = propagation->context->arena;
    propagation->edge_runs[block->id] = NEW_ARRAY(arena, bool, block->preds.count + 1);
    int changed_before = propagation->changed.count;
    for (const Quad *quad = block_body(block); quad; quad = quad->next) {
        visit_quad(propagation, quad);
        propagation->changed.count = changed_before;
    }
}

static void follow_edge(Propagation *propagation, const Edge *edge)
{
    const Block *block = edge->to;
    for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        meet(propagation, phi->result, state_of(propagation, arg(phi, edge->index)));
    if (!is_reached(propagation, block))
        reach_block(propagation, block);
    propagation->edge_runs[block->id][edge->index] = true;
}

static void revisit_uses(Propagation *propagation, Value *variable)
{
    for (const Use *use = variable->uses; use; use = use->next) {
        const Quad *quad = use->quad;
        if (!is_reached(propagation, quad->block))
            continue;
        if (quad->op != OP_PHI)
            visit_quad(propagation, quad);
        else if (propagation->edge_runs[quad->block->id][use - quad->args])
            meet(propagation, quad->result, state_of(propagation, variable));
    }
}

static void propagate(Propagation *propagation)
{
    reach_block(propagation, propagation->context->function->entry);
    while (propagation->changed.count > 0 || propagation->new_edges.count > 0) {
        if (propagation->changed.count > 0)
            revisit_uses(propagation, VEC_POP(&propagation->changed));
        else
            follow_edge(propagation, VEC_POP(&propagation->new_edges));
    }
}

static bool check_always_holds(const Propagation *propagation, const Quad *check)
{
    const Value *x = state_of(propagation, arg(check, 0));
    const Value *y = state_of(propagation, arg(check, check->arg_count - 1));
    if (check->op == OP_CHECK_NIL && x->kind == VALUE_ADDRESS)
        return true;
    return is_constant(x) && is_constant(y) && check_holds(check->op, x->constant, y->constant);
}

/* -Og keeps each assignment to one of the program's variables. */
static void replace_result(PassContext *context, Quad *quad, Value *constant)
{
    bool stays = context->level == LEVEL_G && quad->op == OP_COPY && quad->result->name;
    bool is_done = stays && arg(quad, 0) == constant && !quad->result->uses;
    if (is_done || !may_change(context, quad, "the result is always the same"))
        return;
    replace_uses(quad->result, constant);
    if (stays)
        quad_set_arg(quad, 0, constant);
    else
        quad_remove(quad);
}

static void rewrite_quad(const Propagation *propagation, Quad *quad)
{
    PassContext *context = propagation->context;
    Value *states[2] = {0};
    if (quad->result) {
        Value *state = state_of(propagation, quad->result);
        if (!is_variable(state))
            replace_result(context, quad, state);
    } else if (quad_is_open_check(quad)) {
        if (check_always_holds(propagation, quad))
            remove_check(context, quad, "it holds for these constants");
    } else if (is_decision(quad) && operand_states(propagation, quad, states)) {
        Edge *only = edge_taken(quad, states);
        if (only && may_change(context, quad, "this test always goes the same way"))
            edge_make_only(only);
    }
}

void pass_const_prop(PassContext *context)
{
    Function *function = context->function;
    Propagation propagation = {
        .context = context,
        .states = NEW_ARRAY(context->arena, Value *, function->value_count),
        .edge_runs = NEW_ARRAY(context->arena, bool *, function->block_count),
    };
    propagate(&propagation);
    for (Block *block = function->entry; block; block = block->next)
        if (is_reached(&propagation, block))
            for (Quad *quad = block->first; quad; quad = quad->next)
                rewrite_quad(&propagation, quad);
}
