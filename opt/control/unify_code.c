/* Code unification: what every branch does is done once, before the test or after the join.
 *
 *     if c then begin x := a * b; t[k] := 1 end      x := a * b;
 *     else begin y := a * b; t[k] := 2 end      =>   if c then $1 := 1 else $1 := 2;
 *                                                    t[k] := $1
 *
 * The code shrinks, and the arms often become simple enough for if-convert. Two checks are never
 * the same, nor two calls that can lead to a fault: each reports its own place in the source. */
#include "ir/library.h"
#include "opt/analysis/block_order.h"
#include "opt/analysis/match.h"
#include "opt/classic/expressions.h"
#include "opt/passes.h"

/* How many quadruples of a block are searched, and how many arms a join may have. */
enum {
    WINDOW = 24,
    MAX_ARMS = 8
};

static bool can_be_shared(const Quad *quad)
{
    if (quad->op == OP_CALL)
        return quad->callee->library && !quad->callee->library->can_fault;
    return quad->op != OP_PHI && quad->op != OP_COPY &&
           !op_is(quad->op, OP_CHECKS | OP_ALLOCATES | OP_TERMINATES);
}

/* Whether two quadruples that do not read each other's results may change places. */
static bool may_pass(const Quad *a, const Quad *b)
{
    return quad_is_pure(a) || quad_is_pure(b) || (!quad_has_effect(a) && !quad_has_effect(b));
}

/* ---- Code hoisting: before the test ---- */

/* Above the test, `n := n - 1` would need a second register while the arms still read the old n. */
static bool is_step_of_variable(const Quad *quad)
{
    return quad->result && offset_of(quad->result).amount != 0 && has_one_use(quad->result) &&
           quad->result->uses->quad->op == OP_PHI;
}

static bool can_hoist(const Quad *quad)
{
    if (!can_be_shared(quad) || is_step_of_variable(quad))
        return false;
    for (int i = 0; i < quad->arg_count; i++)
        if (is_set_in(operand(quad, i), quad->block))
            return false;
    for (const Quad *above = quad->prev; above; above = above->prev)
        if (!may_pass(quad, above))
            return false;
    return true;
}

static Quad *find_hoistable_twin(Arena *arena, const Quad *quad, const Block *arm)
{
    Quad *twin = arm->first;
    for (int i = 0; twin && i < WINDOW; i++, twin = twin->next)
        if (twin->op == quad->op &&
            expressions_equal(expression_of(quad, arena), expression_of(twin, arena)))
            return can_hoist(twin) ? twin : NULL;
    return NULL;
}

static void hoist(Quad *quad, Quad *twin, Block *head)
{
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(quad, i, operand(quad, i));
    quad_insert(quad, head, head->last);
    if (quad->result)
        replace_uses(twin->result, quad->result);
    quad_remove(twin);
}

static void hoist_common_code(PassContext *context, Block *head)
{
    if (head->last->op != OP_BRANCH)
        return;
    Block *left = successor(head, 0), *right = successor(head, 1);
    if (left->preds.count != 1 || right->preds.count != 1)
        return;
    int passed_over = 0;
    for (Quad *quad = left->first, *next; quad && passed_over < WINDOW; quad = next) {
        next = quad->next;
        Quad *twin = can_hoist(quad) ? find_hoistable_twin(context->arena, quad, right) : NULL;
        if (twin && may_change(context, quad, "both branches do this: it moves before the test"))
            hoist(quad, twin, head);
        else
            passed_over++;
    }
}

/* ---- Tail merging: after the join ---- */

/* One quadruple from each arm, in the order of the join's edges. */
typedef struct {
    Block *join;
    Quad *quads[MAX_ARMS];
    Quad *phi; /* the only reader of their results; NULL if they have none */
    int count; /* the join's predecessors */
} Tails;

static bool can_sink(const Quad *quad)
{
    int distance = 0;
    for (const Quad *below = quad->next; below != quad->block->last; below = below->next)
        if (++distance > WINDOW || !may_pass(quad, below))
            return false;
    return can_be_shared(quad);
}

static bool operand_differs(const Tails *tails, int index)
{
    for (int i = 1; i < tails->count; i++)
        if (operand(tails->quads[i], index) != operand(tails->quads[0], index))
            return true;
    return false;
}

/* A phi of addresses would blind alias analysis, and one of constants would spoil `x div 10`. */
static bool may_merge_operand(const Tails *tails, int index)
{
    for (int i = 0; i < tails->count; i++) {
        const Value *value = operand(tails->quads[i], index);
        if (value->type == TYPE_POINTER && (tails->quads[i]->op != OP_STORE || index == 0))
            return false;
        if (is_constant(value) && quad_is_expression(tails->quads[i]))
            return false;
    }
    return true;
}

/* One operand may differ: its phi costs no more than what is saved. */
static bool tails_can_sink(const Tails *tails)
{
    if (!tails->quads[0])
        return false;
    for (int i = 0; i < tails->count; i++)
        if (!tails->quads[i] || !quad_same_operator(tails->quads[i], tails->quads[0]) ||
            !can_sink(tails->quads[i]))
            return false;
    int differing = 0;
    for (int i = 0; i < tails->quads[0]->arg_count; i++)
        if (operand_differs(tails, i) && (++differing > 1 || !may_merge_operand(tails, i)))
            return false;
    return true;
}

static Value *merged_operand(const Tails *tails, int index)
{
    Value *first = operand(tails->quads[0], index);
    if (!operand_differs(tails, index))
        return first;
    Quad *phi = phi_new(tails->join, NULL, first->type);
    for (int i = 0; i < tails->count; i++)
        quad_set_arg(phi, i, operand(tails->quads[i], index));
    return phi->result;
}

static bool sink(PassContext *context, const Tails *tails)
{
    const Quad *model = tails->quads[0];
    if (!tails_can_sink(tails) ||
        !may_change(context, model, "every branch ends with this: it moves after the join"))
        return false;
    Quad *shared = quad_new_like(context->function, model, model->arg_count);
    for (int i = 0; i < model->arg_count; i++)
        quad_set_arg(shared, i, merged_operand(tails, i));
    Builder builder = builder_at_start(tails->join);
    emit(&builder, shared);
    if (tails->phi)
        quad_replace(tails->phi, shared->result);
    for (int i = 0; i < tails->count; i++)
        quad_remove(tails->quads[i]);
    return true;
}

static bool sink_into_phi(PassContext *context, Quad *phi)
{
    Tails tails = {.join = phi->block, .count = phi->arg_count, .phi = phi};
    for (int i = 0; i < tails.count; i++) {
        if (!is_set_in(arg(phi, i), predecessor(tails.join, i)) || !has_one_use(arg(phi, i)))
            return false;
        tails.quads[i] = arg(phi, i)->def;
    }
    return sink(context, &tails);
}

static bool sink_last_effect(PassContext *context, Block *join)
{
    Tails tails = {.join = join, .count = join->preds.count};
    for (int i = 0; i < join->preds.count; i++) {
        Quad *quad = predecessor(join, i)->last->prev;
        for (int passed = 0; quad && quad_is_pure(quad) && passed < WINDOW; passed++)
            quad = quad->prev;
        tails.quads[i] = quad && !quad->result ? quad : NULL;
    }
    return sink(context, &tails);
}

static bool joins_arms(const Block *block)
{
    if (block->preds.count < 2 || block->preds.count > MAX_ARMS)
        return false;
    for (int i = 0; i < block->preds.count; i++)
        if (predecessor(block, i)->last->op != OP_JUMP)
            return false;
    return true;
}

static void sink_common_code(PassContext *context, Block *join)
{
    bool changed = true;
    for (int round = 0; changed && round < WINDOW; round++) {
        changed = sink_last_effect(context, join);
        for (Quad *phi = join->first; phi->op == OP_PHI; phi = phi->next)
            changed |= sink_into_phi(context, phi);
    }
}

void pass_unify_code(PassContext *context)
{
    BlockOrder order = block_order_find(context->function, context->arena);
    /* Inner tests first, so that a quadruple can be hoisted through a nest; and inner joins first.
     */
    for (int i = order.blocks.count - 1; i >= 0; i--)
        hoist_common_code(context, order.blocks.items[i]);
    for (int i = 0; i < order.blocks.count; i++) {
        Block *block = order.blocks.items[i];
        if (!order.starts_cycle[block->id] && joins_arms(block))
            sink_common_code(context, block);
    }
}
