/* Dead-code elimination.
 *
 *     unused := a * b; while more() do count := count + 1   =>   while more() do ;
 *
 * Mark and sweep: what has an effect is needed, and so is whatever a needed quadruple reads. The
 * rest goes, even a counter that keeps itself in use. Checks and branches count as effects, so the
 * program still faults where it did, and a loop that might not end stays. */
#include "opt/analysis/facts.h"
#include "opt/passes.h"

typedef enum {
    UNSEEN,
    PASSED_OVER, /* the walk is past its definition, and has found no need for it so far */
    NEEDED
} State;

typedef struct {
    PassContext *context;
    uint8_t *states; /* a State, by variable id */
    QuadVec pending; /* needed after all, with operands not marked yet */
    Map used_slots;
} Marks;

/* The range analysis takes it that the program has survived each `new`, and so that no length is
 * above MAX_LENGTH. Only a `new` that cannot break this rule may go. */
static bool must_stay(const Quad *quad)
{
    if (quad->op != OP_NEW)
        return quad_has_effect(quad);
    return !is_constant(arg(quad, 0)) || arg(quad, 0)->constant.integer > MAX_LENGTH;
}

static void mark_operands(Marks *marks, const Quad *quad)
{
    Arena *arena = marks->context->arena;
    for (int i = 0; i < quad->arg_count; i++) {
        Value *value = arg(quad, i);
        if (is_variable(value)) {
            if (marks->states[value->id] == PASSED_OVER)
                VEC_PUSH(arena, &marks->pending, value->def);
            marks->states[value->id] = NEEDED;
        } else if (value->kind == VALUE_ADDRESS && value->object->kind == OBJECT_SLOT) {
            map_put(arena, &marks->used_slots, value->object->id, value);
        }
    }
}

/* Goes backwards, and so meets most readers before what they read. Returns the quadruples that
 * were not needed when their turn came, the last first. */
static QuadVec mark(Marks *marks)
{
    QuadVec passed_over = {0};
    for (Block *block = marks->context->function->last_block; block; block = block->prev) {
        for (Quad *quad = block->last; quad; quad = quad->prev) {
            if (must_stay(quad) || marks->states[quad->result->id] == NEEDED) {
                mark_operands(marks, quad);
            } else {
                marks->states[quad->result->id] = PASSED_OVER;
                VEC_PUSH(marks->context->arena, &passed_over, quad);
            }
            while (marks->pending.count > 0)
                mark_operands(marks, VEC_POP(&marks->pending));
        }
    }
    return passed_over;
}

/* Most dead quadruples have lost their readers when their turn comes. Returns the others. */
static QuadVec sweep_unread(const Marks *marks, QuadVec passed_over)
{
    PassContext *context = marks->context;
    QuadVec left = {0};
    for (int i = 0; i < passed_over.count; i++) {
        Quad *quad = passed_over.items[i];
        if (marks->states[quad->result->id] == NEEDED)
            continue;
        if (!quad->result->uses && may_change(context, quad, "the result is never used"))
            quad_remove(quad);
        else
            VEC_PUSH(context->arena, &left, quad);
    }
    return left;
}

/* Quadruples that read each other can only go together. Returns whether none is left. */
static bool sweep_cycles(PassContext *context, QuadVec dead)
{
    if (dead.count > 0 &&
        !may_change(context, dead.items[0], "%d quadruples only feed each other", dead.count))
        return false;
    for (int i = 0; i < dead.count; i++)
        quad_remove(dead.items[i]);
    return true;
}

static void sweep_slots(const Marks *marks)
{
    Function *function = marks->context->function;
    int kept = 0;
    for (int i = 0; i < function->slots.count; i++) {
        Object *slot = function->slots.items[i];
        if (map_get(&marks->used_slots, slot->id) ||
            !may_change_at(marks->context, function->pos, "%s needs no room in the frame",
                           slot->name))
            function->slots.items[kept++] = slot;
    }
    function->slots.count = kept;
}

void pass_dce(PassContext *context)
{
    Marks marks = {
        .context = context,
        .states = NEW_ARRAY(context->arena, uint8_t, context->function->value_count),
    };
    QuadVec passed_over = mark(&marks);
    if (sweep_cycles(context, sweep_unread(&marks, passed_over)))
        sweep_slots(&marks);
}
