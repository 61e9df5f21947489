/* Finding invariant calls. Few programs have one, so memory is analysed only for a call that looks
 * invariant without that. */
#include "opt/calls/invariant_calls.h"

#include "opt/analysis/alias.h"

enum {
    MAX_DEPTH = 4 /* of the search through operands */
};

typedef struct {
    Program *program;
    Arena *arena;
    bool *is_search;      /* by function id */
    const ModRef *modref; /* found when first needed */
    InvariantCalls calls;
} Finder;

static int64_t position_key(const Quad *call)
{
    return (int64_t)call->pos.line << 32 | call->pos.column;
}

bool is_invariant_call(const InvariantCalls *calls, const Quad *call)
{
    return map_get(&calls->positions, position_key(call));
}

/* A function with a loop, which changes nothing. */
static bool is_search(const Function *function, Arena *scratch)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (op_is(quad->op, OP_WRITES | OP_CALLS | OP_ALLOCATES))
                return false;
    return loops_find(function, scratch)->all.count > 0;
}

static bool calls_search(const Finder *finder, const Quad *quad)
{
    return is_program_call(quad) && finder->is_search[quad->callee->id];
}

/* Without `memory`, the loop is taken to write nothing. */
static bool is_same_each_time(const Finder *finder, const Loop *loop, const Aliases *aliases,
                              const LoopMemory *memory, const Quad *quad, int depth)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (!is_invariant(loop, arg(quad, i)) &&
            (depth == MAX_DEPTH || quad->op == OP_PHI ||
             !is_same_each_time(finder, loop, aliases, memory, arg(quad, i)->def, depth + 1)))
            return false;
    if (calls_search(finder, quad))
        return !memory || !loop_may_affect(aliases, memory, quad);
    if (quad->op != OP_LOAD || !memory)
        return quad->op == OP_LOAD || quad_is_expression(quad);
    Location place = location_of(aliases, quad);
    return !loop_may_access(memory, &place, ACCESS_WRITE);
}

/* licm would not move such a call. The loop is not in loop form, so its header may have several
 * entries; the last back edge stands for all. */
static bool is_under_an_if(const Loop *loop, const Quad *call)
{
    Edge *const *edge = &VEC_LAST(&loop->header->preds);
    while (!loop_contains(loop, (*edge)->from))
        edge--;
    return !dominates(loop->forest->dominators, call->block, (*edge)->from);
}

static void find_in_function(Finder *finder, const Function *function, QuadVec calls,
                             Arena *scratch)
{
    const LoopForest *forest = NULL;
    const Aliases *aliases = NULL;
    Map memories = {0}; /* by loop */
    for (int i = 0; i < calls.count; i++) {
        Quad *call = calls.items[i];
        if (!calls_search(finder, call))
            continue;
        if (!forest)
            forest = loops_find(function, scratch);
        const Loop *loop = innermost_loop(forest, call->block);
        if (!loop || loop->height > MAX_LOOP_HEIGHT || is_under_an_if(loop, call) ||
            !is_same_each_time(finder, loop, NULL, NULL, call, 0))
            continue;
        if (!finder->modref)
            finder->modref = modref_compute(finder->program, finder->arena);
        if (!aliases)
            aliases = aliases_find(finder->modref, function, scratch);
        if (!map_get(&memories, loop->id))
            map_put(scratch, &memories, loop->id, loop_memory_find(aliases, loop));
        if (is_same_each_time(finder, loop, aliases, map_get(&memories, loop->id), call, 0))
            map_put(finder->arena, &finder->calls.positions, position_key(call), call);
    }
}

InvariantCalls invariant_calls_find(Program *program, const CallGraph *graph, Arena *arena)
{
    Finder finder = {program, arena, .is_search = NEW_ARRAY(arena, bool, program->function_count)};
    Arena scratch = {0};
    for (int i = 0; i < graph->callees_first.count; i++) {
        const Function *function = graph->callees_first.items[i];
        finder.is_search[function->id] = is_search(function, &scratch);
        find_in_function(&finder, function, call_node(graph, function)->calls, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return finder.calls;
}
