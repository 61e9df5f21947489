/* Tree-height reduction.
 *
 *     ((a + b) + c) + d   =>   (a + b) + (c + d)
 *
 * The work is the same, but the processor can do the two inner sums at once. A term that comes from
 * the previous iteration's result goes in last, so that iterations never wait longer for each
 * other. Reals move only under -Ofast.
 *
 * Minima and maxima of integers associate too, and fill the tables of dynamic programming:
 *
 *     min(min(left + 1, above), diagonal)   =>   min(min(diagonal, above), left + 1)
 *
 * If `left` is the previous iteration's result, each iteration now waits for one choice, not two.
 */
#include "opt/analysis/match.h"
#include "opt/passes.h"
#include "opt/scalar/chains.h"

/* ---- Chains of one operator ---- */

/* The operations between the root and its deepest term. */
static int present_height(const Chain *chain)
{
    int depths[MAX_CHAIN_LINKS], height = 0;
    for (int i = 0; i < chain->links.count; i++) {
        const Link *link = &chain->links.items[i];
        depths[i] = (i > 0 ? depths[link->parent] : 0) + link_computes(link);
        height = MAX(height, depths[i]);
    }
    return height;
}

static int balanced_height(int term_count)
{
    int height = 0;
    while (1 << height < term_count)
        height++;
    return height;
}

static Term combine_all(const Chain *chain, const Term *terms, int count)
{
    if (count == 1)
        return terms[0];
    int half = (count + 1) / 2;
    Term left = combine_all(chain, terms, half);
    return chain_combine(chain, left, combine_all(chain, terms + half, count - half));
}

/* Invariant terms that stand together can leave the loop; a balanced tree might part them. */
static bool has_invariant_part(const Recurrences *recurrences, const Chain *chain)
{
    const Loop *loop = innermost_loop(recurrences->loops, chain_root(chain)->block);
    int invariant_terms[MAX_CHAIN_LINKS] = {0};
    for (int i = 0; loop && i < chain->terms.count; i++) {
        Term term = chain->terms.items[i];
        if (is_invariant(loop, term.value) && ++invariant_terms[term.reader] == 2)
            return true;
    }
    return false;
}

static void balance(PassContext *context, const Recurrences *recurrences, const Chain *chain)
{
    Term fresh[MAX_CHAIN_LINKS + 1], carried = {0};
    int count = 0;
    for (int i = 0; i < chain->terms.count; i++) {
        Term term = chain->terms.items[i];
        if (!is_carried_into(recurrences, term.value, chain_root(chain)->result))
            fresh[count++] = term;
        else if (carried.value)
            return; /* only one term can be last */
        else
            carried = term;
    }
    int before = present_height(chain), after = balanced_height(count) + (carried.value != NULL);
    if (count < 3 || after >= before || has_invariant_part(recurrences, chain) ||
        !may_change(context, chain_root(chain), "a chain of %d steps becomes a tree of height %d",
                    before, after))
        return;
    Term whole = combine_all(chain, fresh, count);
    chain_replace(chain, carried.value ? chain_combine(chain, carried, whole) : whole);
}

/* ---- Nested minima or maxima, which if-convert leaves as comparisons and selects ---- */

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

/* The outer selects of such pairs, inner ones before those that read them. */
static QuadVec find_nested_extremes(PassContext *context)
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

static void take_carried_operand_last(PassContext *context, Recurrences *recurrences, Quad *outer)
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

void pass_balance(PassContext *context)
{
    ChainVec chains = chains_find(context);
    QuadVec extremes = find_nested_extremes(context);
    if (chains.count == 0 && extremes.count == 0)
        return;
    Recurrences recurrences = recurrences_find(context->function, context->arena);
    for (int i = 0; i < extremes.count; i++)
        take_carried_operand_last(context, &recurrences, extremes.items[i]);
    for (int i = 0; i < chains.count; i++)
        balance(context, &recurrences, &chains.items[i]);
}
