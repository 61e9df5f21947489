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

void pass_cse(PassContext *context)
{
    Arena arena = {0};
    ExpressionTable table = {.context = context, .arena = &arena};
    for (Block *block = context->function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (!quad->prev || table.by_hash.count >= MAX_EXPRESSIONS) {
                table.by_hash = (Map){0};
                arena_reset(&arena);
            }
            if (!can_be_redundant(quad))
                continue;
            Expression expression = expression_of(quad, &arena);
            if (has_private_operand(expression) || !remove_if_repeated(&table, quad, expression))
                expressions_add(&table, expression, quad);
        }
    }
    arena_free(&arena);
}
