/* Every call clears its local arrays. That is wasted on a path that returns without using them,
 * and where the program begins by filling them itself. */
#include "opt/memory/store_elim_clears.h"

#include "ir/arithmetic.h"
#include "opt/analysis/induction.h"

enum {
    LARGE_CLEAR = 64, /* bytes */
    MAX_CLEARS = 32,  /* that sink in one function */
    MAX_FILL_BLOCKS = 16
};

static bool is_large_clear(const Quad *quad)
{
    return quad->op == OP_CLEAR && quad->size >= LARGE_CLEAR;
}

bool has_large_clear(const Function *function)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (is_large_clear(quad))
                return true;
    return false;
}

/* ---- Sinking ---- */

/* The other uses of a cleared slot, as the span of their blocks in the dominator tree's preorder.
 */
typedef struct {
    Quad *clear;
    int first, last;
} Span;

typedef struct {
    Span items[MAX_CLEARS];
    int count;
} Spans;

static void find_clears(Spans *spans, BlockVec order)
{
    for (int i = 0; i < order.count; i++)
        for (Quad *quad = order.items[i]->first; quad && spans->count < MAX_CLEARS;
             quad = quad->next)
            if (is_large_clear(quad) && arg(quad, 0)->kind == VALUE_ADDRESS &&
                arg(quad, 0)->object->kind == OBJECT_SLOT)
                spans->items[spans->count++] = (Span){quad, order.count, -1};
}

static void note_use(Spans *spans, const Use *use, const Dominators *dominators)
{
    int place = dominators->nodes[use_block(use)->id].first;
    for (Span *span = spans->items; span < spans->items + spans->count; span++)
        if (use->value == arg(span->clear, 0) && use->quad != span->clear) {
            span->first = MIN(span->first, place);
            span->last = MAX(span->last, place);
        }
}

/* A successor with no other way in runs at most once for each run of the block. */
static Block *successor_with_all_uses(const Block *block, const Span *span,
                                      const Dominators *dominators)
{
    for (int i = 0; i < block->succs.count; i++) {
        Block *next = successor(block, i);
        const DomNode *node = &dominators->nodes[next->id];
        if (next->preds.count == 1 && node->first <= span->first && span->last <= node->last)
            return next;
    }
    return NULL;
}

static void sink_clear(PassContext *context, const Span *span, const Dominators *dominators)
{
    Block *home = span->clear->block, *best = home;
    for (Block *next; (next = successor_with_all_uses(home, span, dominators)); home = next)
        if (home->succs.count > 1)
            best = next;
    if (best != span->clear->block &&
        may_change(context, span->clear, "cleared only on the path that uses it"))
        quad_insert(span->clear, best, block_body(best));
}

void sink_clears(PassContext *context, const Dominators *dominators)
{
    Spans spans = {0};
    find_clears(&spans, dominators->preorder);
    for (const Block *block = context->function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            for (int i = 0; i < quad->arg_count; i++)
                if (arg(quad, i)->kind == VALUE_ADDRESS)
                    note_use(&spans, &quad->args[i], dominators);
    for (int i = 0; i < spans.count; i++)
        if (spans.items[i].last >= 0)
            sink_clear(context, &spans.items[i], dominators);
}

/* ---- Loops that fill ---- */

/* `repeats` is the loop's repeat count. */
static bool store_fills(const Aliases *aliases, Inductions *inductions, const Quad *store,
                        const ExitTest *test, int64_t repeats, const Location *location)
{
    const Loop *loop = inductions->loop;
    const Affine *address = affine_of(inductions, arg(store, 0));
    if (!address || address->first.term_count > 0 || !runs_every_iteration(loop, store->block))
        return false;
    int64_t step = constant_step(address);
    int64_t count =
        repeats + dominates(loop->forest->dominators, store->block, test->branch->block);
    if (step != store->size && step != -store->size)
        return false;
    Location filled = location_at(aliases, address->first.base, store->type, count * store->size);
    int64_t start = wrapping_add(address->first.constant, step < 0 ? (count - 1) * step : 0);
    filled.address.constant = wrapping_add(filled.address.constant, start);
    return location_covers(&filled, location);
}

bool loop_overwrites(AccessTable *table, const Loop *loop, const Location *location)
{
    Arena *arena = table->aliases->arena;
    Inductions inductions = {.arena = arena, .loop = loop};
    ExitTest test;
    int64_t repeats = 0;
    if (loop->height > MAX_LOOP_HEIGHT || loop->block_count > MAX_FILL_BLOCKS ||
        loop_exits(loop, arena).count != 1 || !find_exit_test(&inductions, &test) ||
        !constant_repeat_count(&test, &repeats) || repeats > INT32_MAX)
        return false;
    bool is_filled = false;
    int steps_left = table->max_steps;
    for (int i = 0; i < loop->block_count; i++) {
        Accesses accesses = table_accesses(table, loop->blocks[i]);
        for (const Access *at = accesses.items; at < accesses.items + accesses.count; at++) {
            if (--steps_left < 0 || access_may_touch(at, location, ACCESS_READ))
                return false;
            is_filled |=
                at->quad->block && at->quad->op == OP_STORE &&
                store_fills(table->aliases, &inductions, at->quad, &test, repeats, location);
        }
    }
    return is_filled;
}
