/* Dead-code elimination.
 *
 *     unused := a * b; while more() do count := count + 1   =>   while more() do ;
 *
 * Mark and sweep: what has an effect is needed, and so is whatever a needed quadruple reads. The
 * rest goes, even a counter that keeps itself in use. Checks and branches count as effects, so the
 * program still faults where it did, and a loop that might not end stays. */
#include "opt/analysis/facts.h"
#include "opt/passes.h"

typedef struct {
    PassContext *context;
    bool *is_needed; /* by variable id */
    QuadVec pending; /* needed, with operands not marked yet */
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
        if (value->def && !marks->is_needed[value->id]) {
            marks->is_needed[value->id] = true;
            VEC_PUSH(arena, &marks->pending, value->def);
        } else if (value->kind == VALUE_ADDRESS && value->object->kind == OBJECT_SLOT) {
            map_put(arena, &marks->used_slots, value->object->id, value);
        }
    }
}

static void mark(Marks *marks)
{
    for (Block *block = marks->context->function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (must_stay(quad))
                mark_operands(marks, quad);
    while (marks->pending.count > 0)
        mark_operands(marks, VEC_POP(&marks->pending));
}

/* Goes backwards, so that most dead quadruples have lost their readers when their turn comes.
 * Returns the others. */
static QuadVec sweep_unread(const Marks *marks)
{
    PassContext *context = marks->context;
    QuadVec left = {0};
    for (Block *block = context->function->last_block; block; block = block->prev) {
        for (Quad *quad = block->last, *previous; quad; quad = previous) {
            previous = quad->prev;
            if (must_stay(quad) || marks->is_needed[quad->result->id])
                continue;
            if (!quad->result->uses && may_change(context, quad, "the result is never used"))
                quad_remove(quad);
            else
                VEC_PUSH(context->arena, &left, quad);
        }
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
        .is_needed = NEW_ARRAY(context->arena, bool, context->function->value_count),
    };
    mark(&marks);
    if (sweep_cycles(context, sweep_unread(&marks)))
        sweep_slots(&marks);
}
