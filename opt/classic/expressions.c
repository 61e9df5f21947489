/* A hash table of the expressions and checks computed so far. */
#include "opt/classic/expressions.h"

#include "opt/analysis/match.h"

/* How many of an expression's latest occurrences a search looks at. */
enum {
    MAX_OCCURRENCES = 8
};

typedef struct Occurrence {
    Expression expression;
    const Quad *provider;
    const struct Occurrence *earlier;
} Occurrence;

Expression expression_of(const Quad *quad, Arena *arena)
{
    Expression expression = {quad, NEW_ARRAY(arena, Value *, quad->arg_count)};
    for (int i = 0; i < quad->arg_count; i++)
        expression.operands[i] = operand(quad, i);
    return expression;
}

static bool is_symmetric(const Quad *quad)
{
    return quad->op == OP_COMPARE || op_is(quad->op, OP_COMMUTES);
}

static bool mirrors(Expression a, Expression b)
{
    if (!is_symmetric(a.model) || a.model->op != b.model->op || a.operands[0] != b.operands[1] ||
        a.operands[1] != b.operands[0])
        return false;
    return a.model->op != OP_COMPARE || a.model->relation == relation_swapped(b.model->relation);
}

bool expressions_equal(Expression a, Expression b)
{
    if (mirrors(a, b))
        return true;
    if (!quad_same_operator(a.model, b.model) || a.model->arg_count != b.model->arg_count ||
        (a.model->op == OP_PHI && a.model->block != b.model->block))
        return false;
    for (int i = 0; i < a.model->arg_count; i++)
        if (a.operands[i] != b.operands[i])
            return false;
    return true;
}

/* What tells apart quadruples with one opcode and the same operands. */
static uint64_t variant_of(const Quad *quad)
{
    switch (quad->op) {
    case OP_PHI:
        return quad->block->id;
    case OP_FIELD:
        return quad->field->id;
    case OP_ARRAY:
        return quad->size;
    default:
        return 0;
    }
}

static uint64_t hash_of(Expression expression)
{
    const Quad *model = expression.model;
    uint64_t seed = hash_mix(hash_mix(1, model->op), variant_of(model)), hash = seed;
    for (int i = 0; i < model->arg_count; i++) {
        uint64_t key = pointer_key(expression.operands[i]);
        hash = is_symmetric(model) ? hash + hash_mix(seed, key) : hash_mix(hash, key);
    }
    return hash;
}

void expressions_add(ExpressionTable *table, Expression expression, const Quad *provider)
{
    Occurrence *occurrence = NEW(table->arena, Occurrence);
    const Occurrence *earlier =
        map_put(table->arena, &table->by_hash, hash_of(expression), occurrence);
    *occurrence = (Occurrence){expression, provider, earlier};
}

static bool serves(const ExpressionTable *table, const Quad *provider, const Block *block)
{
    return table->dominators ? dominates(table->dominators, provider->block, block)
                             : provider->block == block;
}

const Quad *expressions_find(const ExpressionTable *table, Expression expression,
                             const Block *block)
{
    const Occurrence *occurrence = map_get(&table->by_hash, hash_of(expression));
    for (int i = 0; occurrence && i < MAX_OCCURRENCES; i++, occurrence = occurrence->earlier)
        if (serves(table, occurrence->provider, block) &&
            expressions_equal(occurrence->expression, expression))
            return occurrence->provider;
    return NULL;
}

bool can_be_redundant(const Quad *quad)
{
    return quad->op == OP_PHI || quad_is_open_check(quad) ||
           (quad->op != OP_COPY && quad_is_expression(quad));
}

bool remove_if_repeated(ExpressionTable *table, Quad *quad, Expression expression)
{
    const Quad *earlier = expressions_find(table, expression, quad->block);
    if (!earlier)
        return false;
    if (!quad->result)
        remove_check(table->context, quad, "the same check has been passed already");
    else if (may_change(table->context, quad, "line %d has computed this already",
                        earlier->pos.line))
        quad_replace(quad, earlier->result);
    return true;
}
