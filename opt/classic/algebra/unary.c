/* Identities of operators with one operand: mostly, pairs that undo each other. */
#include "opt/classic/algebra/rules.h"

static bool simplify_negation(Site *site)
{
    Value *x = site->x;
    if (defined_by(x, OP_NEG))
        return becomes(site, operand(x->def, 0), "-(-x) = x");
    /* For equal reals, the two sides would be different zeros. */
    return x->type == TYPE_INTEGER && defined_by(x, OP_SUB) && has_one_use(x) &&
           becomes_binary(site, OP_SUB, operand(x->def, 1), operand(x->def, 0), "-(x - y) = y - x");
}

static bool simplify_absolute(Site *site)
{
    if (defined_by(site->x, OP_ABS))
        return becomes(site, site->x, "abs(abs(x)) = abs(x)");
    return defined_by(site->x, OP_NEG) &&
           becomes_unary(site, OP_ABS, operand(site->x->def, 0), "abs(-x) = abs(x)");
}

static bool simplify_not(Site *site)
{
    if (defined_by(site->x, OP_NOT))
        return becomes(site, operand(site->x->def, 0), "not not b = b");
    const Quad *compare = defined_by(site->x, OP_COMPARE);
    if (!compare || !relation_can_negate(compare->relation, compare->type) ||
        !may_apply(site, "the opposite comparison needs no `not`"))
        return false;
    return finish(site, emit_compare(&site->builder, relation_negated(compare->relation),
                                     operand(compare, 0), operand(compare, 1)));
}

static bool simplify_chr(Site *site)
{
    const Quad *ord = defined_by(site->x, OP_ORD);
    return ord && arg(ord, 0)->type == TYPE_CHAR &&
           becomes(site, operand(ord, 0), "chr(ord(c)) = c");
}

bool simplify_unary(Site *site)
{
    switch (site->quad->op) {
    case OP_NEG:
        return simplify_negation(site);
    case OP_ABS:
        return simplify_absolute(site);
    case OP_NOT:
        return simplify_not(site);
    default:
        return simplify_chr(site);
    }
}
