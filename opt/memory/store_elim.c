/* Dead store elimination.
 *
 *     x := 1; y := 2; x := 3     =>   y := 2; x := 3
 *
 * A store or a clear goes if nothing in the program reads its object; if on every path it is
 * overwritten, or its object dies, before it can be read; or if it writes what is already there.
 * A check between two stores does not matter: if it fails, nobody sees memory again.
 *
 * Every call clears its local arrays. That is wasted on a path that returns without using them, so
 * a large clear first sinks past such branches. It goes if a loop then fills the array. */
#include "ir/arithmetic.h"
#include "opt/analysis/induction.h"
#include "opt/edit/loop_form.h"
#include "opt/memory/available.h"
#include "opt/passes.h"

enum {
    MAX_CLEARS = 32, /* that sink in one function */
    MAX_FILL_BLOCKS = 16
};

/* ---- Sinking clears ---- */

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

static void find_large_clears(const PassContext *context, Spans *spans)
{
    int least_size = threshold(context, PARAM_STORE_ELIM_LARGE_CLEAR);
    for (const Block *block = context->function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad && spans->count < MAX_CLEARS; quad = quad->next)
            if (quad->op == OP_CLEAR && quad->size >= least_size &&
                arg(quad, 0)->kind == VALUE_ADDRESS && arg(quad, 0)->object->kind == OBJECT_SLOT)
                spans->items[spans->count++] = (Span){quad, INT32_MAX, -1};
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

static void sink_clears(PassContext *context, Spans *spans, const Dominators *dominators)
{
    for (const Block *block = context->function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            for (int i = 0; i < quad->arg_count; i++)
                if (arg(quad, i)->kind == VALUE_ADDRESS)
                    note_use(spans, &quad->args[i], dominators);
    for (int i = 0; i < spans->count; i++)
        if (spans->items[i].last >= 0)
            sink_clear(context, &spans->items[i], dominators);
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

/* Whether the loop reads nothing of the location, and has overwritten all of it when it ends. */
static bool loop_overwrites(AccessTable *table, const Loop *loop, const Location *location)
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

/* ---- Dead stores ---- */

typedef struct {
    PassContext *context;
    Available available;
    const Quad **visitor;     /* by block id: the store whose walk last came here */
    const LoopForest *forest; /* NULL unless there is a large clear */
    BlockVec pending;
    int steps_left;
} StoreElim;

typedef enum {
    FATE_OPEN,
    FATE_DEAD,
    FATE_MAY_BE_READ
} Fate;

static bool overwrites(const Access *access, const Location *location)
{
    const Quad *quad = access->quad;
    if (!quad->block || quad->op == OP_CALL || !op_is(quad->op, OP_WRITES))
        return false;
    if (quad->op == OP_DISPOSE)
        return access->location.address.base == location->address.base;
    return location_covers(&access->location, location);
}

/* Takes from the location what a store overwrites at either end of it. */
static void trim(Location *location, const Access *access)
{
    const Location *stored = &access->location;
    if (!access->quad->block || access->quad->op != OP_STORE || !location_covers(location, stored))
        return;
    bool is_at_start = stored->address.constant == location->address.constant;
    if (is_at_start ||
        stored->address.constant - location->address.constant == location->size - stored->size)
        location->size -= stored->size;
    if (is_at_start)
        location->address.constant += stored->size;
}

static Fate fate_in_block(StoreElim *elim, const Block *block, int first, Location *location)
{
    Accesses accesses = table_accesses(&elim->available.table, block);
    for (int i = first; i < accesses.count; i++) {
        if (--elim->steps_left < 0 || access_may_touch(&accesses.items[i], location, ACCESS_READ))
            return FATE_MAY_BE_READ;
        if (overwrites(&accesses.items[i], location))
            return FATE_DEAD;
        trim(location, &accesses.items[i]);
    }
    if (block->last->op != OP_RETURN)
        return FATE_OPEN;
    const Object *object = target_object(&location->target);
    bool dies = block->function == block->function->program->main ||
                (object && object->kind == OBJECT_SLOT);
    return dies ? FATE_DEAD : FATE_MAY_BE_READ;
}

static void visit_successors(StoreElim *elim, const Block *block, const Quad *store)
{
    elim->steps_left -= block->succs.count;
    for (int i = 0; i < block->succs.count && elim->steps_left >= 0; i++) {
        Block *next = successor(block, i);
        if (elim->visitor[next->id] != store)
            VEC_PUSH(elim->context->arena, &elim->pending, next);
        elim->visitor[next->id] = store;
    }
}

static bool enters_filling_loop(StoreElim *elim, const Quad *store, const Block *block,
                                const Location *location)
{
    const Loop *loop = elim->forest ? innermost_loop(elim->forest, block) : NULL;
    return store->op == OP_CLEAR && loop && loop->header == block &&
           !loop_contains(loop, store->block) &&
           loop_overwrites(&elim->available.table, loop, location);
}

/* Follows the paths from the access with that index. It gives up on one that comes round to where
 * the address is computed, since the same names then stand for another place. */
static bool is_dead(StoreElim *elim, const Block *block, int index)
{
    const Access *store = &table_accesses(&elim->available.table, block).items[index];
    Location location = store->location;
    elim->steps_left = elim->available.table.max_steps;
    elim->pending.count = 0;
    Fate fate = fate_in_block(elim, block, index + 1, &location);
    if (fate != FATE_OPEN)
        return fate == FATE_DEAD;
    visit_successors(elim, block, store->quad);
    while (elim->pending.count > 0 && elim->steps_left >= 0) {
        const Block *next = VEC_POP(&elim->pending);
        if (location_depends_on(&location, next))
            return false;
        if (enters_filling_loop(elim, store->quad, next, &location))
            continue;
        Location left = location;
        fate = fate_in_block(elim, next, 0, &left);
        if (fate == FATE_MAY_BE_READ)
            return false;
        if (fate == FATE_OPEN)
            visit_successors(elim, next, store->quad);
    }
    return elim->steps_left >= 0;
}

static bool changes_nothing(StoreElim *elim, const Quad *store, int index)
{
    const Available *available = &elim->available;
    if (store->op != OP_STORE)
        return false;
    const Value *value = operand(store, 1);
    if (!(is_constant(value) || defined_by(value, OP_LOAD)) ||
        !find_available(&elim->available, store->block, index) || available->gap)
        return false;
    for (int i = 0; i < available->stops.count; i++)
        if (available->stops.items[i].value && available->stops.items[i].value != value)
            return false;
    return !available->only_value || available->only_value == value;
}

static const char *reason_to_remove(StoreElim *elim, const Access *access, int index)
{
    const Quad *quad = access->quad;
    if (quad->op != OP_STORE && quad->op != OP_CLEAR && quad->op != OP_MOVE)
        return NULL;
    if (!is_ever_accessed(elim->context->modref, &access->location.target, ACCESS_READ))
        return "nothing in the program reads this";
    if (is_dead(elim, quad->block, index))
        return "this is overwritten, or its life ends, before anything reads it";
    if (changes_nothing(elim, quad, index))
        return "the same value lies there already";
    return NULL;
}

void pass_store_elim(PassContext *context)
{
    Function *function = context->function;
    const LoopForest *forest = NULL;
    Spans clears = {0};
    if (function->slots.count > 0)
        find_large_clears(context, &clears);
    if (clears.count > 0) {
        forest = loops_normalize(function, context->arena);
        sink_clears(context, &clears, forest->dominators);
    }
    StoreElim elim = {
        .context = context,
        .forest = forest,
        .available = available_new(aliases_find(context->modref, function, context->arena)),
        .visitor = NEW_ARRAY(context->arena, const Quad *, function->block_count),
    };
    for (const Block *block = function->entry; block; block = block->next) {
        Accesses accesses = table_accesses(&elim.available.table, block);
        for (int i = 0; i < accesses.count; i++) {
            const char *reason = reason_to_remove(&elim, &accesses.items[i], i);
            if (reason && may_change(context, accesses.items[i].quad, "%s", reason))
                quad_remove(accesses.items[i].quad);
        }
    }
}
