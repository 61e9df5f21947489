/* Loop-invariant code motion.
 *
 *     while i <= limit - 2 do ...   =>   $1 := limit - 2; while i <= $1 do ...
 *
 * Inner loops come first, so a quadruple can rise through a whole nest in one run.
 *
 * A check, a division or a load may fault, and the loop might never have reached it. It moves only
 * if it is *certain*: the first iteration gets to it before any exit, call, inner cycle or check
 * that stays. Stores do not matter, for memory is never seen again after a fault. A load that
 * cannot fault need not be certain. A call of a function that only computes moves like a load.
 *
 * In `c[j] := a[k]`, the check of k follows that of the counter j. From -O2 on it can *overtake*
 * it: the check of j's first value is repeated before the loop, so the first error stays the same.
 */
#include "opt/classic/licm.h"

#include "opt/analysis/match.h"
#include "opt/analysis/speculation.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    MAX_ADDRESS_DEPTH = 4,
    MAX_OVERTAKEN = 4
};

typedef enum {
    STAYS,
    MAY_MOVE,
    MAY_MOVE_IF_CERTAIN
} Verdict;

typedef struct {
    LoopWork *work;
    const Loop *loop;
    LoopMemory *memory;      /* see memory_of */
    Frequencies frequencies; /* found when a block may be rare */
    bool may_have_stopped;
    const Quad *overtaken[MAX_OVERTAKEN]; /* checks passed so far, and not yet repeated */
    int overtaken_count;
} Motion;

/* A constant offset from an address, which an instruction adds for nothing. */
static bool is_displacement(const Quad *quad)
{
    return quad->op == OP_FIELD || (quad->op == OP_ARRAY && is_constant(arg(quad, 1)));
}

/* A displacement stays in the loop until a quadruple that moves takes it along. */
static bool operands_are_available(const Loop *loop, const Quad *quad, int depth)
{
    for (int i = 0; i < quad->arg_count; i++) {
        const Value *value = arg(quad, i);
        if (!is_invariant(loop, value) &&
            (depth == MAX_ADDRESS_DEPTH || !is_displacement(value->def) ||
             !operands_are_available(loop, value->def, depth + 1)))
            return false;
    }
    return true;
}

static bool is_only_accessed(const Value *address)
{
    for (const Use *use = address->uses; use; use = use->next)
        if (!use_is_address(use))
            return false;
    return true;
}

static const LoopMemory *memory_of(Motion *motion)
{
    if (!motion->memory)
        motion->memory = loop_memory_find(work_aliases(motion->work), motion->loop);
    return motion->memory;
}

static bool is_pure_call(const ModRef *modref, const Quad *quad)
{
    return is_program_call(quad) && function_only_computes(modref, quad->callee);
}

static Verdict judge_load(Motion *motion, const Quad *load)
{
    const Aliases *aliases = work_aliases(motion->work);
    Location place = location_of(aliases, load);
    if (loop_may_access(memory_of(motion), &place, ACCESS_WRITE))
        return STAYS;
    return can_speculate(aliases, &place, loop_preheader(motion->loop)->last) ? MAY_MOVE
                                                                              : MAY_MOVE_IF_CERTAIN;
}

static Verdict judge(Motion *motion, const Quad *quad)
{
    if (!operands_are_available(motion->loop, quad, 0))
        return STAYS;
    if (quad_is_pure(quad))
        return is_displacement(quad) && is_only_accessed(quad->result) ? STAYS : MAY_MOVE;
    if (quad->op == OP_LOAD)
        return judge_load(motion, quad);
    if (is_pure_call(motion->work->context->modref, quad))
        return loop_may_affect(work_aliases(motion->work), memory_of(motion), quad)
                   ? STAYS
                   : MAY_MOVE_IF_CERTAIN;
    return quad_is_expression(quad) || op_is(quad->op, OP_CHECKS) ? MAY_MOVE_IF_CERTAIN : STAYS;
}

static void hoist(const Loop *loop, Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (!is_invariant(loop, arg(quad, i)))
            hoist(loop, arg(quad, i)->def);
    Block *preheader = loop_preheader(loop);
    quad_insert(quad, preheader, preheader->last);
}

/* ---- Overtaking checks ---- */

static bool can_be_overtaken(Motion *motion, const Quad *check)
{
    LoopWork *work = motion->work;
    if (work->context->level < LEVEL_2 || motion->overtaken_count == MAX_OVERTAKEN ||
        loop_is_cold(motion->loop))
        return false;
    for (int i = 0; i < check->arg_count; i++)
        if (!affine_of(&work->inductions, arg(check, i)))
            return false;
    return true;
}

static void repeat_first_checks(Motion *motion)
{
    Builder builder = builder_at_end(loop_preheader(motion->loop));
    for (int i = 0; i < motion->overtaken_count; i++) {
        const Quad *check = motion->overtaken[i];
        Value *first[2] = {NULL, NULL};
        builder.pos = check->pos;
        for (int j = 0; j < check->arg_count; j++)
            first[j] =
                emit_linear(&builder, &affine_of(&motion->work->inductions, arg(check, j))->first);
        emit_check(&builder, check->op, first[0], first[1])->inlined_at = check->inlined_at;
    }
    motion->overtaken_count = 0;
}

/* ---- The walk ---- */

/* If the block is not `worth_it`, nothing moves, but its checks and calls still count. */
static void hoist_from_block(Motion *motion, Block *block, bool worth_it)
{
    PassContext *context = motion->work->context;
    bool always_runs = worth_it && runs_every_iteration(motion->loop, block);
    for (Quad *quad = block_body(block), *next; quad != block->last; quad = next) {
        next = quad->next;
        bool is_certain = always_runs && !motion->may_have_stopped;
        Verdict verdict = worth_it ? judge(motion, quad) : STAYS;
        if ((verdict == MAY_MOVE || (verdict == MAY_MOVE_IF_CERTAIN && is_certain)) &&
            may_change(context, quad, "moved out of the loop, which cannot change it")) {
            if (verdict == MAY_MOVE_IF_CERTAIN)
                repeat_first_checks(motion);
            hoist(motion->loop, quad);
        } else if (quad_is_open_check(quad) && is_certain && can_be_overtaken(motion, quad)) {
            motion->overtaken[motion->overtaken_count++] = quad;
        } else if (quad_is_open_check(quad) || quad->op == OP_CALL) {
            motion->may_have_stopped = true;
        }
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

/* It runs in too few iterations for its invariants to be worth a register each. */
static bool is_rare(Motion *motion, const Block *block)
{
    const PassContext *context = motion->work->context;
    if (runs_every_iteration(motion->loop, block))
        return false;
    if (!motion->frequencies.estimates)
        motion->frequencies = frequencies_in_loop(motion->loop, EVEN_ODDS, context->arena);
    return 100 * block_frequency(&motion->frequencies, block) <=
           (float)threshold(context, PARAM_LICM_RARE_PERCENT);
}

static bool hoist_from_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    Motion motion = {.work = work, .loop = loop};
    for (int i = 0; i < loop->block_count; i++) {
        Block *block = loop->blocks[i];
        bool is_own = innermost_loop(loop->forest, block) == loop;
        hoist_from_block(&motion, block, is_own && !is_rare(&motion, block));
        motion.may_have_stopped |= may_stop_iteration(loop, block);
    }
    return false;
}

void licm_hoist(PassContext *context, const Aliases *aliases, const Loop *loop)
{
    LoopWork work = {.context = context, .loop = loop, .aliases = aliases};
    work.inductions = (Inductions){.arena = context->arena, .loop = loop};
    hoist_from_loop(&work);
}

void pass_licm(PassContext *context)
{
    rewrite_loops(context, hoist_from_loop, 1);
}
