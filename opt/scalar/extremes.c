/* Reordering nested minima or maxima. */
#include "opt/scalar/extremes.h"

#include "opt/analysis/match.h"

typedef enum {
    NO_EXTREME,
    MINIMUM,
    MAXIMUM
} Extreme;

static Quad *comparison_of(const Quad *select)
{
    return defined_by(arg(select, 2), OP_COMPARE);
}

/* Only a select that has its comparison to itself counts. */
static Extreme extreme_of(const Quad *select)
{
    if (select->op != OP_SELECT || select->type != TYPE_INTEGER)
        return NO_EXTREME;
    const Quad *compare = comparison_of(select);
    if (!compare || compare->block != select->block || !has_one_use(compare->result) ||
        compare->relation == REL_EQ || compare->relation == REL_NE)
        return NO_EXTREME;
    int chosen = arg(compare, 0) == arg(select, 0) ? 0 : 1;
    if (arg(compare, chosen) != arg(select, 0) || arg(compare, 1 - chosen) != arg(select, 1))
        return NO_EXTREME;
    bool left_is_less = compare->relation == REL_LT || compare->relation == REL_LE;
    return left_is_less == (chosen == 0) ? MINIMUM : MAXIMUM;
}

/* An extreme of the same kind, which only the outer one's comparison and select read. */
static Quad *inner_extreme(const Quad *outer, int side)
{
    const Value *value = arg(outer, side);
    bool is_inner = is_set_in(value, outer->block) && extreme_of(value->def) == extreme_of(outer) &&
                    !value->uses->next->next;
    return is_inner ? value->def : NULL;
}

QuadVec nested_extremes_find(PassContext *context)
{
    QuadVec found = {0};
    for (Block *block = context->function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            if (extreme_of(quad) != NO_EXTREME &&
                (inner_extreme(quad, 0) || inner_extreme(quad, 1)))
                VEC_PUSH(context->arena, &found, quad);
    return found;
}

static void replace_operand(Quad *select, int side, Value *value)
{
    Quad *compare = comparison_of(select);
    quad_set_arg(compare, arg(compare, 0) == arg(select, side) ? 0 : 1, value);
    quad_set_arg(select, side, value);
}

/* The operand that alone depends on the previous iteration's `result`, or -1. */
static int carried_side(const Recurrences *recurrences, const Quad *select, const Value *result)
{
    bool first = is_carried_into(recurrences, arg(select, 0), result);
    bool second = is_carried_into(recurrences, arg(select, 1), result);
    return first == second ? -1 : second;
}

void take_carried_operand_last(PassContext *context, Recurrences *recurrences, Quad *outer)
{
    int outer_side = carried_side(recurrences, outer, outer->result);
    Quad *inner = outer_side < 0 ? NULL : inner_extreme(outer, outer_side);
    int inner_side = inner ? carried_side(recurrences, inner, outer->result) : -1;
    if (inner_side < 0 ||
        !may_change(context, outer, "the value from the previous iteration is compared last"))
        return;
    Value *carried = arg(inner, inner_side);
    replace_operand(inner, inner_side, arg(outer, 1 - outer_side));
    replace_operand(outer, 1 - outer_side, carried);
    quad_insert(comparison_of(inner), outer->block, comparison_of(outer));
    quad_insert(inner, outer->block, comparison_of(outer));
    recurrences->depends_on[inner->result->id] = 0;
}
