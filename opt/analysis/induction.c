/* Finding the affine form of a value, by following its definition back to the header's phis. */
#include "opt/analysis/induction.h"

/* How far definitions are followed. Longer chains are rare, and have no form. */
enum {
    MAX_DEPTH = 32
};

static const Affine *form_at_depth(Inductions *inductions, Value *value, int depth);

/* Constants are split off, so that `n` and `n - 1` can be compared. */
static Linear invariant_form(Value *value)
{
    Linear form = {0};
    value = copied_value(value);
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        const Quad *def = value->def;
        if (!def || (def->op != OP_ADD && def->op != OP_SUB) || !is_constant(operand(def, 1)))
            break;
        Linear constant = linear_of(operand(def, 1));
        linear_add(&form, &constant, def->op == OP_ADD ? 1 : -1);
        value = operand(def, 0);
    }
    Linear rest = linear_of(value);
    linear_add(&form, &rest, 1);
    return form;
}

/* ---- Basic induction variables ---- */

/* If `quad` adds something invariant to one of its operands, adds that to *step and returns the
 * operand. */
static Value *undo_step(const Loop *loop, const Quad *quad, Linear *step)
{
    if (quad->op != OP_ADD && quad->op != OP_SUB && quad->op != OP_ARRAY)
        return NULL;
    int moving = quad->op == OP_ADD && is_invariant(loop, operand(quad, 0)) ? 1 : 0;
    Value *amount = operand(quad, 1 - moving);
    if (!is_invariant(loop, amount))
        return NULL;
    Linear form = invariant_form(amount);
    int64_t factor = quad->op == OP_ARRAY ? quad->size : quad->op == OP_SUB ? -1 : 1;
    return linear_add(step, &form, factor) ? arg(quad, moving) : NULL;
}

static bool find_own_step(const Loop *loop, const Quad *phi, Linear *step)
{
    Value *value = next_value(loop, phi);
    for (int depth = 0; value && depth < MAX_DEPTH; depth++) {
        value = copied_value(value);
        if (value == phi->result)
            return true;
        if (is_invariant(loop, value))
            return false;
        value = undo_step(loop, value->def, step);
    }
    return false;
}

/* A phi steps itself, or runs one iteration behind another induction variable. */
static bool find_phi_form(Inductions *inductions, const Quad *phi, int depth, Affine *form)
{
    const Loop *loop = inductions->loop;
    if (phi->block != loop->header)
        return false;
    form->first = invariant_form(entry_value(loop, phi));
    if (find_own_step(loop, phi, &form->step))
        return true;
    const Affine *next = form_at_depth(inductions, next_value(loop, phi), depth);
    if (!next)
        return false;
    form->step = next->step;
    Linear second = form->first;
    return linear_add(&second, &next->step, 1) && linear_equal(&second, &next->first);
}

/* ---- Derived ones ---- */

static bool affine_add(Affine *sum, const Affine *addend, int64_t factor)
{
    return linear_add(&sum->first, &addend->first, factor) &&
           linear_add(&sum->step, &addend->step, factor);
}

static bool affine_multiply(Affine *product, const Affine *x, const Affine *y)
{
    if (!affine_is_invariant(y))
        return affine_is_invariant(x) && affine_multiply(product, y, x);
    return linear_multiply(&product->first, &x->first, &y->first) &&
           linear_multiply(&product->step, &x->step, &y->first);
}

static bool combine(const Quad *quad, const Affine *x, const Affine *y, Affine *form)
{
    switch (quad->op) {
    case OP_COPY:
        return affine_add(form, x, 1);
    case OP_NEG:
        return affine_add(form, x, -1);
    case OP_ADD:
        return affine_add(form, x, 1) && affine_add(form, y, 1);
    case OP_SUB:
        return affine_add(form, x, 1) && affine_add(form, y, -1);
    case OP_ARRAY:
        return affine_add(form, x, 1) && affine_add(form, y, quad->size);
    case OP_MUL:
        return affine_multiply(form, x, y);
    case OP_SHIFT_LEFT:
        return affine_is_invariant(y) && linear_is_constant(&y->first) &&
               affine_add(form, x, (int64_t)(UINT64_C(1) << (y->first.constant & 63)));
    default:
        return false;
    }
}

static bool find_form(Inductions *inductions, Value *value, int depth, Affine *form)
{
    if (is_invariant(inductions->loop, value)) {
        form->first = invariant_form(value);
        return true;
    }
    const Quad *quad = value->def;
    if (quad->op == OP_PHI)
        return find_phi_form(inductions, quad, depth, form);
    if (!quad_is_pure(quad))
        return false;
    const Affine *x = form_at_depth(inductions, arg(quad, 0), depth);
    const Affine *y = x && quad->arg_count > 1 ? form_at_depth(inductions, arg(quad, 1), depth) : x;
    return x && y && combine(quad, x, y, form);
}

static const Affine *form_at_depth(Inductions *inductions, Value *value, int depth)
{
    if ((value->type != TYPE_INTEGER && value->type != TYPE_POINTER) || depth == MAX_DEPTH)
        return NULL;
    /* A value without a form maps to itself. So does one that is being worked out, which ends the
     * walk around a cycle. */
    const void *known = map_get(&inductions->forms, pointer_key(value));
    if (known)
        return known == value ? NULL : known;
    map_put(inductions->arena, &inductions->forms, pointer_key(value), value);

    Affine form = {0};
    if (!find_form(inductions, value, depth + 1, &form))
        return NULL;
    Affine *kept = NEW(inductions->arena, Affine);
    *kept = form;
    map_put(inductions->arena, &inductions->forms, pointer_key(value), kept);
    return kept;
}

const Affine *affine_of(Inductions *inductions, Value *value)
{
    return form_at_depth(inductions, value, 0);
}

Value *emit_affine_at(Builder *builder, const Affine *form, Value *iteration)
{
    return emit_advanced(builder, emit_linear(builder, &form->first), &form->step, iteration);
}
