/* Strength reduction.
 *
 *     repeat x := a[i * n]; i := i + 1 until ...
 *         =>   p := @a[i * n - n]; repeat p := p + 8 * n; x := p^; i := i + 1 until ...
 *
 * A value that grows by the same amount in each iteration can be stepped instead of computed. That
 * takes a register and an addition, and x86 computes `a + 8 * i` for nothing, so it is done only in
 * innermost loops, and only where it removes a multiplication or lets induction-elim remove the
 * counter.
 *
 * The step comes at the top of the loop. The old value is then never needed beside the new one. */
#include "opt/loop/family.h"
#include "opt/passes.h"

enum {
    MAX_STEPPERS = 6
};

/* A new induction variable. It also serves every value at a constant distance from it. */
typedef struct {
    const Affine *form;
    Value *value;
} Stepper;

typedef struct {
    LoopWork *work;
    Stepper steppers[MAX_STEPPERS];
    int stepper_count;
} Reduction;

static Value *emit_step(Builder *builder, Value *value, Value *stride)
{
    if (is_constant(stride))
        return emit_moved(builder, value, stride->constant.integer);
    return value->type == TYPE_POINTER ? emit_array(builder, value, stride, 1)
                                       : emit_binary(builder, OP_ADD, value, stride);
}

static Value *emit_stepper(const Loop *loop, const Linear *start, const Linear *step, Pos pos)
{
    Builder before = builder_at_end(loop_preheader(loop));
    Value *initial = emit_linear(&before, start);
    Quad *phi = phi_new(loop->header, NULL, initial->type);
    Builder top = builder_at_start(loop->header);
    top.pos = pos;
    Value *stepped = emit_step(&top, phi->result, emit_linear(&before, step));
    quad_set_arg(phi, loop_entry_edge(loop)->index, initial);
    quad_set_arg(phi, loop_back_edge(loop)->index, stepped);
    return stepped;
}

static void reduce(Reduction *reduction, Quad *quad, const char *gain)
{
    LoopWork *work = reduction->work;
    const Affine *form = affine_of(&work->inductions, quad->result);
    int index = 0;
    int64_t offset = 0;
    while (index < reduction->stepper_count &&
           !affine_distance(form, reduction->steppers[index].form, &offset))
        index++;
    Linear start = form->first;
    if (index == MAX_STEPPERS || !linear_add(&start, &form->step, -1) ||
        !may_change(work->context, quad, "stepped this %s from one iteration to the next, %s",
                    quad->result->type == TYPE_POINTER ? "address" : "value", gain))
        return;

    if (index == reduction->stepper_count)
        reduction->steppers[reduction->stepper_count++] =
            (Stepper){form, emit_stepper(work->loop, &start, &form->step, quad->pos)};
    Builder builder = builder_before(quad);
    quad_replace(quad, emit_moved(&builder, reduction->steppers[index].value, offset));
}

/* ---- To remove a multiplication ---- */

static bool is_moving(LoopWork *work, Value *value)
{
    const Affine *form = affine_of(&work->inductions, value);
    return form && !affine_is_invariant(form);
}

static bool multiplies_counter(LoopWork *work, const Quad *quad)
{
    bool is_scaled = quad->op == OP_ARRAY && (quad->size > 8 || !is_power_of_two(quad->size)) &&
                     is_moving(work, arg(quad, 1));
    return (quad->op == OP_MUL || is_scaled) && quad->result->uses && is_moving(work, quad->result);
}

/* What is added to a product afterwards can go into the first value for nothing. */
static Quad *whole_expression(LoopWork *work, Quad *quad)
{
    while (has_one_use(quad->result)) {
        Quad *user = quad->result->uses->quad;
        if (user->op == OP_PHI || !user->result || !loop_contains(work->loop, user->block) ||
            !is_moving(work, user->result))
            break;
        quad = user;
    }
    return quad;
}

static void reduce_products(Reduction *reduction)
{
    LoopWork *work = reduction->work;
    const Loop *loop = work->loop;
    QuadVec expressions = {0};
    for (int i = 0; i < loop->block_count; i++) {
        if (!runs_every_iteration(loop, loop->blocks[i]))
            continue;
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (multiplies_counter(work, quad))
                VEC_PUSH(work->context->arena, &expressions, whole_expression(work, quad));
    }
    for (int i = 0; i < expressions.count; i++)
        if (expressions.items[i]->block) /* two products may lie in one expression */
            reduce(reduction, expressions.items[i], "instead of multiplying");
}

/* ---- To let a counter die ---- */

static bool one_pointer_can_replace(LoopWork *work, const Family *family)
{
    if (family->phi->result->type != TYPE_INTEGER || family->has_other_use ||
        !family->is_accessed_always)
        return false;
    const Affine *first = affine_of(&work->inductions, family->addresses.items[0]);
    int64_t distance;
    for (int i = 1; i < family->addresses.count; i++)
        if (!affine_distance(affine_of(&work->inductions, family->addresses.items[i]), first,
                             &distance))
            return false;
    return pointer_can_replace(work, family, constant_step(first));
}

static void reduce_counters(Reduction *reduction)
{
    FamilyVec families = families_find(reduction->work);
    for (int i = 0; i < families.count; i++) {
        const Family *family = &families.items[i];
        if (!one_pointer_can_replace(reduction->work, family))
            continue;
        for (int j = 0; j < family->addresses.count; j++) {
            const Value *address = family->addresses.items[j];
            if (address->uses)
                reduce(reduction, address->def, "so that the loop needs no counter");
        }
    }
}

static bool reduce_loop(LoopWork *work)
{
    if (work->loop->height > 0 || loop_is_cold(work->loop))
        return false;
    Reduction reduction = {.work = work};
    reduce_products(&reduction);
    reduce_counters(&reduction);
    return false;
}

void pass_strength_reduce(PassContext *context)
{
    rewrite_loops(context, reduce_loop, 1);
}
