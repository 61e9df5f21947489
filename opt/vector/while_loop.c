/* The code that runs inner loops ahead in vectors. It stands at the end of the inner loop's
 * preheader, so the first lane is the iteration that is under way. */
#include "opt/vector/while_loop.h"

#include "opt/analysis/speculation.h"
#include "opt/edit/loop_form.h"
#include "opt/edit/ssa_repair.h"
#include "opt/vector/widen.h"

enum {
    MAX_PARTS = 4, /* vectors in a group, which hide each other's latency */
    MAX_GROUP = MAX_PARTS * LONG_VECTOR / 8,
    /* Of a group. A lane might never end, and yet the program might stop before it gets there. */
    MAX_STEPS = 1 << 22,
    SHORTEST_PAUSE = 4, /* in outer iterations without vectors */
    LONGEST_PAUSE = 1024
};

/* The vector code for one size of vector. */
typedef struct {
    WhilePlan *plan;
    Builder setup, body;
    Clone replays[MAX_GROUP];
} Group;

/* One vector's worth of its lanes. */
typedef struct {
    Widener widener; /* first, so that its callbacks can find the rest */
    Group *group;
    int offset;
    Map masks;                    /* of blocks */
    Value *states[MAX_LOOP_PHIS]; /* of the inner loop's phis, after the latest round */
} WhilePart;

static Value *number(const WhilePlan *plan, int64_t integer)
{
    return constant_integer(plan->work->context->program, integer);
}

static int plan_parts(const WhilePlan *plan)
{
    return threshold(plan->work->context, PARAM_VECTOR_WHILE_PARTS);
}

int while_group_size(const WhilePlan *plan, Type lanes)
{
    return plan_parts(plan) * lane_count(lanes);
}

/* ---- Masks ---- */

static Mask edge_mask(WhilePart *part, const Edge *edge);

static Mask block_mask(WhilePart *part, const Block *block)
{
    if (!needs_lane_mask(block, innermost_loop(part->group->plan->outer->forest, block)))
        return ALL_LANES;
    Mask *mask = map_get(&part->masks, pointer_key(block));
    if (!mask) {
        mask = NEW(part->widener.arena, Mask);
        *mask = NO_LANES;
        for (int i = 0; i < block->preds.count; i++)
            *mask = mask_or(&part->widener, *mask, edge_mask(part, block->preds.items[i]));
        map_put(part->widener.arena, &part->masks, pointer_key(block), mask);
    }
    return *mask;
}

static Mask edge_mask(WhilePart *part, const Edge *edge)
{
    const Quad *branch = edge->from->last;
    Mask reached = block_mask(part, edge->from);
    if (branch->op == OP_JUMP)
        return reached;
    Mask holds = mask_where(&part->widener, branch->relation, arg(branch, 0), arg(branch, 1));
    return mask_and(&part->widener, reached,
                    edge == edge->from->succs.items[0] ? holds : mask_not(holds));
}

/* ---- Values ---- */

static Value *replayed(Group *group, int lane, Value *value)
{
    const Loop *outer = group->plan->outer;
    Clone *replay = &group->replays[lane];
    if (is_invariant(outer, value) || cloned_value(replay, value) != value)
        return cloned_value(replay, value);
    const Quad *def = value->def;
    if (def->op == OP_PHI)
        return lane == 0 ? value : replayed(group, lane - 1, next_value(outer, def));
    for (int i = 0; i < def->arg_count; i++)
        if (is_variable(arg(def, i)))
            clone_replace(replay, arg(def, i), replayed(group, lane, arg(def, i)));
    return clone_quad(replay, def, group->setup.before)->result;
}

static Value *replayed_lanes(WhilePart *part, Value *value)
{
    Value *vector = NULL;
    for (int i = 0; i < lane_count(part->widener.lanes); i++)
        vector = with_lane(&part->widener, &part->group->setup, vector, i,
                           replayed(part->group, part->offset + i, value));
    return vector;
}

static Value *counted_lanes(WhilePart *part, Value *counter)
{
    WhilePlan *plan = part->group->plan;
    Widener *widener = &part->widener;
    Builder *setup = widener->setup;
    Value *numbers = emit_lane_numbers(setup, widener->lanes, part->offset);
    Value *step = emit_linear(setup, &affine_of(&plan->work->inductions, counter)->step);
    if (!is_integer(step, 1))
        numbers = emit_binary(setup, OP_MUL, numbers, broadcast(widener, setup, step));
    return emit_binary(setup, OP_ADD, broadcast(widener, setup, counter), numbers);
}

static Value *loaded_lanes(WhilePart *part, const Quad *load)
{
    Widener before = part->widener;
    before.body = before.setup;
    return load_lanes(&before, load->type,
                      emit_moved(before.setup, arg(load, 0), part->offset * load->size));
}

static Value *merged_lanes(WhilePart *part, const Quad *phi)
{
    Widener *widener = &part->widener;
    Value *vector = widen(widener, arg(phi, 0));
    for (int i = 1; i < phi->arg_count; i++) {
        Value *other = widen(widener, arg(phi, i));
        vector = blend(widener, edge_mask(part, phi->block->preds.items[i]), other, vector);
    }
    return vector;
}

static bool is_supplied(Widener *widener, Value *value)
{
    return lane_origin(((WhilePart *)widener)->group->plan, value) != LANES_BY_OPERATOR;
}

/* The inner loop's phis are not asked for: start_part has entered them. */
static Value *supply(Widener *widener, Value *value)
{
    WhilePart *part = (WhilePart *)widener;
    switch (lane_origin(part->group->plan, value)) {
    case LANES_COUNTED:
        return counted_lanes(part, value);
    case LANES_REPLAYED:
        return replayed_lanes(part, value);
    case LANES_LOADED:
        return loaded_lanes(part, value->def);
    case LANES_MERGED:
        return merged_lanes(part, value->def);
    default:
        return broadcast(widener, widener->setup, value);
    }
}

/* ---- The vector loop ---- */

/* A bit for each lane of the mask, in the part's place among those of the group. */
static Value *group_bits(WhilePart *part, Mask mask)
{
    return emit_folded(part->widener.body, OP_SHIFT_LEFT, mask_bits(&part->widener, mask),
                       number(part->group->plan, part->offset));
}

/* Returns the lanes that are wanted: the outer loop gets to their iteration, and that iteration to
 * the inner loop. The others run too, but nothing waits for them. */
static Value *start_part(WhilePart *part)
{
    Group *group = part->group;
    WhilePlan *plan = group->plan;
    Widener *widener = &part->widener;
    Condition stays = group_fits(&group->setup, &plan->goes_on, plan->goes_on.counter);
    widener->body = &group->setup;
    Mask reaches = block_mask(part, plan->start);
    Value *wanted = group_bits(
        part, mask_and(widener, reaches, mask_where(widener, stays.relation, stays.x, stays.y)));
    for (const Quad *phi = plan->inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        Value *start =
            widen(widener, is_sum(plan, phi) ? number(plan, 0) : entry_value(plan->inner, phi));
        Quad *vector = phi_new(group->body.block, phi->result->name, start->type);
        quad_set_arg(vector, 0, start);
        map_put(widener->arena, &widener->vectors, pointer_key(phi->result), vector->result);
    }
    widener->body = &group->body;
    return wanted;
}

static Mask stopping_lanes(WhilePart *part)
{
    const WhilePlan *plan = part->group->plan;
    Widener *widener = &part->widener;
    Mask stopping = NO_LANES;
    EdgeVec exits = loop_exits(plan->inner, widener->arena);
    for (int i = 0; i < exits.count; i++)
        stopping = mask_or(widener, stopping, edge_mask(part, exits.items[i]));
    for (int i = 0; i < plan->hazards.count; i++) {
        const Quad *quad = plan->hazards.items[i];
        Mask wrong = quad->op == OP_CHECK_DIVISOR
                         ? mask_where(widener, REL_EQ, arg(quad, 0), number(plan, 0))
                         : lanes_too_large(widener, quad);
        stopping =
            mask_or(widener, stopping, mask_and(widener, wrong, block_mask(part, quad->block)));
    }
    return stopping;
}

/* One inner iteration. A lane that stops keeps its values, and so stops again in each later round.
 * Returns a bit for each lane that has gone on. */
static Value *emit_round(WhilePart *part)
{
    const Loop *inner = part->group->plan->inner;
    Widener *widener = &part->widener;
    Mask running = mask_not(stopping_lanes(part));
    Value **state = part->states;
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        Value *next = widen(widener, next_value(inner, phi));
        *state++ = blend(widener, running, next, widen(widener, phi->result));
    }
    return group_bits(part, running);
}

/* The buffers hold chars and booleans as their lanes do. */
static Type buffer_type(const Quad *phi)
{
    return phi->type == TYPE_REAL ? TYPE_REAL : TYPE_INTEGER;
}

/* A group's lanes lie at the end of the buffers, whatever its size. */
static void finish_part(WhilePart *part, const Edge *back, Value *const *buffers, int group_size)
{
    Widener *widener = &part->widener;
    const Quad *phi = part->group->plan->inner->header->first;
    for (int i = 0; phi->op == OP_PHI; i++, phi = phi->next) {
        quad_set_arg(widen(widener, phi->result)->def, back->index, part->states[i]);
        Value *index = number(part->group->plan, MAX_GROUP - group_size + part->offset);
        store_lanes(widener, buffer_type(phi), emit_array(widener->body, buffers[i], index, 8),
                    part->states[i]);
    }
}

/* Fills the buffers, and moves the builder on. The last few lanes that run are faster in scalar
 * code. Returns how many iterations the wanted lanes have made in all. */
static Value *emit_group(WhilePlan *plan, Builder *builder, Type lanes, Value *const *buffers)
{
    const PassContext *context = plan->work->context;
    int size = while_group_size(plan, lanes);
    Block *header = block_after(builder->block);
    header->is_vectorized = true;
    emit_jump(builder, header);
    Group group = {plan, builder_at_end(builder->block),
                   .body = {.block = header, .pos = builder->pos}};
    for (int i = 0; i < size; i++)
        group.replays[i] = (Clone){.arena = context->arena, .function = context->function};

    WhilePart parts[MAX_PARTS];
    int part_count = plan_parts(plan);
    Value *wanted = number(plan, 0);
    for (int i = 0; i < part_count; i++) {
        Widener widener = {context->arena, lanes,       &group.setup,
                           &group.body,    is_supplied, .supply = supply};
        parts[i] = (WhilePart){widener, &group, .offset = i * lane_count(lanes)};
        Value *own = start_part(&parts[i]);
        wanted = emit_folded(&group.setup, OP_OR, wanted, own);
    }
    Quad *so_far = phi_new(header, NULL, TYPE_INTEGER);
    quad_set_arg(so_far, 0, number(plan, 0));
    Builder *body = &group.body;
    Value *running = number(plan, 0);
    for (int i = 0; i < part_count; i++)
        running = emit_folded(body, OP_OR, running, emit_round(&parts[i]));
    Value *count = emit_unary(body, OP_COUNT_BITS, emit_binary(body, OP_AND, running, wanted));
    Value *steps = emit_binary(body, OP_ADD, so_far->result, count);
    Value *fewest = number(plan, threshold(context, PARAM_VECTOR_WHILE_MIN_LANES));
    Block *done = block_after(header);
    go_on_if(body, (Condition){REL_GE, count, fewest}, done);
    Block *latch = body->block;
    emit_branch(body, REL_LT, steps, number(plan, MAX_STEPS), header, done);
    const Edge *back = latch->succs.items[0];
    quad_set_arg(so_far, back->index, steps);

    builder->block = body->block = done;
    for (int i = 0; i < part_count; i++)
        finish_part(&parts[i], back, buffers, size);
    return steps;
}

/* ---- Around it ---- */

typedef struct {
    WhilePlan *plan;
    Value *buffers[MAX_LOOP_PHIS];
    Value *iteration;    /* of the outer loop, counted through all its runs in the loop around it */
    SsaRepair end;       /* the first iteration that the buffers do not hold */
    SsaRepair next_try;  /* the first that may fill them again */
    SsaRepair pause;     /* the length of the last pause, or 0 after a group that paid */
    QuadVec doublings;   /* of that length, which is still to be filled in */
    Block *fetch, *skip; /* the inner loop starts from the buffers, or from its own values */
} Lookahead;

/* Where the Lookahead's variables start from 0: before the loop around the outer one, if there is
 * such a loop. A short outer loop needs several runs to learn whether vectors pay. */
static Block *start_of_counts(const Loop *outer)
{
    return loop_preheader(outer->parent && outer->parent->height <= MAX_LOOP_HEIGHT ? outer->parent
                                                                                    : outer);
}

static Value *count_iterations(const WhilePlan *plan)
{
    const Loop *outer = plan->outer;
    Quad *phi = phi_new(outer->header, NULL, TYPE_INTEGER);
    Builder latch = builder_at_end(loop_back_edge(outer)->from);
    quad_set_arg(phi, loop_back_edge(outer)->index, emit_moved(&latch, phi->result, 1));
    SsaRepair count = {.arena = plan->work->context->arena, .type = TYPE_INTEGER};
    repair_define(&count, start_of_counts(outer), number(plan, 0));
    repair_define(&count, outer->header, phi->result);
    quad_set_arg(phi, loop_entry_edge(outer)->index,
                 repair_value_at_end(&count, loop_preheader(outer)));
    return phi->result;
}

/* Each group in a row with little to do doubles the pause before the next. So a few cheap
 * iterations, as at the edge of a fractal, cost little, and a loop that is cheap throughout seldom
 * tries vectors. */
static void plan_pause(Lookahead *ahead, Builder *builder, Value *is_vain)
{
    const WhilePlan *plan = ahead->plan;
    Value *zero = number(plan, 0), *longest = number(plan, LONGEST_PAUSE);
    Value *doubled = emit_binary(builder, OP_MUL, number(plan, 2), ahead->iteration);
    VEC_PUSH(plan->work->context->arena, &ahead->doublings, doubled->def);
    Value *pause = emit_moved(builder, doubled, SHORTEST_PAUSE);
    pause = emit_select(builder, pause, longest, emit_compare(builder, REL_LT, pause, longest));
    pause = emit_select(builder, pause, zero, is_vain);
    repair_define(&ahead->pause, builder->block, pause);
    repair_define(&ahead->next_try, builder->block,
                  emit_binary(builder, OP_ADD, ahead->iteration, pause));
}

/* Moves the builder on to where the processor lacks such vectors. */
static void try_vectors(Lookahead *ahead, Builder *builder, Type lanes)
{
    WhilePlan *plan = ahead->plan;
    int size = while_group_size(plan, lanes);
    Block *unsupported = block_after(builder->block);
    go_on_if(builder, vectors_are_supported(builder, lanes), unsupported);
    for (int i = 0; i < plan->loads.count; i++) {
        const Quad *element = operand(plan->loads.items[i], 0)->def;
        Value *last = emit_moved(builder, known_length(element), -size);
        go_on_if(builder, (Condition){REL_LE, arg(element, 1), last}, ahead->skip);
    }
    Value *steps = emit_group(plan, builder, lanes, ahead->buffers);
    Value *fewest =
        number(plan, (int64_t)size * threshold(plan->work->context, PARAM_VECTOR_WHILE_MIN_TRIPS));
    plan_pause(ahead, builder, emit_compare(builder, REL_LT, steps, fewest));
    repair_define(&ahead->end, builder->block, emit_moved(builder, ahead->iteration, size));
    emit_jump(builder, ahead->fetch);
    builder->block = unsupported;
}

/* Runs a copy of the inner loop from what the buffers hold. It is a copy so that the original keeps
 * its known first values. Returns the subtraction `iteration - end`, whose second operand is a
 * placeholder until fill_in. */
static Quad *emit_fetch(const Lookahead *ahead, Pos pos)
{
    const WhilePlan *plan = ahead->plan;
    const Loop *inner = plan->inner;
    Clone copy = {.arena = plan->work->context->arena, .function = ahead->fetch->function};
    clone_blocks(&copy, inner->blocks, inner->block_count, ahead->fetch);
    Block *header = cloned_block(&copy, inner->header);
    header->is_vectorized = header->is_brief = true;
    const Edge *entry = emit_jump(&(Builder){.block = ahead->fetch, .pos = pos}, header);

    Builder builder = builder_at_end(ahead->fetch);
    Value *behind = emit_binary(&builder, OP_SUB, ahead->iteration, ahead->iteration);
    Value *index = emit_moved(&builder, behind, MAX_GROUP);
    Value *const *buffer = ahead->buffers;
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        Value *address = emit_array(&builder, *buffer++, index, 8);
        Value *value =
            from_lane(&builder, emit_load(&builder, buffer_type(phi), address), phi->type);
        if (is_sum(plan, phi))
            value = emit_binary(&builder, OP_ADD, entry_value(inner, phi), value);
        quad_set_arg(cloned_value(&copy, phi->result)->def, entry->index, value);
    }
    return behind->def;
}

/* Emits a branch that goes on if `iteration >= x`, and returns it. x is a placeholder until
 * fill_in. */
static Quad *go_on_unless_before(const Lookahead *ahead, Builder *builder, Block *otherwise)
{
    Block *block = builder->block;
    go_on_if(builder, (Condition){REL_GE, ahead->iteration, ahead->iteration}, otherwise);
    return block->last;
}

static void fill_in(SsaRepair *repair, Quad *quad)
{
    quad_set_arg(quad, 1, repair_value_at_start(repair, quad->block));
}

void vectorize_while_loop(WhilePlan *plan)
{
    const PassContext *context = plan->work->context;
    const Loop *inner = plan->inner;
    SsaRepair counter = {.arena = context->arena, .type = TYPE_INTEGER};
    Lookahead ahead = {plan, .iteration = count_iterations(plan), counter, counter, counter};
    Value **buffer = ahead.buffers;
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next)
        *buffer++ = slot_new(context->function, "lanes", (int64_t)MAX_GROUP * 8)->address;
    repair_define(&ahead.end, loop_preheader(plan->outer), number(plan, 0));
    repair_define(&ahead.next_try, start_of_counts(plan->outer), number(plan, 0));
    repair_define(&ahead.pause, start_of_counts(plan->outer), number(plan, 0));

    loop_close(inner, context->arena);
    LoopState skipped = open_preheader(inner);
    Builder builder = {.block = skipped.block, .pos = plan->strip.test.branch->pos};
    ahead.fetch = block_after(builder.block);
    ahead.skip = skipped.block = block_after(builder.block);
    Quad *is_due = go_on_unless_before(&ahead, &builder, ahead.skip);
    Quad *is_used_up = go_on_unless_before(&ahead, &builder, ahead.fetch);
    go_on_if(&builder, group_fits(&builder, &plan->strip.bound, plan->strip.bound.counter),
             ahead.skip);
    if (longest_vector(context->march) == LONG_VECTOR)
        try_vectors(&ahead, &builder, TYPE_INTEGER8);
    try_vectors(&ahead, &builder, TYPE_INTEGER4);
    emit_jump(&builder, ahead.skip);
    resume_loop(inner, &skipped);
    Quad *behind = emit_fetch(&ahead, builder.pos);

    fill_in(&ahead.end, is_used_up);
    fill_in(&ahead.end, behind);
    fill_in(&ahead.next_try, is_due);
    for (int i = 0; i < ahead.doublings.count; i++)
        fill_in(&ahead.pause, ahead.doublings.items[i]);
    inner->header->is_vectorized = plan->outer->header->is_vectorized = true;
}
