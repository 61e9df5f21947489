/* Whether the inner loops of coming outer iterations can run ahead in vectors. They can if
 *
 * 1. the inner loop has no effect, and no check but of a divisor;
 * 2. its phis and its tests have vector forms;
 * 3. what it starts from is known ahead: it depends on no earlier inner loop, and on no memory that
 *    the outer loop changes.
 *
 * The outer loop must also have no exit but the counted one, or most lanes might run in vain. */
#include "opt/vector/while_loop.h"

#include "opt/analysis/speculation.h"
#include "opt/vector/widen.h"
#include "target/costs.h"

enum {
    MAX_REPLAYED_SIZE = 12, /* quadruples, which each lane gets a copy of */
    MAX_VALUES = 200,
    FEWEST_AHEAD = 8 /* outer iterations, for which a group starts */
};

static const char NOT_KNOWN_AHEAD[] = "its inner loop starts from a value that is not known ahead";

static Arena *arena_of(const WhilePlan *plan)
{
    return plan->work->context->arena;
}

LaneOrigin lane_origin(const WhilePlan *plan, const Value *value)
{
    const LaneOrigin *origin = map_get(&plan->origins, pointer_key(value));
    return is_invariant(plan->outer, value) ? LANES_ALIKE : *origin;
}

bool needs_lane_mask(const Block *block, const Loop *loop)
{
    return !runs_every_iteration(loop, block);
}

/* ---- What is known ahead (3) ---- */

/* Whether scalar code can compute the value for the next outer iteration, and so on: it comes from
 * pure operators on invariants and on phis of the same kind, as x := x + dx and random seeds do. */
static bool can_replay(WhilePlan *plan, Value *value)
{
    if (is_invariant(plan->outer, value) || map_get(&plan->replayed, pointer_key(value)))
        return true;
    map_put(arena_of(plan), &plan->replayed, pointer_key(value), value);
    const Quad *def = value->def;
    if (plan->replayed.count > MAX_REPLAYED_SIZE)
        return false;
    if (def->op == OP_PHI)
        return def->block == plan->outer->header && can_replay(plan, next_value(plan->outer, def));
    for (int i = 0; i < def->arg_count; i++)
        if (!can_replay(plan, arg(def, i)))
            return false;
    return quad_is_pure(def);
}

/* The iteration that fills the buffer has made the load itself, so its array exists. A run-time
 * test keeps the other lanes inside it. */
static bool can_load_ahead(WhilePlan *plan, const Quad *load)
{
    const Quad *element = defined_by(operand(load, 0), OP_ARRAY);
    if (!element || !is_invariant(plan->outer, operand(element, 0)) ||
        !proves_array_exists(load, operand(element, 0)) ||
        !dominates(plan->outer->forest->dominators, load->block, plan->start))
        return false;
    const Affine *index = affine_of(&plan->work->inductions, arg(element, 1));
    const Aliases *aliases = work_aliases(plan->work);
    Location place = location_at(aliases, operand(element, 0), load->type, UNKNOWN_SIZE);
    return index && constant_step(index) == 1 && element->size == load->size &&
           load->size == type_size(load->type) &&
           !loop_may_access(loop_memory_find(aliases, plan->outer), &place, ACCESS_WRITE);
}

/* Whether the quadruple passes on a sum that it gets from the values in `chain`: it adds something
 * else to one of them, or chooses among them. */
static bool continues_sum(const Map *chain, const Quad *quad)
{
    int count = 0;
    for (int i = 0; i < quad->arg_count; i++)
        count += map_get(chain, pointer_key(arg(quad, i))) != NULL;
    if (quad->op == OP_ADD || (quad->op == OP_SUB && map_get(chain, pointer_key(arg(quad, 0)))))
        return count == 1;
    if (quad->op == OP_SELECT)
        return count == 2;
    return (quad->op == OP_PHI || quad->op == OP_COPY) && count == quad->arg_count;
}

/* An integer that the inner loop only adds to, such as a total of steps, need not be known ahead:
 * what a lane adds is added to it later. */
static bool is_only_added_to(const WhilePlan *plan, const Quad *phi)
{
    const Loop *inner = plan->inner;
    Map chain = {0};
    map_put(arena_of(plan), &chain, pointer_key(phi->result), phi->result);
    for (int i = 0; i < inner->block_count; i++) {
        const Block *block = inner->blocks[i];
        for (const Quad *quad = i == 0 ? block_body(block) : block->first; quad;
             quad = quad->next) {
            if (continues_sum(&chain, quad)) {
                map_put(arena_of(plan), &chain, pointer_key(quad->result), quad->result);
                continue;
            }
            for (int j = 0; j < quad->arg_count; j++)
                if (map_get(&chain, pointer_key(arg(quad, j))))
                    return false;
        }
    }
    for (const Quad *each = inner->header->first; each->op == OP_PHI; each = each->next)
        if ((map_get(&chain, pointer_key(next_value(inner, each))) != NULL) != (each == phi))
            return false;
    return phi->type == TYPE_INTEGER;
}

/* ---- Vector forms (2) ---- */

static const char *obstacle_to_value(WhilePlan *plan, Value *value);
static const char *obstacle_to_edge(WhilePlan *plan, const Edge *edge);

static const char *obstacle_to_operands(WhilePlan *plan, const Quad *quad)
{
    const char *obstacle = NULL;
    for (int i = 0; !obstacle && i < quad->arg_count; i++)
        obstacle = obstacle_to_value(plan, arg(quad, i));
    return obstacle;
}

static const char *obstacle_to_edges_into(WhilePlan *plan, const Block *block)
{
    const char *obstacle = NULL;
    for (int i = 0; !obstacle && i < block->preds.count; i++)
        obstacle = obstacle_to_edge(plan, block->preds.items[i]);
    return obstacle;
}

static const char *obstacle_to_block(WhilePlan *plan, const Block *block)
{
    const Loop *loop = innermost_loop(plan->outer->forest, block);
    if ((loop != plan->outer && loop != plan->inner) || plan->masked_blocks.count > MAX_VALUES)
        return NOT_KNOWN_AHEAD;
    if (!needs_lane_mask(block, loop) || map_get(&plan->masked_blocks, pointer_key(block)))
        return NULL;
    map_put(arena_of(plan), &plan->masked_blocks, pointer_key(block), plan);
    return obstacle_to_edges_into(plan, block);
}

static const char *obstacle_to_edge(WhilePlan *plan, const Edge *edge)
{
    const Quad *last = edge->from->last;
    if (last->op == OP_SWITCH)
        return "it has a jump table";
    const char *obstacle = obstacle_to_block(plan, edge->from);
    return obstacle ? obstacle : obstacle_to_operands(plan, last);
}

/* A lane with a wrong quotient can be stopped in the inner loop, but not before it has started. */
static bool has_vector_operator(const Quad *quad, bool is_inner)
{
    if (is_small_division(quad))
        return is_inner;
    return quad->op == OP_SELECT ||
           (quad_is_expression(quad) && !obstacle_to_widening(quad, TYPE_INTEGER4));
}

static LaneOrigin choose_origin(WhilePlan *plan, const Quad *def)
{
    bool is_inner = loop_contains(plan->inner, def->block);
    if (def->op == OP_PHI && def->block == plan->outer->header)
        return affine_of(&plan->work->inductions, def->result) ? LANES_COUNTED : LANES_REPLAYED;
    if (def->op == OP_PHI)
        return def->block == plan->inner->header ? LANES_CARRIED : LANES_MERGED;
    if (def->op == OP_LOAD)
        return LANES_LOADED;
    return is_inner || has_vector_operator(def, false) ? LANES_BY_OPERATOR : LANES_REPLAYED;
}

static const char *obstacle_to_origin(WhilePlan *plan, Quad *def, LaneOrigin origin)
{
    bool is_inner = loop_contains(plan->inner, def->block);
    const char *obstacle = NULL;
    switch (origin) {
    case LANES_REPLAYED:
        return can_replay(plan, def->result) ? NULL : NOT_KNOWN_AHEAD;
    case LANES_LOADED:
        VEC_PUSH(arena_of(plan), &plan->loads, def);
        return is_inner                    ? "its inner loop reads memory"
               : can_load_ahead(plan, def) ? NULL
                                           : NOT_KNOWN_AHEAD;
    case LANES_MERGED:
        obstacle = obstacle_to_edges_into(plan, def->block);
        break;
    case LANES_BY_OPERATOR:
        if (!has_vector_operator(def, is_inner))
            return "its inner loop uses an operator or a function that vectors do not have";
        if (is_small_division(def))
            VEC_PUSH(arena_of(plan), &plan->hazards, def);
        break;
    case LANES_CARRIED:
        if (is_invariant(plan->outer, entry_value(plan->inner, def)) ||
            !is_only_added_to(plan, def))
            break;
        map_put(arena_of(plan), &plan->sums, pointer_key(def), def);
        return obstacle_to_value(plan, next_value(plan->inner, def));
    default:
        return NULL;
    }
    plan->vector_work += is_inner ? quad_vector_work(def) : 0;
    return obstacle ? obstacle : obstacle_to_operands(plan, def);
}

static const char *obstacle_to_value(WhilePlan *plan, Value *value)
{
    value = copied_value(value);
    if (value->type == TYPE_POINTER || is_vector(value->type))
        return "its inner loop works on pointers";
    if (is_invariant(plan->outer, value) || map_get(&plan->origins, pointer_key(value)))
        return NULL;
    const Loop *loop = innermost_loop(plan->outer->forest, value->def->block);
    if ((loop != plan->outer && loop != plan->inner) || plan->origins.count > MAX_VALUES)
        return NOT_KNOWN_AHEAD;
    LaneOrigin *origin = NEW(arena_of(plan), LaneOrigin);
    *origin = choose_origin(plan, value->def);
    map_put(arena_of(plan), &plan->origins, pointer_key(value), origin);
    return obstacle_to_origin(plan, value->def, *origin);
}

/* ---- The inner loop (1) ---- */

static const char *obstacle_to_quad(WhilePlan *plan, Quad *quad)
{
    if (quad->op == OP_PHI && quad->block == plan->inner->header)
        return obstacle_to_value(plan, quad->result);
    if (op_is(quad->op, OP_WRITES | OP_CALLS | OP_ALLOCATES))
        return "its inner loop stores, or calls a subprogram";
    if (quad_is_open_check(quad) && quad->op != OP_CHECK_DIVISOR)
        return "its inner loop has a check that vectors cannot make";
    if (quad_is_open_check(quad))
        VEC_PUSH(arena_of(plan), &plan->hazards, quad);
    return quad_is_open_check(quad) ? obstacle_to_operands(plan, quad) : NULL;
}

static const char *obstacle_to_inner_loop(WhilePlan *plan)
{
    const Loop *inner = plan->inner;
    const char *obstacle = NULL;
    for (int i = 0; !obstacle && i < inner->block_count; i++)
        for (Quad *quad = inner->blocks[i]->first; !obstacle && quad; quad = quad->next)
            obstacle = obstacle_to_quad(plan, quad);
    EdgeVec exits = loop_exits(inner, arena_of(plan));
    for (int i = 0; !obstacle && i < exits.count; i++)
        obstacle = obstacle_to_edge(plan, exits.items[i]);
    for (int i = 0; !obstacle && i < plan->hazards.count; i++)
        obstacle = obstacle_to_block(plan, plan->hazards.items[i]->block);
    return obstacle;
}

/* ---- The whole ---- */

static bool pays(WhilePlan *plan)
{
    const Loop *inner = plan->inner;
    const PassContext *context = plan->work->context;
    int work = 0, phis = 0;
    for (int i = 0; i < inner->block_count; i++)
        for (const Quad *quad = inner->blocks[i]->first; quad; quad = quad->next)
            work += quad->op == OP_BRANCH ? DATA_BRANCH_WORK : quad_work(quad);
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next)
        phis++;
    return phis > 0 && phis <= MAX_LOOP_PHIS &&
           100 * plan->vector_work <=
               threshold(context, PARAM_VECTOR_MAX_WORK) * lane_count(TYPE_INTEGER4) * work;
}

const char *plan_while_loop(WhilePlan *plan, LoopWork *work, const Loop *inner)
{
    const Loop *outer = work->loop;
    const PassContext *context = work->context;
    *plan =
        (WhilePlan){.work = work, .outer = outer, .inner = inner, .start = loop_preheader(inner)};
    if (outer->has_irregular_cycle || loop_exits(outer, context->arena).count != 1 ||
        !strip_mine_plan(&plan->strip, &work->inductions, FEWEST_AHEAD))
        return "it does not just count up or down to a fixed limit";
    if (loop_size(inner) > threshold(context, PARAM_VECTOR_MAX_INNER_SIZE))
        return "its inner loop is too long";
    const ExitTest *test = &plan->strip.test;
    plan->goes_on = group_bound(&work->inductions, arg(test->branch, test->counter_arg),
                                test->relation, test->limit, 1);
    const char *obstacle = obstacle_to_inner_loop(plan);
    if (!obstacle)
        obstacle = obstacle_to_block(plan, plan->start);
    if (!obstacle)
        obstacle = obstacle_to_value(plan, plan->goes_on.counter);
    return obstacle || pays(plan) ? obstacle : "it would be no faster";
}
