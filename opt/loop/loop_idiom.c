/* Loop idiom recognition, for the idiom that nearly every program has: filling a table.
 *
 *     while i < n do begin           while (i < n - 8) and (a[i] to a[i + 7] exist) do begin
 *       a[i] := 0; i := i + 1   =>     clear 64 bytes at a[i]; i := i + 8
 *     end                            end;
 *                                    (the loop as it was)
 *
 * A fill is a counted loop whose only effects are bounds checks, and stores of invariant values
 * into successive elements. Where two of its stores can meet they store the same value, so their
 * order does not matter. A group in which a check would fail is left to the original loop, which
 * so reports the same error. */
#include "ir/arithmetic.h"
#include "opt/analysis/match.h"
#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    GROUP_BYTES = 64, /* a cache line */
    WORD = 8,
    MAX_EFFECTS = 8
};

/* A store and the form of its address, or a check and the form of its index. */
typedef struct {
    const Quad *quad;
    const Affine *form;
} FillEffect;

typedef struct {
    LoopWork *work;
    FillEffect effects[MAX_EFFECTS];
    int effect_count;
    int largest_element; /* in bytes; 0 until a store is found */
} Fill;

/* ---- Recognising a fill ---- */

static bool moves_by(const Affine *form, int64_t amount)
{
    return form && (constant_step(form) == amount || constant_step(form) == -amount);
}

/* Bytes are stored eight at a time, which takes a constant. */
static bool is_filling_store(const Fill *fill, const Quad *store, const Affine *address)
{
    const Value *value = operand(store, 1);
    if (is_vector(store->type) || store->size != type_size(store->type) ||
        !moves_by(address, store->size) || !is_invariant(fill->work->loop, value) ||
        (store->size == 1 && !is_constant(value)))
        return false;
    for (int i = 0; i < fill->effect_count; i++) {
        const Quad *other = fill->effects[i].quad;
        if (other->op == OP_STORE && other->type == store->type && operand(other, 1) != value)
            return false;
    }
    return true;
}

static bool fits_fill(Fill *fill, const Quad *quad)
{
    LoopWork *work = fill->work;
    if (quad->op == OP_PHI) {
        const Affine *form = affine_of(&work->inductions, quad->result);
        return form && constant_step(form) != 0;
    }
    if (op_is(quad->op, OP_TERMINATES) || !quad_has_effect(quad) ||
        (op_is(quad->op, OP_CHECKS) && !quad_is_open_check(quad)))
        return true;
    if ((quad->op != OP_STORE && quad->op != OP_CHECK_BOUNDS) ||
        fill->effect_count == MAX_EFFECTS || !runs_every_iteration(work->loop, quad->block))
        return false;
    const Affine *form = affine_of(&work->inductions, arg(quad, 0));
    if (quad->op == OP_STORE ? !is_filling_store(fill, quad, form)
                             : !moves_by(form, 1) || !is_invariant(work->loop, operand(quad, 1)))
        return false;
    if (quad->op == OP_STORE)
        fill->largest_element = MAX(fill->largest_element, (int)quad->size);
    fill->effects[fill->effect_count++] = (FillEffect){quad, form};
    return true;
}

static bool is_fill(Fill *fill)
{
    const Loop *loop = fill->work->loop;
    if (loop->height > 0 || loop->has_irregular_cycle || loop->header->is_vectorized)
        return false;
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (!fits_fill(fill, quad))
                return false;
    return fill->largest_element > 0 && loop_exits(loop, fill->work->context->arena).count == 1;
}

/* ---- A group ---- */

/* The least index or address that the effect has in the `size` iterations from `iteration` on. */
static Value *emit_lowest(Builder *builder, const FillEffect *effect, Value *iteration, int size)
{
    int64_t stride = constant_step(effect->form);
    Value *first = emit_affine_at(builder, effect->form, iteration);
    return stride > 0 ? first : emit_moved(builder, first, stride * (size - 1));
}

/* A length is small enough for the subtraction not to wrap around. */
static void expect_in_bounds(StripMine *strip, const FillEffect *check, Value *iteration)
{
    Builder builder = builder_at_end(loop_preheader(strip->inductions->loop));
    Value *lowest = emit_lowest(&builder, check, iteration, strip->size);
    Value *last_start = emit_moved(&strip->outside, operand(check->quad, 1), -strip->size);
    Value *zero = constant_integer(builder_program(&builder), 0);
    strip_mine_expect(strip, (Condition){REL_GE, lowest, zero}, true);
    strip_mine_expect(strip, (Condition){REL_LE, lowest, last_start}, true);
}

static void emit_stores(StripMine *strip, const FillEffect *effect, Value *iteration)
{
    const Quad *store = effect->quad;
    Builder builder = builder_at_end(loop_preheader(strip->inductions->loop));
    builder.pos = store->pos;
    Value *lowest = emit_lowest(&builder, effect, iteration, strip->size),
          *value = operand(store, 1);
    int64_t bytes = strip->size * store->size;
    if (is_constant(value) && value->constant.integer == 0) {
        emit_clear(&builder, store->type, lowest, bytes);
        return;
    }
    if (store->size == 1)
        value = constant_integer(builder_program(&builder),
                                 wrapping_mul(value->constant.integer, 0x0101010101010101));
    for (int offset = 0; offset < bytes; offset += WORD)
        emit_store(&builder, store->type, emit_moved(&builder, lowest, offset), value)->size = WORD;
}

/* The number of the group's first iteration, from how far the counter has come. */
static Value *emit_iteration(StripMine *strip, const Affine *counter)
{
    const Loop *loop = strip->inductions->loop;
    Builder builder = builder_at_end(loop_preheader(loop));
    Value *now = entry_value(loop, strip->bound.counter->def);
    Value *first = emit_linear(&strip->outside, &counter->first);
    return constant_step(counter) > 0 ? emit_binary(&builder, OP_SUB, now, first)
                                      : emit_binary(&builder, OP_SUB, first, now);
}

static bool rewrite_fill(LoopWork *work)
{
    Fill fill = {.work = work};
    StripMine strip;
    if (!is_fill(&fill) ||
        !strip_mine_plan(&strip, &work->inductions, GROUP_BYTES / fill.largest_element))
        return false;
    const Affine *counter = affine_of(&work->inductions, strip.bound.counter);
    if (!moves_by(counter, 1) || !afford_growth(work, 2 * WORD * fill.effect_count) ||
        !may_change(work->context, strip.test.branch,
                    "the loop fills a table, now %d elements at a time", strip.size))
        return false;

    strip_mine_begin(&strip);
    Value *iteration = emit_iteration(&strip, counter);
    for (int i = 0; i < fill.effect_count; i++)
        if (fill.effects[i].quad->op == OP_CHECK_BOUNDS)
            expect_in_bounds(&strip, &fill.effects[i], iteration);
    for (int i = 0; i < fill.effect_count; i++)
        if (fill.effects[i].quad->op == OP_STORE)
            emit_stores(&strip, &fill.effects[i], iteration);
    strip_mine_end(&strip);
    work->loop->header->is_brief = fill.largest_element > 1;
    return true;
}

void pass_loop_idiom(PassContext *context)
{
    rewrite_loops(context, rewrite_fill, 1);
}
