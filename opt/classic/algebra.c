/* Algebraic simplification.
 *
 *     (x + 1) - 3   =>   x - 2            not (a < b)   =>   a >= b
 *     y * 1 + 0     =>   y                n div 10      =>   a product and shifts
 *
 * This file applies the rules, which are in algebra/, a file for each kind of operator. They hold
 * for integers that wrap around, and for reals with NaN, infinities and two zeros: `x * 0.0` stays.
 *
 * The pass also leaves canonical forms for the others: a constant stands on the right, `x + -3` is
 * `x - 3`, and a branch makes its own comparison.
 *
 * The step algebra:early leaves out the rules of algebra/late.c, and with them the fast paths that
 * algebra/fast_paths.c gives to divisions. */
#include "opt/classic/algebra/rules.h"
#include "opt/passes.h"

static bool fold_constants(Site *site)
{
    const Quad *quad = site->quad;
    Value *operands[MAX_EXPRESSION_OPERANDS];
    for (int i = 0; i < quad->arg_count; i++) {
        operands[i] = operand(quad, i);
        if (!is_constant(operands[i]))
            return false;
    }
    Value *folded = fold_quad(site->context->program, quad, operands);
    return folded && becomes(site, folded, "the operands are constants");
}

static bool move_constant_right(Site *site)
{
    return op_is(site->quad->op, OP_COMMUTES) && is_constant(site->x) && !is_constant(site->y) &&
           becomes_binary(site, site->quad->op, site->y, site->x, "the constant moves right");
}

static bool simplify_expression(Site *site)
{
    if (fold_constants(site))
        return true;
    switch (site->quad->op) {
    case OP_COMPARE:
        return simplify_comparison(site);
    case OP_SELECT:
        return simplify_select(site);
    case OP_ARRAY:
        return simplify_address(site);
    case OP_NEG:
    case OP_ABS:
    case OP_NOT:
    case OP_CHR:
        return simplify_unary(site);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return move_constant_right(site) || simplify_logic(site);
    default:
        return move_constant_right(site) ||
               (site->x->type == TYPE_REAL ? simplify_real(site) : simplify_integer(site));
    }
}

static bool simplify(PassContext *context, Quad *quad)
{
    if (quad->op == OP_COPY || quad->op == OP_PHI || quad_needs_vectors(quad))
        return false;
    if (quad->op == OP_CHECK_NIL && quad_is_open_check(quad) &&
        operand(quad, 0)->kind == VALUE_ADDRESS)
        return remove_check(context, quad, "the address of a variable is never nil");
    if (quad->op != OP_BRANCH && !quad_is_expression(quad))
        return false;
    Site site = site_at(context, quad);
    return quad->op == OP_BRANCH ? simplify_comparison(&site) : simplify_expression(&site);
}

/* Operands are simplified before their readers, and what a rule writes is studied in its turn. */
static void apply_rules(PassContext *context)
{
    BlockVec blocks = reverse_postorder(context->function, context->arena);
    for (int i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        for (Quad *quad = block->first; quad;) {
            Quad *previous = quad->prev;
            if (!simplify(context, quad))
                quad = quad->next;
            else
                quad = previous ? previous->next : block->first;
        }
    }
}

void pass_algebra(PassContext *context)
{
    apply_rules(context);
    if (context->is_early)
        return;
    remove_unreachable_blocks(context->function, context->arena);
    if (apply_late_rules(context))
        apply_rules(context);
}
