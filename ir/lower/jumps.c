/* Blocks, jumps, and conditions as jumping code.
 *
 *     if (a < b) and c then S    =>    1: <, a, b, 3
 *                                      2: jump, -, -, NEXT
 *                                      3: ifb, c, -, S
 *                                      4: jump, -, -, NEXT
 *
 * The textbook backpatches lists of jumps. Here a jump names a Target, whose block exists from the
 * first jump on and takes its place in the order of blocks when the code gets there. */
#include "ir/lower/lowering.h"

#include "ir/cfg.h"

/* New blocks wait at the end of the function. */
static Block *block_of(Lowering *lowering, Target *target)
{
    if (!target->block)
        target->block = block_new(lowering->frame->function, NULL);
    return target->block;
}

void jump_to(Lowering *lowering, Target *target)
{
    if (lowering->builder.block)
        emit_jump(&lowering->builder, block_of(lowering, target));
    lowering->builder.block = NULL;
}

void continue_at(Lowering *lowering, Target *target)
{
    if (!target->block)
        return;
    jump_to(lowering, target);
    if (lowering->last_begun->next != target->block)
        block_move_after(target->block, lowering->last_begun);
    lowering->builder.block = lowering->last_begun = target->block;
}

void begin_target(Lowering *lowering, Target *target)
{
    Block *current = lowering->builder.block;
    if (!target->block && current && !current->first && current != current->function->entry) {
        target->block = current;
        return;
    }
    lowering->may_have_dead_code |= !current;
    block_of(lowering, target);
    continue_at(lowering, target);
}

void require_block(Lowering *lowering)
{
    if (!lowering->builder.block)
        begin_target(lowering, &(Target){0});
}

void branch_to(Lowering *lowering, Comparison comparison, Target *if_true, Target *if_false)
{
    Block *true_block = block_of(lowering, if_true);
    emit_branch(&lowering->builder, comparison.relation, comparison.left, comparison.right,
                true_block, block_of(lowering, if_false));
    lowering->builder.block = NULL;
}

static void lower_logical_chain(Lowering *lowering, const Expr *chain, Target *if_true,
                                Target *if_false)
{
    const Expr *left = chain->operand;
    for (const Operand *right = chain->rest; right; left = right->expr, right = right->next) {
        Target undecided = {0};
        if (chain->op == TOKEN_AND)
            lower_condition(lowering, left, &undecided, if_false);
        else
            lower_condition(lowering, left, if_true, &undecided);
        continue_at(lowering, &undecided);
    }
    lower_condition(lowering, left, if_true, if_false);
}

void lower_condition(Lowering *lowering, const Expr *expr, Target *if_true, Target *if_false)
{
    require_block(lowering);
    if (expr->kind == EXPR_BOOLEAN) {
        at(lowering, expr->pos);
        jump_to(lowering, expr->literal.integer ? if_true : if_false);
    } else if (expr->kind == EXPR_PREFIX) {
        lower_condition(lowering, expr->operand, if_false, if_true);
    } else if (expr->kind != EXPR_CHAIN) {
        Value *truth = lower_expr(lowering, expr).value;
        Comparison is_true = {REL_NE, truth, constant_boolean(lowering->program, false)};
        at(lowering, expr->pos);
        branch_to(lowering, is_true, if_true, if_false);
    } else if (token_is_comparison(expr->op)) {
        branch_to(lowering, lower_comparison(lowering, expr), if_true, if_false);
    } else {
        lower_logical_chain(lowering, expr, if_true, if_false);
    }
}
