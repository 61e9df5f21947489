/* Strength reduction.
 *
 *     repeat x := a[i * n]; i := i + 1 until ...
 *         =>   p := @a[i * n - n]; repeat p := p + 8 * n; x := p^; i := i + 1 until ...
 *
 * A value that grows by the same amount in each iteration can be stepped instead of computed. That
 * takes a register and an addition, and x86 computes `a + 8 * i` for nothing, so it is done only in
 * innermost loops, and only where it removes arithmetic or lets induction-elim remove the
 * counter.
 *
 * The step comes at the top of the loop. The old value is then never needed beside the new one. */
#include "ir/arithmetic.h"
#include "opt/classic/family.h"
#include "opt/passes.h"

enum {
    MAX_STEPPERS = 16, /* the most that strength-max-variables may be */
    MAX_DERIVED_USES = 64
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
    bool may_rebase; /* see emit_rebased */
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

/* Makes a[row + i] into b[i], with b := @a[row] before the loop, if a counter keeps pace with the
 * address. That needs no step of its own. */
static Value *emit_rebased(LoopWork *work, const Affine *address, Pos pos)
{
    const Loop *loop = work->loop;
    for (const Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        const Affine *counter = affine_of(&work->inductions, phi->result);
        if (phi->type != TYPE_INTEGER || !counter || constant_step(counter) == 0)
            continue;
        for (int64_t size = 1; size <= 8; size *= 2) {
            Linear base = address->first;
            if (wrapping_mul(constant_step(counter), size) != constant_step(address) ||
                constant_step(address) == 0 || !linear_add(&base, &counter->first, -size))
                continue;
            Builder before = builder_at_end(loop_preheader(loop));
            Builder top = builder_at_start(loop->header);
            top.pos = pos;
            return emit_array(&top, emit_linear(&before, &base), phi->result, size);
        }
    }
    return NULL;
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
    if (index == threshold(work->context, PARAM_STRENGTH_MAX_VARIABLES) ||
        !linear_add(&start, &form->step, -1) ||
        !may_change(work->context, quad, "stepped this %s from one iteration to the next, %s",
                    quad->result->type == TYPE_POINTER ? "address" : "value", gain))
        return;

    if (index == reduction->stepper_count) {
        Value *value =
            reduction->may_rebase && form->first.base ? emit_rebased(work, form, quad->pos) : NULL;
        reduction->steppers[reduction->stepper_count++] = (Stepper){
            form, value ? value : emit_stepper(work->loop, &start, &form->step, quad->pos)};
    }
    Builder builder = builder_before(quad);
    quad_replace(quad, emit_moved(&builder, reduction->steppers[index].value, offset));
}

static void reduce_all(Reduction *reduction, ValueVec values, const char *gain)
{
    for (int i = 0; i < values.count; i++)
        if (values.items[i]->uses)
            reduce(reduction, values.items[i]->def, gain);
}

/* Whether one stepper can serve all the values. */
static bool move_together(LoopWork *work, ValueVec values)
{
    int64_t distance;
    for (int i = 1; i < values.count; i++)
        if (!affine_distance(affine_of(&work->inductions, values.items[i]),
                             affine_of(&work->inductions, values.items[0]), &distance))
            return false;
    return true;
}

/* ---- To remove arithmetic ---- */

static bool is_moving(LoopWork *work, Value *value)
{
    const Affine *form = affine_of(&work->inductions, value);
    return form && !affine_is_invariant(form);
}

static bool multiplies_counter(LoopWork *work, const Quad *quad)
{
    bool is_scaled = quad->op == OP_ARRAY && (quad->size > 8 || !is_power_of_two(quad->size)) &&
                     is_moving(work, arg(quad, 1));
    return (quad->op == OP_MUL || is_scaled) && is_moving(work, quad->result);
}

/* As in a[row + i]. An addressing mode has no room for the extra operand. */
static bool shifts_counter(LoopWork *work, const Quad *quad)
{
    return (quad->op == OP_ADD || quad->op == OP_SUB) && is_variable(arg(quad, 0)) &&
           is_variable(arg(quad, 1)) && is_moving(work, quad->result);
}

/* The result of the use's quadruple, if that is a derived induction variable. */
static Value *derived_value(LoopWork *work, const Use *use)
{
    const Quad *user = use->quad;
    bool is_derived = user->op != OP_PHI && user->result &&
                      loop_contains(work->loop, user->block) && is_moving(work, user->result);
    return is_derived ? user->result : NULL;
}

/* The values derived from `root` that something else uses. None if there are too many uses. */
static ValueVec find_ends(LoopWork *work, Value *root)
{
    Arena *arena = work->context->arena;
    ValueVec pending = {0};
    ValueVec ends = {0};
    int budget = MAX_DERIVED_USES;
    VEC_PUSH(arena, &pending, root);
    while (pending.count > 0) {
        Value *value = VEC_POP(&pending);
        for (const Use *use = value->uses; use; use = use->next) {
            Value *derived = derived_value(work, use);
            if (--budget < 0)
                return (ValueVec){0};
            if (derived)
                VEC_PUSH(arena, &pending, derived);
            else
                values_add_once(arena, &ends, value);
        }
    }
    return ends;
}

/* What is added to a product afterwards can go into the stepper's first value for nothing, as long
 * as one stepper serves all the results. */
static void reduce_product(Reduction *reduction, Value *product)
{
    LoopWork *work = reduction->work;
    ValueVec ends = find_ends(work, product);
    if (!move_together(work, ends)) {
        while (has_one_use(product) && derived_value(work, product->uses))
            product = derived_value(work, product->uses);
        ends = (ValueVec){.items = &product, .count = 1};
    }
    reduce_all(reduction, ends, "instead of multiplying");
}

static void reduce_sum(Reduction *reduction, Value *sum)
{
    ValueVec ends = find_ends(reduction->work, sum);
    if (ends.count > 0 && ends.items[0]->type == TYPE_POINTER &&
        move_together(reduction->work, ends))
        reduce_all(reduction, ends, "instead of adding up its index");
}

static void reduce_arithmetic(Reduction *reduction)
{
    LoopWork *work = reduction->work;
    const Loop *loop = work->loop;
    QuadVec roots = {0};
    for (int i = 0; i < loop->block_count; i++) {
        if (!runs_every_iteration(loop, loop->blocks[i]))
            continue;
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (multiplies_counter(work, quad) || shifts_counter(work, quad))
                VEC_PUSH(work->context->arena, &roots, quad);
    }
    for (int i = 0; i < roots.count; i++) {
        const Quad *root = roots.items[i];
        if (!root->block || find_ends(work, root->result).count == 0)
            continue; /* an earlier stepper has made it needless */
        if (multiplies_counter(work, root))
            reduce_product(reduction, root->result);
        else
            reduce_sum(reduction, root->result);
    }
}

/* ---- To let a counter die ---- */

static bool one_pointer_can_replace(LoopWork *work, const Family *family)
{
    if (family->phi->result->type != TYPE_INTEGER || family->has_other_use ||
        !family->is_accessed_always || !move_together(work, family->addresses))
        return false;
    const Affine *address = affine_of(&work->inductions, family->addresses.items[0]);
    return pointer_can_replace(work, family, constant_step(address));
}

static void reduce_counters(Reduction *reduction)
{
    FamilyVec families = families_find(reduction->work);
    for (int i = 0; i < families.count; i++)
        if (one_pointer_can_replace(reduction->work, &families.items[i]))
            reduce_all(reduction, families.items[i].addresses, "so that the loop needs no counter");
}

static bool reduce_loop(LoopWork *work)
{
    if (work->loop->height > 0 || loop_is_cold(work->loop) || work->loop->header->is_brief)
        return false;
    reduce_arithmetic(&(Reduction){.work = work, .may_rebase = true});
    reduce_counters(&(Reduction){.work = work});
    return false;
}

void pass_strength_reduce(PassContext *context)
{
    rewrite_loops(context, reduce_loop, 1);
}
