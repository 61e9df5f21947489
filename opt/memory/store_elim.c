/* Dead store elimination.
 *
 *     x := 1; y := 2; x := 3     =>   y := 2; x := 3
 *
 * A store or a clear goes if nothing in the program reads its object; if on every path it is
 * overwritten, or its object dies, before it can be read; or if it writes what is already there.
 * A check between two stores does not matter: if it fails, nobody sees memory again. */
#include "opt/analysis/match.h"
#include "opt/edit/loop_form.h"
#include "opt/memory/available.h"
#include "opt/memory/store_elim_clears.h"
#include "opt/passes.h"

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
    if (function->slots.count > 0 && has_large_clear(function)) {
        forest = loops_normalize(function, context->arena);
        sink_clears(context, forest->dominators);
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
