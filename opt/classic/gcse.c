/* Global common-subexpression elimination, with partial redundancies.
 *
 *     if c then x := a * b;          if c then begin $1 := a * b; x := $1 end
 *     y := a * b               =>    else $1 := a * b;
 *                                    y := $1
 *
 * A walk down the dominator tree removes what a dominating quadruple has computed or checked
 * already. Where paths join, an expression that all of them bring becomes a phi. If just one path
 * lacks it, the computation moves onto that path, so no path gets longer and the code no larger. */
#include "opt/analysis/match.h"
#include "opt/classic/expressions.h"
#include "opt/passes.h"

enum {
    MAX_JOINED_PATHS = 8
};

typedef struct {
    ExpressionTable table;
    int known_blocks; /* those with higher ids stand on edges that this pass has split */
} Gcse;

/* What the paths into a join have computed. */
typedef struct {
    const Quad *providers[MAX_JOINED_PATHS];
    int lacking_count;
} Arrivals;

static const Block *known_source(const Gcse *gcse, const Edge *edge)
{
    return edge->from->id < gcse->known_blocks ? edge->from : predecessor(edge->from, 0);
}

/* Loop headers are left to licm. */
static bool is_plain_join(const Gcse *gcse, const Block *block)
{
    if (block->preds.count < 2 || block->preds.count > MAX_JOINED_PATHS)
        return false;
    for (int i = 0; i < block->preds.count; i++)
        if (dominates(gcse->table.dominators, block, known_source(gcse, block->preds.items[i])))
            return false;
    return true;
}

/* Addresses and comparisons cost nothing as part of the instruction that uses them, and a phi
 * would hide the step of a loop's counter from the loop passes. */
static bool is_worth_a_phi(const Quad *quad)
{
    if (quad->op == OP_ARRAY || quad->op == OP_FIELD || quad->op == OP_COMPARE)
        return false;
    if (quad->type != TYPE_INTEGER || (quad->op != OP_ADD && quad->op != OP_SUB))
        return true;
    for (int i = 0; i < 2; i++)
        if (is_constant(operand(quad, i)) || defined_by(operand(quad, i), OP_PHI))
            return false;
    return true;
}

static bool operands_precede_block(const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (is_set_in(operand(quad, i), quad->block) && !defined_by(operand(quad, i), OP_PHI))
            return false;
    return true;
}

/* The expression as the source of `edge` would write it. */
static Expression expression_along(const Edge *edge, const Quad *quad, Value **room)
{
    for (int i = 0; i < quad->arg_count; i++)
        room[i] = value_along(edge, operand(quad, i));
    return (Expression){quad, room};
}

static Arrivals find_arrivals(const Gcse *gcse, const Quad *quad)
{
    Arrivals arrivals = {0};
    EdgeVec edges = quad->block->preds;
    for (int i = 0; i < edges.count && arrivals.lacking_count < 2; i++) {
        Value *room[MAX_EXPRESSION_OPERANDS];
        Expression there = expression_along(edges.items[i], quad, room);
        arrivals.providers[i] =
            expressions_find(&gcse->table, there, known_source(gcse, edges.items[i]));
        arrivals.lacking_count += !arrivals.providers[i];
    }
    return arrivals;
}

static const Quad *compute_on_edge(Edge *edge, const Quad *quad)
{
    Quad *copy = quad_new_like(edge->to->function, quad, quad->arg_count);
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(copy, i, value_along(edge, operand(quad, i)));
    Builder builder = builder_at_end(edge_is_critical(edge) ? edge_split(edge) : edge->from);
    return emit(&builder, copy);
}

/* Returns what provides the value or the check from now on. */
static const Quad *merge_arrivals(Gcse *gcse, Quad *quad)
{
    PassContext *context = gcse->table.context;
    Arrivals arrivals = find_arrivals(gcse, quad);
    if (arrivals.lacking_count > (quad_is_pure(quad) ? 1 : 0))
        return quad;
    if (!quad->result) {
        remove_check(context, quad, "every path to it has passed the same check");
        return quad;
    }
    if (!may_change(context, quad, "%s path to here has computed this already",
                    arrivals.lacking_count ? "all but one" : "every"))
        return quad;
    Quad *phi = phi_new(quad->block, NULL, quad->result->type);
    phi->pos = quad->pos;
    for (int i = 0; i < phi->arg_count; i++) {
        const Quad *provider = arrivals.providers[i];
        if (!provider)
            provider = compute_on_edge(quad->block->preds.items[i], quad);
        quad_set_arg(phi, i, provider->result);
    }
    quad_replace(quad, phi->result);
    return phi;
}

static void visit_block(Gcse *gcse, Block *block)
{
    bool is_join = is_plain_join(gcse, block);
    for (Quad *quad = block->first; quad; quad = quad->next) {
        if (!can_be_redundant(quad))
            continue;
        Expression expression = expression_of(quad, gcse->table.context->arena);
        if (remove_if_repeated(&gcse->table, quad, expression))
            continue;
        const Quad *provider = quad;
        if (is_join && quad->op != OP_PHI && is_worth_a_phi(quad) && operands_precede_block(quad))
            provider = merge_arrivals(gcse, quad);
        if (provider->block)
            expressions_add(&gcse->table, expression, provider);
    }
}

void pass_gcse(PassContext *context)
{
    const Dominators *dominators = dominators_find(context->function, context->arena);
    Gcse gcse = {
        .table = {.context = context, .arena = context->arena, .dominators = dominators},
        .known_blocks = context->function->block_count,
    };
    for (int i = 0; i < dominators->preorder.count; i++)
        visit_block(&gcse, dominators->preorder.items[i]);
}
