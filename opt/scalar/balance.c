/* Tree-height reduction.
 *
 *     ((a + b) + c) + d   =>   (a + b) + (c + d)
 *
 * The work is the same, but the processor can do the two inner sums at once. A term that comes from
 * the previous iteration's result goes in last, so that iterations never wait longer for each
 * other; extremes.c does the same for minima and maxima. Reals move only under -Ofast. */
#include "opt/passes.h"
#include "opt/scalar/chains.h"
#include "opt/scalar/extremes.h"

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

void pass_balance(PassContext *context)
{
    ChainVec chains = chains_find(context);
    QuadVec extremes = nested_extremes_find(context);
    if (chains.count == 0 && extremes.count == 0)
        return;
    Recurrences recurrences = recurrences_find(context->function, context->arena);
    for (int i = 0; i < extremes.count; i++)
        take_carried_operand_last(context, &recurrences, extremes.items[i]);
    for (int i = 0; i < chains.count; i++)
        balance(context, &recurrences, &chains.items[i]);
}
