/* Loop-invariant code motion.
 *
 *     while i <= limit - 2 do ...   =>   $1 := limit - 2; while i <= $1 do ...
 *
 * Inner loops come first, so a quadruple can rise through a whole nest in one run.
 *
 * A check, a division or a load may fault, and the loop might never have reached it. It moves only
 * if it is *certain*: the first iteration gets to it before any exit, call, inner cycle or check
 * that stays. Stores do not matter, for memory is never seen again after a fault. A load that
 * cannot fault need not be certain. */
#include "opt/loop/licm.h"

#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    /* Code under this many `if`s is taken to run too seldom to be worth a register. */
    RARE_NESTING = 2,
    MAX_ADDRESS_DEPTH = 4
};

typedef struct {
    LoopWork *work;
    const Loop *loop;
    LoopMemory *memory; /* found when the first load asks */
    bool may_have_stopped;
} Motion;

/* A constant offset from an address, which an instruction adds for nothing. */
static bool is_displacement(const Quad *quad)
{
    return quad->op == OP_FIELD || (quad->op == OP_ARRAY && is_constant(arg(quad, 1)));
}

/* A displacement stays in the loop until a quadruple that moves takes it along. */
static bool is_available(const Loop *loop, const Value *value)
{
    for (int depth = 0; depth < MAX_ADDRESS_DEPTH && !is_invariant(loop, value); depth++) {
        if (!is_displacement(value->def))
            return false;
        value = arg(value->def, 0);
    }
    return is_invariant(loop, value);
}

static bool operands_are_available(const Loop *loop, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (!is_available(loop, arg(quad, i)))
            return false;
    return true;
}

static bool is_only_accessed(const Value *address)
{
    for (const Use *use = address->uses; use; use = use->next)
        if (!use_is_address(use))
            return false;
    return true;
}

static bool can_hoist_load(Motion *motion, const Quad *load, bool is_certain)
{
    const Aliases *aliases = work_aliases(motion->work);
    Location place = location_of(aliases, load);
    if (!is_certain && !is_safe_to_load(aliases, &place))
        return false;
    if (!motion->memory)
        motion->memory = loop_memory_find(aliases, motion->loop);
    return !loop_may_access(motion->memory, &place, ACCESS_WRITE);
}

static bool should_hoist(Motion *motion, const Quad *quad, bool is_certain)
{
    if (!operands_are_available(motion->loop, quad))
        return false;
    if (quad_is_pure(quad))
        return !is_displacement(quad) || !is_only_accessed(quad->result);
    if (quad->op == OP_LOAD)
        return can_hoist_load(motion, quad, is_certain);
    return is_certain && (quad_is_expression(quad) || op_is(quad->op, OP_CHECKS));
}

static void hoist(const Loop *loop, Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (!is_invariant(loop, arg(quad, i)))
            hoist(loop, arg(quad, i)->def);
    Block *preheader = loop_preheader(loop);
    quad_insert(quad, preheader, preheader->last);
}

static void hoist_from_block(Motion *motion, Block *block, bool is_rare)
{
    const Loop *loop = motion->loop;
    bool always_runs = runs_every_iteration(loop, block);
    for (Quad *quad = block_body(block), *next; quad != block->last; quad = next) {
        next = quad->next;
        if (!is_rare && should_hoist(motion, quad, always_runs && !motion->may_have_stopped) &&
            may_change(motion->work->context, quad,
                       "moved out of the loop, which cannot change it"))
            hoist(loop, quad);
        else if (quad_is_open_check(quad) || quad->op == OP_CALL)
            motion->may_have_stopped = true;
    }
}

/* An edge that leaves the loop, or goes back in its order, may keep later blocks from running. */
static bool may_stop_iteration(const Loop *loop, const Block *block)
{
    const int *place = loop->forest->place;
    for (int i = 0; i < block->succs.count; i++) {
        const Block *next = successor(block, i);
        if (!loop_contains(loop, next) || place[next->id] <= place[block->id])
            return true;
    }
    return false;
}

/* How many `if`s of the loop a block lies under, given the same for those before it. */
static int nesting_of(const Loop *loop, const Block *block, const int *nesting)
{
    const LoopForest *forest = loop->forest;
    if (runs_every_iteration(loop, block))
        return 0;
    const Block *above = immediate_dominator(forest->dominators, block);
    bool is_arm = block->preds.count == 1 && above->succs.count > 1 &&
                  innermost_loop(forest, above) == loop && !may_stop_iteration(loop, above);
    return nesting[forest->place[above->id] - forest->place[loop->header->id]] + is_arm;
}

static bool hoist_from_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    Motion motion = {.work = work, .loop = loop};
    int *nesting = NEW_ARRAY(work->context->arena, int, loop->block_count);
    for (int i = 0; i < loop->block_count; i++) {
        Block *block = loop->blocks[i];
        nesting[i] = nesting_of(loop, block, nesting);
        if (innermost_loop(loop->forest, block) == loop)
            hoist_from_block(&motion, block, nesting[i] >= RARE_NESTING);
        motion.may_have_stopped |= may_stop_iteration(loop, block);
    }
    return false;
}

void licm_hoist(PassContext *context, const Aliases *aliases, const Loop *loop)
{
    hoist_from_loop(&(LoopWork){.context = context, .loop = loop, .aliases = aliases});
}

void pass_licm(PassContext *context)
{
    rewrite_loops(context, hoist_from_loop, 1);
}
