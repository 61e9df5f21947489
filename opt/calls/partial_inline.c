/* Partial inlining: the base case of a recursion moves into its callers.
 *
 *     procedure fill(x : integer);            procedure fill(x : integer);
 *     begin                                   begin
 *       if seen[x] then return;         =>      seen[x] := true;
 *       seen[x] := true;                        if not seen[x + 1] then fill(x + 1);
 *       fill(x + 1); fill(x - 1)                if not seen[x - 1] then fill(x - 1)
 *     end                                     end
 *
 * Most calls in a tree of calls are leaves, which make a test and return. So the function is split
 * at a block that all its own calls lie behind. The *head* is what can run without passing that
 * block, and is copied to every call. The *rest* is what can run from there on, and stays. A common
 * ending belongs to both. A value that the rest needs from the head becomes a parameter, unless the
 * rest can compute or load it again.
 *
 * The same quadruples run in the same order as before, so the head may hold stores and checks. */
#include "opt/analysis/call_graph.h"
#include "opt/analysis/match.h"
#include "opt/calls/expand.h"
#include "opt/edit/clone.h"
#include "opt/edit/loop_form.h"
#include "opt/edit/ssa_repair.h"
#include "opt/passes.h"

#include <string.h>

enum {
    MAX_HEAD_BLOCKS = 32,
    MAX_ADDED_PARAMS = 1
};

typedef struct {
    BlockVec blocks;
    bool *has; /* by block id */
} Region;

typedef struct {
    Block *start; /* of the rest */
    Region head, rest;
    bool can_reload; /* the head writes nothing on the way to the rest */
    /* The head's values that the rest needs: new parameters, and what it can compute from those.
     * Each of the second kind comes after its operands. */
    ValueVec passed, recomputed;
} Split;

/* ---- Choosing the split ---- */

/* The blocks that can be reached from `first` without entering `barrier`. */
static Region region_from(Block *first, const Block *barrier, Arena *arena)
{
    Region region = {.has = NEW_ARRAY(arena, bool, first->function->block_count)};
    VEC_PUSH(arena, &region.blocks, first);
    region.has[first->id] = true;
    for (int i = 0; i < region.blocks.count; i++)
        for (int j = 0; j < region.blocks.items[i]->succs.count; j++) {
            Block *next = successor(region.blocks.items[i], j);
            if ((barrier && next->id == barrier->id) || region.has[next->id])
                continue;
            region.has[next->id] = true;
            VEC_PUSH(arena, &region.blocks, next);
        }
    return region;
}

static bool can_return(BlockVec blocks)
{
    for (int i = 0; i < blocks.count; i++)
        if (blocks.items[i]->last->op == OP_RETURN)
            return true;
    return false;
}

static bool writes_before_rest(const Split *split, Arena *arena)
{
    for (int i = 0; i < split->head.blocks.count; i++) {
        Block *block = split->head.blocks.items[i];
        bool writes = false;
        for (const Quad *quad = block->first; quad; quad = quad->next)
            writes |= op_is(quad->op, OP_WRITES | OP_CALLS);
        if (writes && region_from(block, NULL, arena).has[split->start->id])
            return true;
    }
    return false;
}

static void hand_over(Split *split, Value *value, bool *is_handed_over, Arena *arena)
{
    if (!is_variable(value) || is_handed_over[value->id])
        return;
    is_handed_over[value->id] = true;
    const Quad *def = value->def;
    if (!def || !(quad_is_pure(def) || (def->op == OP_LOAD && split->can_reload))) {
        VEC_PUSH(arena, &split->passed, value);
        return;
    }
    for (int i = 0; i < def->arg_count; i++)
        hand_over(split, arg(def, i), is_handed_over, arena);
    VEC_PUSH(arena, &split->recomputed, value);
}

/* Whether the rest may get to this use before it has set the value itself. */
static bool needs_head(const Split *split, const Dominators *dominators, const Use *use)
{
    const Quad *def = use->value->def;
    return split->rest.has[use_block(use)->id] &&
           (!def || (def->block != use_block(use) && def->block != split->start &&
                     dominates(dominators, def->block, split->start)));
}

static void find_live_values(Split *split, const Dominators *dominators, Arena *arena)
{
    bool *is_handed_over = NEW_ARRAY(arena, bool, split->start->function->value_count);
    for (int i = 0; i < split->rest.blocks.count; i++)
        for (const Quad *quad = split->rest.blocks.items[i]->first; quad; quad = quad->next)
            for (int j = 0; j < quad->arg_count; j++)
                if (needs_head(split, dominators, &quad->args[j]))
                    hand_over(split, arg(quad, j), is_handed_over, arena);
}

/* The blocks that dominate all the calls, from the entry down. */
static BlockVec common_dominators(const Dominators *dominators, Arena *arena)
{
    Block *lowest = NULL;
    for (int i = 0; i < dominators->preorder.count; i++) {
        Block *block = dominators->preorder.items[i];
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            if (is_program_call(quad) && !lowest)
                lowest = block;
            while (is_program_call(quad) && !dominates(dominators, lowest, block))
                lowest = immediate_dominator(dominators, lowest);
        }
    }
    if (!lowest)
        return (BlockVec){0};
    int count = dominators->nodes[lowest->id].depth + 1;
    BlockVec chain = {NEW_ARRAY(arena, Block *, count), count, count};
    for (Block *block = lowest; block; block = immediate_dominator(dominators, block))
        chain.items[--count] = block;
    return chain;
}

/* Whether the head may end inside this loop. It may if tail-recursion made the loop, which then
 * steps a parameter and begins with the tests of the base case. In any other loop, or if the head
 * held a whole iteration, a split would only move some iterations to the callers. */
static bool opens_with_base_case(const Loop *loop, const Split *split)
{
    if (loop->depth > 1 || loop->height > MAX_LOOP_HEIGHT ||
        split->head.has[loop_back_edge(loop)->from->id])
        return false;
    for (const Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        if (is_variable(entry_value(loop, phi)) && !entry_value(loop, phi)->def)
            return true;
    return false;
}

/* The last split whose head is small enough, and has one more way to return. Its start is NULL if
 * there is none. */
static Split choose_split(Function *function, int max_size, Arena *arena)
{
    const LoopForest *forest = loops_normalize(function, arena);
    const Dominators *dominators = forest->dominators;
    BlockVec chain = common_dominators(dominators, arena);
    Split best = {0};
    for (int i = 1; i < MIN(chain.count, MAX_HEAD_BLOCKS); i++) {
        Split split = {.start = chain.items[i]};
        split.head = region_from(function->entry, split.start, arena);
        const Loop *loop = innermost_loop(forest, split.start);
        if (blocks_code_size(split.head.blocks) > max_size ||
            (loop && !opens_with_base_case(loop, &split)))
            break;
        if (split.start->first->op == OP_PHI ||
            !can_return(region_from(chain.items[i - 1], split.start, arena).blocks))
            continue;
        split.rest = region_from(split.start, NULL, arena);
        split.can_reload = !writes_before_rest(&split, arena);
        find_live_values(&split, dominators, arena);
        if (split.passed.count <= function->params.count + MAX_ADDED_PARAMS)
            best = split;
    }
    return best;
}

/* ---- Splitting ---- */

/* A copy of the head that nothing leads to, and that calls the function for the rest. */
static BlockVec head_with_call(const Split *split, Arena *arena)
{
    Function *function = split->start->function;
    BlockVec head = split->head.blocks;
    Clone clone = {.arena = arena, .function = function};
    clone_blocks(&clone, head.items, head.count, function->last_block);
    Builder builder = {.block = block_new(function, NULL), .pos = split->start->first->pos};
    Quad *call =
        quad_new(function, OP_CALL, function->result_type, split->passed.count, builder.pos);
    call->callee = function;
    for (int i = 0; i < split->passed.count; i++)
        quad_set_arg(call, i, cloned_value(&clone, split->passed.items[i]));
    emit_return(&builder, emit(&builder, call)->result);

    BlockVec copy = {0};
    for (int i = 0; i < head.count; i++) {
        Block *block = cloned_block(&clone, head.items[i]);
        for (int j = 0; j < block->succs.count; j++)
            if (successor(block, j) == split->start)
                edge_redirect(block->succs.items[j], builder.block);
        VEC_PUSH(arena, &copy, block);
    }
    VEC_PUSH(arena, &copy, builder.block);
    return copy;
}

/* A value of the head now has two sources: the entry, and its old place, to which a loop that was a
 * tail call may lead back. */
static void set_on_entry(Value *value, Value *on_entry, Block *entry, Arena *arena)
{
    SsaRepair repair = {.arena = arena, .name = value->name, .type = value->type};
    repair_define(&repair, entry, on_entry);
    repair_define(&repair, value->def->block, value);
    VEC(Use *) uses = {0};
    for (Use *use = value->uses; use; use = use->next)
        if (use_block(use) != value->def->block)
            VEC_PUSH(arena, &uses, use);
    for (int i = 0; i < uses.count; i++)
        repair_use(&repair, uses.items[i]);
}

static void keep_only_the_rest(const Split *split, Arena *arena)
{
    Function *function = split->start->function, before = *function;
    Block *entry = function->entry;
    block_split_before(entry->first);
    edge_redirect(entry->succs.items[0], split->start);

    Clone clone = {.arena = arena, .function = function};
    memset(&function->params, 0, sizeof function->params);
    for (int i = 0; i < split->passed.count; i++) {
        Value *value = split->passed.items[i];
        if (value->def)
            clone_replace(&clone, value, param_new(function, value->name, value->type, false));
        else
            VEC_PUSH(function->program->arena, &function->params, *param_of(&before, value));
    }
    for (int i = 0; i < split->recomputed.count; i++)
        clone_quad(&clone, split->recomputed.items[i]->def, entry->last);
    for (int i = 0; i < split->passed.count + split->recomputed.count; i++) {
        Value *value = i < split->passed.count ? split->passed.items[i]
                                               : split->recomputed.items[i - split->passed.count];
        if (value->def)
            set_on_entry(value, cloned_value(&clone, value), entry, arena);
    }
}

/* The copy's call of the rest takes the position of the original call, so a run-time error in the
 * rest names the same callers as before. */
static void replace_by_head(Quad *call, BlockVec head, Arena *arena)
{
    BlockVec copy = copy_for_call(call, head, arena);
    for (int i = 0; i < copy.count; i++) {
        for (Quad *quad = copy.items[i]->first; quad; quad = quad->next) {
            if (quad->op == OP_CALL && quad->callee == call->callee) {
                quad->pos = call->pos;
                quad->inlined_at = call->inlined_at;
            }
        }
    }
    replace_call(call, copy);
}

static void inline_head(PassContext *context, Function *function, const CallNode *node,
                        Arena *arena)
{
    int max_size = MIN(threshold(context, PARAM_PARTIAL_MAX_SIZE),
                       threshold(context, PARAM_PARTIAL_MAX_GROWTH) / node->call_sites.count);
    Split split = choose_split(function, max_size, arena);
    context->function = function;
    if (!split.start ||
        !may_change_at(context, function->pos, "the base case of '%s' is inlined at its %d calls",
                       function->name, node->call_sites.count))
        return;
    BlockVec head = head_with_call(&split, arena);
    for (int i = node->call_sites.count - 1; i >= 0; i--)
        replace_by_head(node->call_sites.items[i], head, arena);
    keep_only_the_rest(&split, arena);
    remove_unreachable_blocks(function, arena);
}

/* No head holds a call, so the call graph stays true of the functions that are yet to be split. A
 * slot could not be shared between the two parts. */
void pass_partial_inline(PassContext *context)
{
    const CallGraph *graph = call_graph_find(context->program, context->arena);
    Arena scratch = {0};
    for (int i = 0; i < graph->callees_first.count; i++) {
        Function *function = graph->callees_first.items[i];
        const CallNode *node = call_node(graph, function);
        if (node->is_recursive && function->slots.count == 0)
            inline_head(context, function, node, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
