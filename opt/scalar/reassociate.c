/* Reassociation.
 *
 *     (a + 1) + (b + 2)            =>   (a + b) + 3
 *     row + j + 1, in a loop on j  =>   (row + 1) + j, and licm takes the first sum out
 *     s + a[i] + b[i]              =>   s + (a[i] + b[i]), so iterations wait for one sum only
 *
 * Each term of a chain gets a rank: the more often it changes, the higher. The chain is rebuilt
 * from the lowest rank up, with its constants gathered, if that lowers the ranks at which work is
 * done. Integers wrap around, so any order gives the same result; reals move only under -Ofast. */
#include "ir/arithmetic.h"
#include "opt/passes.h"
#include "opt/scalar/chains.h"

enum {
    MAX_LOOPS_CLIMBED = 8
};

typedef struct {
    PassContext *context;
    Recurrences recurrences;
    int *depths; /* by variable id: that of the innermost loop in which the value changes */
} Ranking;

typedef struct {
    Term term;
    int rank;
} RankedTerm;

/* The terms of a chain in their new order, from the lowest rank up. */
typedef struct {
    RankedTerm items[MAX_CHAIN_LINKS + 1];
    int count;
} TermOrder;

/* The depth of the innermost loop around `block` in which `value` changes. */
static int depth_seen_from(const Ranking *ranking, const Value *value, const Block *block)
{
    if (!value->def)
        return 0;
    const Loop *loop = innermost_loop(ranking->recurrences.loops, block);
    for (int i = 0; i < MAX_LOOPS_CLIMBED && loop && is_invariant(loop, value); i++)
        loop = loop->parent;
    return loop ? MIN(loop->depth, ranking->depths[value->id]) : 0;
}

static void find_depths(Ranking *ranking)
{
    const LoopForest *loops = ranking->recurrences.loops;
    for (int i = 0; i < loops->order.count; i++) {
        const Block *block = loops->order.items[i];
        const Loop *loop = innermost_loop(loops, block);
        for (const Quad *quad = block->first; loop && quad; quad = quad->next) {
            if (!quad->result)
                continue;
            int depth = quad_is_pure(quad) ? 0 : loop->depth;
            for (int j = 0; j < quad->arg_count && depth < loop->depth; j++) {
                int seen = depth_seen_from(ranking, arg(quad, j), block);
                depth = MAX(depth, seen);
            }
            ranking->depths[quad->result->id] = depth;
        }
    }
}

static int rank_of(const Ranking *ranking, const Chain *chain, const Value *value)
{
    const Quad *root = chain_root(chain);
    return depth_seen_from(ranking, value, root->block) +
           is_carried_into(&ranking->recurrences, value, root->result);
}

/* An operation costs one more than the highest rank among the terms below it. */
static int present_cost(const Ranking *ranking, const Chain *chain)
{
    int ranks[MAX_CHAIN_LINKS] = {0};
    for (int i = 0; i < chain->terms.count; i++) {
        Term term = chain->terms.items[i];
        int rank = rank_of(ranking, chain, term.value);
        ranks[term.reader] = MAX(ranks[term.reader], rank);
    }
    int cost = 0;
    for (int i = chain->links.count - 1; i >= 0; i--) {
        const Link *link = &chain->links.items[i];
        cost += link_computes(link) ? ranks[i] + 1 : 0;
        if (i > 0)
            ranks[link->parent] = MAX(ranks[link->parent], ranks[i]);
    }
    return cost;
}

static int cost_in_order(const TermOrder *order)
{
    int cost = 0;
    bool all_negated = true;
    for (int i = 0; i < order->count; i++) {
        cost += i > 0 ? order->items[i].rank + 1 : 0;
        all_negated &= order->items[i].term.is_negated;
    }
    return all_negated ? cost + order->items[order->count - 1].rank + 1 : cost;
}

/* After the terms of the same rank. */
static void insert_by_rank(TermOrder *order, Term term, int rank)
{
    int place = order->count++;
    for (; place > 0 && order->items[place - 1].rank > rank; place--)
        order->items[place] = order->items[place - 1];
    order->items[place] = (RankedTerm){term, rank};
}

/* Takes `-term` out of the order, if it is there. */
static bool cancel(TermOrder *order, Term term)
{
    int place = 0;
    while (place < order->count && (order->items[place].term.value != term.value ||
                                    order->items[place].term.is_negated == term.is_negated))
        place++;
    if (place == order->count)
        return false;
    for (order->count--; place < order->count; place++)
        order->items[place] = order->items[place + 1];
    return true;
}

/* The constant c for which `x op c` is x. */
static Scalar identity_of(Opcode op, Type type)
{
    if (op == OP_MUL)
        return type == TYPE_REAL ? (Scalar){.real = 1} : (Scalar){.integer = 1};
    if (op == OP_AND)
        return (Scalar){.integer = type == TYPE_BOOLEAN ? 1 : -1};
    return (Scalar){0};
}

/* The constant goes last among the terms of the lowest rank. A sum shows `x - 3`, not `x + -3`. */
static void add_constant(TermOrder *order, const Chain *chain, Scalar constant)
{
    const Quad *root = chain_root(chain);
    bool is_negated = chain->op == OP_ADD && root->type == TYPE_INTEGER && constant.integer < 0 &&
                      order->count > 0 && !order->items[0].term.is_negated;
    if (is_negated)
        constant.integer = wrapping_sub(0, constant.integer);
    Term term = {constant_of(root->block->function->program, root->type, constant), is_negated, 0};
    if (order->count > 0)
        term.reader = order->items[0].term.reader;
    insert_by_rank(order, term, order->count > 0 ? order->items[0].rank : 0);
}

static void order_terms(const Ranking *ranking, const Chain *chain, TermOrder *order)
{
    Type type = chain_root(chain)->type;
    Scalar identity = identity_of(chain->op, type), constant = identity;
    order->count = 0;
    for (int i = 0; i < chain->terms.count; i++) {
        Term term = chain->terms.items[i];
        if (is_constant(term.value))
            constant = arithmetic_apply(term.is_negated ? OP_SUB : chain->op, type, constant,
                                        term.value->constant);
        else if (!cancel(order, term))
            insert_by_rank(order, term, rank_of(ranking, chain, term.value));
    }
    if (order->count == 0 || constant.integer != identity.integer)
        add_constant(order, chain, constant);
}

static void reassociate(const Ranking *ranking, const Chain *chain)
{
    TermOrder order;
    order_terms(ranking, chain, &order);
    if (cost_in_order(&order) >= present_cost(ranking, chain) ||
        !may_change(ranking->context, chain_root(chain), "%s",
                    order.count < chain->terms.count
                        ? "constants are gathered, and opposite terms cancel"
                        : "the terms that change least are combined first"))
        return;
    Term whole = order.items[0].term;
    for (int i = 1; i < order.count; i++)
        whole = chain_combine(chain, whole, order.items[i].term);
    chain_replace(chain, whole);
}

void pass_reassociate(PassContext *context)
{
    ChainVec chains = chains_find(context);
    if (chains.count == 0)
        return;
    Ranking ranking = {
        .context = context,
        .recurrences = recurrences_find(context->function, context->arena),
        .depths = NEW_ARRAY(context->arena, int, context->function->value_count),
    };
    find_depths(&ranking);
    for (int i = 0; i < chains.count; i++)
        reassociate(&ranking, &chains.items[i]);
}
