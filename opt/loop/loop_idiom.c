/* Loop idiom recognition: a loop that fills an array, copies one, or looks for the end of a string
 * becomes a call of the C library, whose routines work on many bytes at once.
 *
 *     while i < n do begin             if (the loop is long) and (a[i] to a[n - 1] exist) then
 *       a[i] := 0; i := i + 1    =>      begin bytes.fill(@a[i], 0, 8 * (n - i)); i := n end;
 *     end                              (the loop as it was)
 *
 * The call does only iterations that are certain to pass their checks and to stay in the loop. The
 * original loop does the rest, so it reports the same error, and leaves the same values behind.
 *
 * The step loop-idiom:early takes only strings, since vectorize does the other loops faster. */
#include "ir/library.h"
#include "opt/analysis/match.h"
#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    MAX_EFFECTS = 8,
    GROWTH_OF_EFFECT = 8 /* quadruples */
};

static const int64_t LONGEST_ARRAY = INT64_C(1) << 47;

/* A loop in which each phi is a counter, and whose only effects are these. */
typedef struct {
    LoopWork *work;
    QuadVec stores; /* into successive elements */
    QuadVec checks; /* of successive indexes, against an invariant length */
    Edge *exit;     /* the only one */
    Builder builder;
    Guard guard;
} Idiom;

static const Affine *form_of(Idiom *idiom, Value *value)
{
    return affine_of(&idiom->work->inductions, value);
}

/* 1 or -1 if the value moves up or down by `amount` in each iteration; otherwise 0. */
static int direction(Idiom *idiom, Value *value, int64_t amount)
{
    const Affine *form = form_of(idiom, value);
    return form ? (constant_step(form) == amount) - (constant_step(form) == -amount) : 0;
}

/* ---- Recognising the loops ---- */

/* Pointers are left out, since points-to analysis could not follow them through a call. */
static bool walks_along_array(Idiom *idiom, const Quad *access)
{
    return !is_vector(access->type) && access->type != TYPE_POINTER &&
           access->type != TYPE_LENGTH && access->size == type_size(access->type) &&
           direction(idiom, arg(access, 0), access->size) != 0;
}

static bool fits_idiom(Idiom *idiom, Quad *quad)
{
    const Loop *loop = idiom->work->loop;
    if (quad->op == OP_PHI)
        return form_of(idiom, quad->result) != NULL;
    if (op_is(quad->op, OP_TERMINATES) || !quad_has_effect(quad) ||
        (op_is(quad->op, OP_CHECKS) && !quad_is_open_check(quad)))
        return true;
    QuadVec *effects = quad->op == OP_STORE ? &idiom->stores : &idiom->checks;
    VEC_PUSH(idiom->work->context->arena, effects, quad);
    if (effects->count > MAX_EFFECTS || !runs_every_iteration(loop, quad->block))
        return false;
    if (quad->op == OP_STORE)
        return walks_along_array(idiom, quad);
    return quad->op == OP_CHECK_BOUNDS && direction(idiom, arg(quad, 0), 1) != 0 &&
           is_invariant(loop, operand(quad, 1));
}

static bool find_effects(Idiom *idiom)
{
    const Loop *loop = idiom->work->loop;
    if (loop->height > 0 || loop->has_irregular_cycle || loop->header->is_vectorized)
        return false;
    int phis = 0;
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if ((phis += quad->op == OP_PHI) > MAX_LOOP_PHIS || !fits_idiom(idiom, quad))
                return false;
    EdgeVec exits = loop_exits(loop, idiom->work->context->arena);
    idiom->exit = exits.count == 1 ? exits.items[0] : NULL;
    return idiom->exit && runs_every_iteration(loop, idiom->exit->from);
}

/* All the bytes of the stored value are alike, and the loop does not change it. */
static bool is_fill(const Idiom *idiom, const Quad *store)
{
    const Value *value = operand(store, 1);
    if (store->size == 1 && store->type == TYPE_CHAR)
        return is_invariant(idiom->work->loop, value);
    return is_constant(value) &&
           (store->size == 1 || value->constant.integer == 0 || value->constant.integer == -1);
}

/* The load whose value is stored, if it moves in step with the store. */
static const Quad *copied_load(Idiom *idiom, const Quad *store)
{
    const Quad *load = defined_by(operand(store, 1), OP_LOAD);
    return load && load->type == store->type && walks_along_array(idiom, load) &&
                   direction(idiom, arg(load, 0), load->size) ==
                       direction(idiom, arg(store, 0), store->size)
               ? load
               : NULL;
}

/* The calls are made one after another, so the order of the stores must not matter. Those of
 * different types never meet, and equal values may. */
static bool is_fill_or_copy(Idiom *idiom, const Quad *store)
{
    bool fills = is_fill(idiom, store);
    for (int i = 0; i < idiom->stores.count; i++) {
        const Quad *other = idiom->stores.items[i];
        if (other != store && other->type == store->type &&
            !(fills && operand(other, 1) == operand(store, 1)))
            return false;
    }
    return fills || copied_load(idiom, store);
}

/* The load of successive chars, if the loop leaves at a '\0' among them. */
static const Quad *string_load(Idiom *idiom)
{
    const Quad *test = idiom->exit->from->last;
    if (test->op != OP_BRANCH || test->type != TYPE_CHAR || relation_along(idiom->exit) != REL_EQ ||
        !is_constant(operand(test, 1)) || operand(test, 1)->constant.integer != 0)
        return NULL;
    const Quad *load = defined_by(operand(test, 0), OP_LOAD);
    return load && direction(idiom, arg(load, 0), 1) > 0 ? load : NULL;
}

/* ---- The guard and the calls ---- */

static Value *number(const Idiom *idiom, int64_t integer)
{
    return constant_integer(builder_program(&idiom->builder), integer);
}

static Value *first_value(Idiom *idiom, Value *value)
{
    return emit_linear(&idiom->builder, &form_of(idiom, value)->first);
}

/* How many iterations pass the check. The guard sees to it that the first does. */
static Value *room_of(Idiom *idiom, const Quad *check)
{
    Value *first = first_value(idiom, arg(check, 0)), *length = operand(check, 1);
    guard_require(&idiom->guard, REL_GE, first, number(idiom, 0));
    guard_require(&idiom->guard, REL_LT, first, length);
    return direction(idiom, arg(check, 0), 1) > 0
               ? emit_folded(&idiom->builder, OP_SUB, length, first)
               : emit_moved(&idiom->builder, first, 1);
}

/* The routine moves the bytes as if it read them all first. The loop does the same, unless it
 * stores ahead of its loads and then reaches what it has stored. */
static void guard_against_overlap(Idiom *idiom, const Quad *store, const Quad *load, Value *bytes)
{
    Builder *builder = &idiom->builder;
    Value *to = first_value(idiom, arg(store, 0)), *from = first_value(idiom, arg(load, 0));
    Value *ahead = direction(idiom, arg(store, 0), store->size) > 0
                       ? emit_binary(builder, OP_DISTANCE, to, from)
                       : emit_binary(builder, OP_DISTANCE, from, to);
    Value *is_behind = emit_compare(builder, REL_LE, ahead, number(idiom, 0));
    guard_require(&idiom->guard, REL_GE, emit_select(builder, bytes, ahead, is_behind), bytes);
}

/* Writes the guard's branches, and moves the builder behind them. Returns the state if one fails.
 */
static LoopState pass_guard(Idiom *idiom)
{
    LoopState skipped = open_preheader(idiom->work->loop);
    idiom->builder = (Builder){.block = skipped.block, .pos = idiom->exit->from->last->pos};
    skipped.block = idiom->guard.conditions.count > 0 ? block_after(skipped.block) : NULL;
    for (int i = 0; i < idiom->guard.conditions.count; i++)
        go_on_if(&idiom->builder, idiom->guard.conditions.items[i], skipped.block);
    return skipped;
}

static void resume_after(Idiom *idiom, Value *iterations, const LoopState *skipped)
{
    const Loop *loop = idiom->work->loop;
    LoopState done = {.block = idiom->builder.block};
    Value **value = done.values;
    for (const Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        *value++ = emit_affine_at(&idiom->builder, form_of(idiom, phi->result), iterations);
    LoopState rest = merge_states(loop, &done, skipped);
    resume_loop(loop, &rest);
    loop->header->is_brief = true;
}

static Value *call_routine(Idiom *idiom, LibraryId id, Value *const *args)
{
    return emit_call(&idiom->builder, builder_program(&idiom->builder)->library.items[id], args);
}

/* The lowest address that the access has in the first `count` iterations. */
static Value *lowest_address(Idiom *idiom, const Quad *access, Value *count)
{
    if (direction(idiom, arg(access, 0), access->size) > 0)
        return first_value(idiom, arg(access, 0));
    return emit_affine_at(&idiom->builder, form_of(idiom, arg(access, 0)),
                          emit_moved(&idiom->builder, count, -1));
}

static Value *bytes_of(Idiom *idiom, const Quad *store, Value *count)
{
    return emit_folded(&idiom->builder, OP_MUL, count, number(idiom, store->size));
}

static void call_for_store(Idiom *idiom, const Quad *store, Value *count)
{
    Value *to = lowest_address(idiom, store, count), *bytes = bytes_of(idiom, store, count);
    Value *value = operand(store, 1);
    if (!is_fill(idiom, store)) {
        Value *from = lowest_address(idiom, copied_load(idiom, store), count);
        call_routine(idiom, LIB_MOVE_BYTES, (Value *[]){to, from, bytes});
        return;
    }
    Value *byte = is_constant(value) ? number(idiom, value->constant.integer & UINT8_MAX)
                                     : emit_unary(&idiom->builder, OP_ORD, value);
    call_routine(idiom, LIB_FILL_BYTES, (Value *[]){to, byte, bytes});
}

static bool rewrite_stores(Idiom *idiom)
{
    LoopWork *work = idiom->work;
    int least = threshold(work->context, PARAM_IDIOM_MIN_TRIPS);
    ExitTest test;
    int64_t trips;
    if (!find_exit_test(&work->inductions, &test) ||
        (constant_repeat_count(&test, &trips) && trips < least))
        return false;
    for (int i = 0; i < idiom->stores.count; i++)
        if (!is_fill_or_copy(idiom, idiom->stores.items[i]))
            return false;
    if (!afford_growth(work, GROWTH_OF_EFFECT * (idiom->stores.count + idiom->checks.count)) ||
        !may_change(work->context, test.branch, "one call %s the elements, if there are %d or more",
                    is_fill(idiom, idiom->stores.items[0]) ? "fills" : "copies", least))
        return false;

    Value *count = emit_repeat_count(&idiom->builder, &test, &idiom->guard);
    guard_require(&idiom->guard, REL_GE, count, number(idiom, least));
    for (int i = 0; i < idiom->checks.count; i++)
        guard_require(&idiom->guard, REL_LE, count, room_of(idiom, idiom->checks.items[i]));
    for (int i = 0; i < idiom->stores.count; i++) {
        const Quad *store = idiom->stores.items[i];
        if (!is_fill(idiom, store))
            guard_against_overlap(idiom, store, copied_load(idiom, store),
                                  bytes_of(idiom, store, count));
    }
    LoopState skipped = pass_guard(idiom);
    for (int i = 0; i < idiom->stores.count; i++)
        call_for_store(idiom, idiom->stores.items[i], count);
    resume_after(idiom, count, &skipped);
    return true;
}

/* The routine stops at the '\0', so it reads no char that the loop would not. */
static bool rewrite_string_search(Idiom *idiom)
{
    LoopWork *work = idiom->work;
    const Quad *load = string_load(idiom);
    if (!load || idiom->checks.count > 1 || !afford_growth(work, GROWTH_OF_EFFECT) ||
        !may_change(work->context, idiom->exit->from->last, "one call finds the end of the string"))
        return false;
    Value *room = idiom->checks.count > 0 ? room_of(idiom, idiom->checks.items[0])
                                          : number(idiom, LONGEST_ARRAY);
    LoopState skipped = pass_guard(idiom);
    Value *args[] = {first_value(idiom, arg(load, 0)), room};
    resume_after(idiom, call_routine(idiom, LIB_STRING_LENGTH, args), &skipped);
    return true;
}

static bool rewrite_idiom(LoopWork *work)
{
    Idiom idiom = {.work = work, .guard.arena = work->context->arena};
    if (!find_effects(&idiom))
        return false;
    idiom.builder = builder_at_end(loop_preheader(work->loop));
    if (idiom.stores.count == 0)
        return rewrite_string_search(&idiom);
    return !work->context->is_early && rewrite_stores(&idiom);
}

void pass_loop_idiom(PassContext *context)
{
    rewrite_loops(context, rewrite_idiom, 1);
}
