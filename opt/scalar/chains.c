/* Finding and rebuilding chains of one associative operator, and finding recurrences. */
#include "opt/scalar/chains.h"

#include "opt/analysis/match.h"

/* ---- Chains ---- */

typedef struct {
    Arena *arena;
    int *positions; /* by the id of a quadruple's result */
    bool *is_taken; /* likewise */
} Search;

static Opcode chain_operator(const Quad *quad)
{
    return quad->op == OP_SUB || quad->op == OP_NEG ? OP_ADD : quad->op;
}

static bool extends_chain(const Quad *root, const Value *value)
{
    return is_set_in(value, root->block) && has_one_use(value) &&
           (value->def->op == OP_COPY || chain_operator(value->def) == chain_operator(root));
}

/* Only a constant is fetched from behind a copy: a variable there may be another chain's link. */
static Value *term_value(const Quad *quad, int index)
{
    return is_constant(operand(quad, index)) ? operand(quad, index) : arg(quad, index);
}

static void add_link(Search *search, Chain *chain, Quad *quad, int parent, bool is_negated)
{
    int own = chain->links.count;
    search->is_taken[quad->result->id] = true;
    VEC_PUSH(search->arena, &chain->links,
             ((Link){quad, parent, search->positions[quad->result->id]}));
    for (int i = 0; i < quad->arg_count; i++) {
        bool negates = is_negated != (quad->op == OP_NEG || (quad->op == OP_SUB && i == 1));
        if (chain->links.count < MAX_CHAIN_LINKS && extends_chain(chain_root(chain), arg(quad, i)))
            add_link(search, chain, arg(quad, i)->def, own, negates);
        else
            VEC_PUSH(search->arena, &chain->terms, ((Term){term_value(quad, i), negates, own}));
    }
}

static bool starts_chain(const PassContext *context, const Quad *quad)
{
    if (!op_is(chain_operator(quad), OP_ASSOCIATES) || is_vector(quad->type) ||
        (quad->type == TYPE_REAL && context->level != LEVEL_FAST))
        return false;
    return extends_chain(quad, arg(quad, 0)) || extends_chain(quad, arg(quad, quad->arg_count - 1));
}

ChainVec chains_find(PassContext *context)
{
    int value_count = context->function->value_count;
    Search search = {context->arena, NEW_ARRAY(context->arena, int, value_count),
                     NEW_ARRAY(context->arena, bool, value_count)};
    ChainVec chains = {0};
    for (Block *block = context->function->entry; block; block = block->next) {
        int position = 0;
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad->result)
                search.positions[quad->result->id] = position++;
        /* Backwards, so that a root comes before its links. */
        for (Quad *quad = block->last; quad; quad = quad->prev) {
            if (!quad->result || search.is_taken[quad->result->id] || !starts_chain(context, quad))
                continue;
            Chain chain = {.op = chain_operator(quad)};
            add_link(&search, &chain, quad, -1, false);
            VEC_PUSH(context->arena, &chains, chain);
        }
    }
    return chains;
}

Term chain_combine(const Chain *chain, Term a, Term b)
{
    const Link *links = chain->links.items;
    int later = links[a.reader].position > links[b.reader].position ? a.reader : b.reader;
    Builder builder = builder_before(links[later].quad);
    if (a.is_negated == b.is_negated)
        return (Term){emit_binary(&builder, chain->op, a.value, b.value), a.is_negated, later};
    Value *plus = a.is_negated ? b.value : a.value, *minus = a.is_negated ? a.value : b.value;
    return (Term){emit_binary(&builder, OP_SUB, plus, minus), false, later};
}

void chain_replace(const Chain *chain, Term whole)
{
    Quad *root = chain_root(chain);
    Builder builder = builder_before(root);
    Value *value = whole.is_negated ? emit_unary(&builder, OP_NEG, whole.value) : whole.value;
    /* Other chains may hold the root's result as a term. A value without readers is a new one. */
    if (value->def && !value->uses)
        quad_set_result(value->def, root->result);
    else
        emit_copy(&builder, root->result, value);
    for (int i = 0; i < chain->links.count; i++)
        quad_remove(chain->links.items[i].quad);
}

/* ---- Recurrences: one sweep forwards from the phis of loops, and one backwards ---- */

/* In the loop itself, and not in one inside it. */
static bool is_set_directly_in(const Value *value, const Loop *loop)
{
    return value->def && innermost_loop(loop->forest, value->def->block) == loop;
}

static bool starts_recurrence(const Quad *quad, const Loop *loop)
{
    return quad->op == OP_PHI && quad->block == loop->header;
}

/* `place` is that of the quadruple in its block, which tells the phis of a loop apart. */
static void sweep_forwards(Recurrences *recurrences, const Quad *quad, int place, const Loop *loop)
{
    uint64_t own = starts_recurrence(quad, loop) ? UINT64_C(1) << place % 64 : 0;
    uint64_t inherited = 0;
    for (int i = 0; i < quad->arg_count; i++) {
        if (is_set_directly_in(arg(quad, i), loop)) {
            recurrences->feeds[arg(quad, i)->id] |= own;
            inherited |= recurrences->depends_on[arg(quad, i)->id];
        }
    }
    recurrences->depends_on[quad->result->id] = own ? own : inherited;
}

static void sweep_backwards(Recurrences *recurrences, const Quad *quad, const Loop *loop)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (is_set_directly_in(arg(quad, i), loop))
            recurrences->feeds[arg(quad, i)->id] |= recurrences->feeds[quad->result->id];
}

Recurrences recurrences_find(const Function *function, Arena *arena)
{
    Recurrences recurrences = {
        .loops = loops_find(function, arena),
        .depends_on = NEW_ARRAY(arena, uint64_t, function->value_count),
        .feeds = NEW_ARRAY(arena, uint64_t, function->value_count),
    };
    BlockVec order = recurrences.loops->order;
    for (int i = 0; i < order.count; i++) {
        const Loop *loop = innermost_loop(recurrences.loops, order.items[i]);
        int place = 0;
        for (const Quad *quad = order.items[i]->first; loop && quad; quad = quad->next)
            if (quad->result)
                sweep_forwards(&recurrences, quad, place++, loop);
    }
    for (int i = order.count - 1; i >= 0; i--) {
        const Loop *loop = innermost_loop(recurrences.loops, order.items[i]);
        for (const Quad *quad = order.items[i]->last; loop && quad; quad = quad->prev)
            if (quad->result && !starts_recurrence(quad, loop))
                sweep_backwards(&recurrences, quad, loop);
    }
    return recurrences;
}

bool is_carried_into(const Recurrences *recurrences, const Value *input, const Value *result)
{
    const Loop *loop = innermost_loop(recurrences->loops, result->def->block);
    return loop && is_set_directly_in(input, loop) &&
           (recurrences->depends_on[input->id] & recurrences->feeds[result->id]);
}
