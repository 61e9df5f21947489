/* What one branch's outcome says about another's. */
#include "opt/analysis/implication.h"

#include "opt/analysis/match.h"

static Orders all_orders(Type type)
{
    return ORDER_LESS | ORDER_EQUAL | ORDER_GREATER | (type == TYPE_REAL ? ORDER_NONE : 0);
}

Orders orders_of(Relation relation)
{
    static const Orders orders[REL_COUNT] = {
        [REL_EQ] = ORDER_EQUAL,   [REL_NE] = ORDER_LESS | ORDER_GREATER | ORDER_NONE,
        [REL_LT] = ORDER_LESS,    [REL_LE] = ORDER_LESS | ORDER_EQUAL,
        [REL_GT] = ORDER_GREATER, [REL_GE] = ORDER_GREATER | ORDER_EQUAL,
    };
    return orders[relation];
}

/* From the ways in which a whole number stands to `old`, those in which it stands to `new`. */
static Orders orders_beside_another(Orders orders, int64_t old, int64_t new)
{
    Orders toward = new > old ? ORDER_GREATER : ORDER_LESS;
    Orders away = new > old ? ORDER_LESS : ORDER_GREATER;
    bool are_neighbours = new > old ? new - 1 == old : new + 1 == old;
    Orders result = orders & (away | ORDER_EQUAL) ? away : 0;
    if (orders & toward)
        result |= toward | ORDER_EQUAL | (are_neighbours ? 0 : away);
    return result;
}

Orders orders_after(const Edge *edge, Value *x, Value *y)
{
    const Quad *branch = edge->from->last;
    Orders all = all_orders(x->type);
    if (branch->op != OP_BRANCH)
        return all;
    int side = operand(branch, 0) == x ? 0 : 1;
    if (operand(branch, side) != x)
        return all;
    Orders holding = orders_of(side == 0 ? branch->relation : relation_swapped(branch->relation));
    Orders known = all & (edge == edge->from->succs.items[0] ? holding : ~holding);
    Value *other = operand(branch, 1 - side);
    if (other == y)
        return known;
    if (x->type != TYPE_REAL && is_constant(other) && is_constant(y))
        return orders_beside_another(known, other->constant.integer, y->constant.integer);
    return all;
}
