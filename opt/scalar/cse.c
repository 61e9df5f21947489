/* Common-subexpression elimination within a block.
 *
 *     x := a * b + 1; y := b * a - 1   =>   $1 := a * b; x := $1 + 1; y := $1 - 1
 *
 * A check that repeats an earlier one goes too. Loads are left to load-elim, since a store may
 * stand between two of them. */
#include "opt/passes.h"
#include "opt/scalar/expressions.h"

void pass_cse(PassContext *context)
{
    for (Block *block = context->function->entry; block; block = block->next) {
        ExpressionTable table = {.context = context};
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (!can_be_redundant(quad))
                continue;
            Expression expression = expression_of(quad, context->arena);
            if (!remove_if_repeated(&table, quad, expression))
                expressions_add(&table, expression, quad);
        }
    }
}
