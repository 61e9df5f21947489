/* Scans: searches that only step a counter until an element is greater, or less, than some value.
 *
 *     while a[i] < x do i := i + 1
 *
 * Partitioning, merging sorted lists and looking up a short table all do that. They end after a few
 * elements, at a branch that no processor can predict. One vector comparison finds that end without
 * a branch on any element, so a scan gets no scalar prologue.
 *
 * invert-loops may have put the test of the first element before the loop. If that test does just
 * what one more iteration would, "iteration -1", the vector loop starts there and takes its place:
 *
 *     if a[i] < x then                   if i + 7 < length then
 *       repeat i := i + 1         =>       (skip to the first a[i] >= x, and leave from there)
 *       until a[i] >= x                  else (as it was)
 */
#include "opt/vector/skeleton.h"

#include "opt/edit/loop_form.h"

enum {
    MAX_DEPTH = 6,
    MAX_BLOCKS_AROUND = 300 /* keeps the work for each scan bounded */
};

/* The only edge into the first block, going back from `block`, that does more than jump. */
static Edge *edge_before_empty(const Block *block)
{
    Edge *edge = NULL;
    for (int i = 0; i < MAX_DEPTH && block->first->op == OP_JUMP && block->preds.count == 1; i++) {
        edge = block->preds.items[0];
        block = edge->from;
    }
    return edge;
}

static const Edge *edge_after_empty(const Edge *edge)
{
    for (int i = 0; i < MAX_DEPTH && edge->to->first->op == OP_JUMP; i++)
        edge = edge->to->succs.items[0];
    return edge;
}

/* Nothing can have changed the element between the load and the end of the block. */
static bool is_fresh(const Quad *load, const Block *block)
{
    const Quad *quad = load->block == block ? load : NULL;
    while (quad && quad != block->last && !op_is(quad->op, OP_WRITES | OP_CALLS))
        quad = quad->next;
    return quad == block->last;
}

/* Whether `inside` would be `outside` in iteration -1. */
static bool matches_earlier(const VectorPlan *plan, Value *inside, Value *outside,
                            const Block *test, int depth)
{
    inside = copied_value(inside);
    outside = copied_value(outside);
    if (is_invariant(plan->loop, inside))
        return inside == outside;
    const Affine *form = inside->type == TYPE_INTEGER ? form_of(plan, inside) : NULL;
    if (form) {
        Linear earlier = form->first;
        return outside->type == TYPE_INTEGER && linear_add(&earlier, &form->step, -1) &&
               linear_equal(&earlier, &form_of(plan, outside)->first);
    }
    const Quad *def = inside->def, *twin = outside->def;
    if (!twin || depth == MAX_DEPTH || !quad_same_operator(def, twin) ||
        !(def->op == OP_LOAD ? is_fresh(twin, test) : quad_is_pure(def)))
        return false;
    for (int i = 0; i < def->arg_count; i++)
        if (!matches_earlier(plan, arg(def, i), arg(twin, i), test, depth + 1))
            return false;
    return true;
}

/* Whether the two edges are taken on the same condition, and bring the same values. */
static bool leave_alike(const VectorPlan *plan, const Edge *exit, const Edge *skip)
{
    const Quad *branch = exit->from->last, *test = skip->from->last;
    bool same_side = (exit == exit->from->succs.items[0]) == (skip == skip->from->succs.items[0]);
    if (!same_side && !relation_can_negate(test->relation, test->type))
        return false;
    if (branch->relation != (same_side ? test->relation : relation_negated(test->relation)))
        return false;
    for (int i = 0; i < 2; i++)
        if (!matches_earlier(plan, arg(branch, i), arg(test, i), test->block, 0))
            return false;

    exit = edge_after_empty(exit);
    skip = edge_after_empty(skip);
    for (const Quad *phi = exit->to->first; exit->to == skip->to && phi->op == OP_PHI;
         phi = phi->next)
        if (!matches_earlier(plan, arg(phi, exit->index), arg(phi, skip->index), test->block, 0))
            return false;
    return exit->to == skip->to;
}

/* Vectors gain where a scan moves on through data that has settled. One that starts over in each
 * iteration of the loop around it, on an array which that loop changes, would wait for those stores
 * each time: a vector load cannot take its value from narrower stores that are still under way. */
static bool rereads_fresh_stores(const VectorPlan *plan)
{
    const Loop *around = plan->loop->parent;
    if (!around || around->block_count > MAX_BLOCKS_AROUND ||
        !is_invariant(around, entry_value(plan->loop, plan->recurrences.items[0].phi)))
        return false;
    const Aliases *aliases = work_aliases(plan->work);
    const LoopMemory *memory = loop_memory_find(aliases, around);
    for (int i = 0; i < plan->references.count; i++) {
        Location element = location_of(aliases, plan->references.items[i]->accesses.items[0]);
        if (loop_may_access(memory, &element, ACCESS_WRITE))
            return true;
    }
    return false;
}

/* The only early exit is the header's, so the lane that takes it leaves the loop, and the first
 * lane is sure to make the loads that speculate.c relies on. A test for equality is mostly
 * predictable, and had better stay scalar for the first elements. */
bool is_scan(const VectorPlan *plan)
{
    const Loop *loop = plan->loop;
    if (!has_no_effects(plan) || plan->recurrences.count != 1 || plan->early_exits.count != 1 ||
        plan->skeleton != SKELETON_SEARCH || plan->lane_checks.count > 0 ||
        plan->divisions.count > 0 || has_byte_lanes(plan))
        return false;
    const Quad *branch = loop->header->last;
    return branch == plan->early_exits.items[0]->from->last && branch->relation != REL_EQ &&
           branch->relation != REL_NE &&
           plan->region == block_bit(loop, loop->header) +
                               (loop->block_count > 1 ? block_bit(loop, loop->blocks[1]) : 0) &&
           !rereads_fresh_stores(plan);
}

/* The block whose test is that of iteration -1, or NULL. */
static Block *find_first_test(const VectorPlan *plan)
{
    const Edge *entry = edge_before_empty(loop_preheader(plan->loop));
    if (!entry || entry->from->last->op != OP_BRANCH ||
        innermost_loop(plan->loop->forest, entry->from) != plan->loop->parent)
        return NULL;
    const Edge *skip = entry->from->succs.items[entry == entry->from->succs.items[0]];
    return leave_alike(plan, plan->early_exits.items[0], skip) ? entry->from : NULL;
}

/* The iteration that the vector loop has found is known to leave, so a copy of it needs no test. */
static void run_last_iteration(const VectorPlan *plan, const LoopState *found)
{
    Block *header = plan->loop->header;
    Clone last = {.arena = plan_arena(plan), .function = header->function};
    clone_replace(&last, plan->recurrences.items[0].phi->result, found->values[0]);
    clone_blocks(&last, &header, 1, found->block);
    edge_make_only(cloned_edge(&last, plan->early_exits.items[0]));
    Builder builder = builder_in(plan, found->block);
    emit_jump(&builder, cloned_block(&last, header));
}

static void start_in_place_of(const VectorPlan *plan, Block *first_test)
{
    Block *as_it_was = block_split_before(first_test->last);
    block_remove_terminator(first_test);
    Builder builder = {.block = first_test, .pos = as_it_was->last->pos};
    const Affine *counter = form_of(plan, plan->recurrences.items[0].phi->result);
    Linear earlier = counter->first;
    linear_add(&earlier, &counter->step, -1);
    LoopState start = {first_test, {emit_linear(&builder, &earlier)}};

    /* Many equal elements end each scan at once, and predictably: the vector would only delay. */
    const Quad *test = as_it_was->last;
    bool stays_if_true = loop_contains(plan->loop, successor(plan->loop->header, 0));
    Relation relation = plan->loop->header->last->relation;
    if ((relation == REL_LT || relation == REL_GT) == stays_if_true) {
        start.block = block_new(first_test->function, first_test);
        emit_branch(&builder, REL_NE, arg(test, 0), arg(test, 1), start.block, as_it_was);
    }

    VectorExits exits = emit_vector_loop(plan, &start, ALL_TESTS, 1);
    run_last_iteration(plan, &exits.early);
    builder.block = exits.bypass.block;
    emit_jump(&builder, as_it_was);
    LoopState scalar = open_preheader(plan->loop);
    LoopState joined = merge_states(plan->loop, &exits.done, &scalar);
    resume_loop(plan->loop, &joined);
}

static void start_at_preheader(const VectorPlan *plan)
{
    LoopState start = open_preheader(plan->loop);
    VectorExits exits = emit_vector_loop(plan, &start, ALL_TESTS, 0);
    run_last_iteration(plan, &exits.early);
    LoopState rest = merge_states(plan->loop, &exits.done, &exits.bypass);
    resume_loop(plan->loop, &rest);
}

void vectorize_scan(const VectorPlan *plan)
{
    Block *first_test = find_first_test(plan);
    loop_close(plan->loop, plan_arena(plan));
    if (first_test)
        start_in_place_of(plan, first_test);
    else
        start_at_preheader(plan);
}
