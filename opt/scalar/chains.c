/* Finding and rebuilding chains of one associative operator. */
#include "opt/scalar/chains.h"

#include "opt/analysis/match.h"

typedef struct {
    Arena *arena;
    int *positions; /* by the id of a quadruple's result */
    bool *is_taken; /* likewise */
} Search;

static Opcode family_of(const Quad *quad)
{
    return quad->op == OP_SUB || quad->op == OP_NEG ? OP_ADD : quad->op;
}

static bool extends_chain(const Quad *root, const Value *value)
{
    return is_set_in(value, root->block) && has_one_use(value) &&
           (value->def->op == OP_COPY || family_of(value->def) == family_of(root));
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
    if (!op_is(family_of(quad), OP_ASSOCIATES) || is_vector(quad->type) ||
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
            Chain chain = {.op = family_of(quad)};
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
