/* Common-subexpression elimination within a block.
 *
 *     x := a * b + 1; y := b * a - 1   =>   $1 := a * b; x := $1 + 1; y := $1 - 1
 *
 * A check that repeats an earlier one goes too. Loads are left to load-elim, since a store may
 * stand between two of them. */
#include "opt/classic/expressions.h"
#include "opt/passes.h"

/* A huge block starts afresh after so many expressions, which keeps the table in the cache. */
enum {
    MAX_EXPRESSIONS = 4000
};

/* No other quadruple reads one of its operands, so it repeats none. That spares most searches. */
static bool has_private_operand(Expression expression)
{
    const Quad *quad = expression.model;
    for (int i = 0; i < quad->arg_count; i++)
        if (expression.operands[i] == arg(quad, i) && has_one_use(arg(quad, i)))
            return true;
    return false;
}

static bool reads_a_copy(Expression expression)
{
    for (int i = 0; i < expression.model->arg_count; i++)
        if (expression.operands[i] != arg(expression.model, i))
            return true;
    return false;
}

static void start_afresh(ExpressionTable *table)
{
    table->by_hash = (Map){0};
    arena_reset(table->arena);
}

/* In a block that has not been edited since the last run, only phis can repeat each other. Removing
 * one of them may be such an edit. */
static void visit_block(ExpressionTable *table, Block *block)
{
    bool was_edited = block->is_edited;
    block->is_edited = false;
    for (Quad *quad = block->first; quad; quad = quad->next) {
        if (quad->op != OP_PHI && !was_edited && !block->is_edited)
            break;
        if (!can_be_redundant(quad))
            continue;
        if (table->by_hash.count >= MAX_EXPRESSIONS)
            start_afresh(table);
        Expression expression = expression_of(quad, table->arena);
        block->is_edited |= reads_a_copy(expression); /* whose original may change elsewhere */
        if (has_private_operand(expression) || !remove_if_repeated(table, quad, expression))
            expressions_add(table, expression, quad);
    }
}

void pass_cse(PassContext *context)
{
    ExpressionTable table = {.context = context, .arena = arena_child(context->arena)};
    for (Block *block = context->function->entry; block; block = block->next) {
        visit_block(&table, block);
        start_afresh(&table);
    }
}
