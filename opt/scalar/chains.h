/* Chains of one associative operator, such as `a + b - c + d`, taken apart into their terms so
 * that reassociate and balance can put them together in another shape. */
#ifndef OPT_SCALAR_CHAINS_H
#define OPT_SCALAR_CHAINS_H

#include "opt/analysis/loops.h"
#include "opt/pass.h"

/* A longer chain is taken as several. */
enum {
    MAX_CHAIN_LINKS = 63
};

/* One of the quadruples of a chain. Only its parent reads its result. */
typedef struct {
    Quad *quad;
    int parent;   /* an earlier link; -1 for link 0, the root */
    int position; /* grows along the block */
} Link;

typedef struct {
    Value *value;
    bool is_negated;
    int reader; /* the link before which the value is certainly there */
} Term;

typedef struct {
    Opcode op; /* OP_ADD stands for subtraction and negation too */
    VEC(Link) links;
    VEC(Term) terms; /* from left to right */
} Chain;

typedef VEC(Chain) ChainVec;

/* The chains of two or more quadruples. They share none, so each can be rebuilt on its own. Those
 * of reals count only at LEVEL_FAST. */
ChainVec chains_find(PassContext *context);

static inline Quad *chain_root(const Chain *chain)
{
    return chain->links.items[0].quad;
}

/* A link that is only a copy does no work. */
static inline bool link_computes(const Link *link)
{
    return link->quad->op != OP_COPY;
}

/* Emits `a op b`, no later than needed, so that the terms do not all wait in registers. */
Term chain_combine(const Chain *chain, Term a, Term b);

/* Removes the old quadruples. The root's result stays, and now holds `whole`. */
void chain_replace(const Chain *chain, Term whole);

/* A recurrence is a path of quadruples from a loop's phi to its value in the next iteration. A
 * processor overlaps the rest of an iteration with other iterations, but not these paths, so a new
 * shape must not make them longer. */
typedef struct {
    const LoopForest *loops;
    /* By variable id: the phis of its innermost loop that it is computed from, and those whose next
     * value is computed from it. Phis that stand 64 places apart share a bit, which at worst shows
     * a recurrence where there is none. */
    uint64_t *depends_on, *feeds;
} Recurrences;

Recurrences recurrences_find(const Function *function, Arena *arena);

/* Whether `input`, from which `result` is computed, depends on an earlier iteration's `result`. */
bool is_carried_into(const Recurrences *recurrences, const Value *input, const Value *result);

#endif
