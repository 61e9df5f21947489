/* Sums. Vectors compute what each iteration adds, its *addend*. What becomes of that depends on
 * which laws the sum obeys.
 *
 *     s := s + x            Integers may be added in any order, so each lane keeps a partial sum.
 *     s := s + x, of reals  Each addition rounds. So the lanes are added one by one, in order.
 *     s := (s + x) mod m    If nothing is negative or wraps around, this is the whole sum mod m.
 *                           A lane keeps its part small by taking a multiple of m from it. */
#include "opt/vector/sums.h"

/* A partial sum stays below 2^(ADDEND_BITS + 1). The product of two numbers mod 10^9 + 7 fits. */
enum {
    ADDEND_BITS = 61
};

/* -0 is the real that adds nothing even to -0. */
Value *nothing_added(Part *part, Type type)
{
    Program *program = part->plan->work->context->program;
    return widen(&part->widener,
                 type == TYPE_REAL ? constant_real(program, -0.0) : plan_number(part->plan, 0));
}

/* What each lane has added to the sum by the time it computes `value`. */
static Value *addend_in(Part *part, Value *value, const Quad *phi)
{
    Widener *widener = &part->widener;
    Value *nothing = nothing_added(part, phi->type);
    uint64_t key = pair_key(phi->result->id, value->id);
    Value *addend = value == phi->result ? nothing : map_get(&part->addends, key);
    if (addend)
        return addend;
    Value *unreduced =
        sum_before_reducing(part->plan, recurrence_of(part->plan, phi->result), value);
    if (unreduced)
        return addend_in(part, unreduced, phi);
    const Quad *def = value->def;
    ValueVec vectors = alternatives_of(part->plan, value);
    for (int i = 0; i < vectors.count; i++)
        vectors.items[i] = addend_in(part, vectors.items[i], phi);
    if (vectors.count > 0) {
        addend = choose(part, def, vectors);
    } else {
        int side = sum_side(part->plan, def, phi);
        Value *earlier = addend_in(part, resolved(part->plan, arg(def, side)), phi);
        addend = widen(widener, arg(def, 1 - side));
        if (earlier != nothing || def->op == OP_SUB)
            addend = emit_binary(widener->body, def->op, earlier, addend);
    }
    map_put(widener->arena, &part->addends, key, addend);
    return addend;
}

static Value *addend_of(Part *part, const Recurrence *sum)
{
    const VectorPlan *plan = part->plan;
    return addend_in(part, resolved(plan, next_value(plan->loop, sum->phi)), sum->phi);
}

bool sum_stays_scalar(const VectorPlan *plan, const Recurrence *sum)
{
    return sum->kind == ORDERED_SUM || has_byte_lanes(plan);
}

/* Lanes of a byte add 0 or 1 each. */
static Value *count_ones(Widener *widener, Value *addend)
{
    Mask ones = mask_of_vectors(widener, REL_EQ, addend, broadcast_integer(widener, 1));
    return emit_unary(widener->body, OP_COUNT_BITS, mask_bits(widener, ones));
}

static Value *add_in_order(Part *part, Value *sum, Value *addend)
{
    Builder *body = part->widener.body;
    int lanes = lane_count(addend->type);
    for (int i = 0; i < lanes; i++) {
        int lane = part->plan->is_downward ? lanes - 1 - i : i;
        sum = emit_binary(body, OP_ADD, sum, emit_lane(body, addend, lane, TYPE_REAL));
    }
    return sum;
}

/* The multiple is greater than any addend, so one subtraction brings a lane below it again. */
static Value *add_modulo(Widener *widener, Value *sum, Value *addend, int64_t modulus)
{
    int64_t multiple = (INT64_C(2) << ADDEND_BITS) / modulus * modulus;
    return take_once(widener, emit_binary(widener->body, OP_ADD, sum, addend), multiple);
}

Value *emit_next_sum(Part *part, const Recurrence *sum, Value *kept)
{
    Widener *widener = &part->widener;
    Value *addend = addend_of(part, sum);
    if (sum->kind == ORDERED_SUM)
        return add_in_order(part, kept, addend);
    if (sum->kind == MODULAR_SUM)
        return add_modulo(widener, kept, addend, sum->modulus);
    return emit_binary(widener->body, OP_ADD, kept,
                       has_byte_lanes(part->plan) ? count_ones(widener, addend) : addend);
}

/* The sum must start as a remainder, since it may be that no iteration makes it one. Where one
 * subtraction stands for `mod`, no addend may be above the modulus. */
Mask lanes_beyond_modular_sum(Part *part, const Recurrence *sum)
{
    Widener *widener = &part->widener;
    Builder *setup = widener->setup;
    Value *start = scalar_after(part->before, sum->phi->result, 0);
    Value *room = emit_binary(setup, OP_SUB, plan_number(part->plan, sum->modulus - 1), start);
    Value *both = broadcast(widener, setup, emit_binary(setup, OP_OR, start, room));
    Value *addend = addend_of(part, sum), *bits = emit_binary(widener->body, OP_OR, addend, both);
    if (sum->subtracts_once) {
        Value *spare =
            emit_binary(widener->body, OP_SUB, broadcast_integer(widener, sum->modulus), addend);
        bits = emit_binary(widener->body, OP_OR, bits, spare);
    }
    return lanes_over(widener, bits, ADDEND_BITS);
}

static Value *reduced(Builder *builder, const Recurrence *sum, Value *value)
{
    if (sum->kind != MODULAR_SUM)
        return value;
    return emit_binary(builder, OP_MOD, value,
                       constant_integer(builder_program(builder), sum->modulus));
}

/* If the first group exits early, the lanes have added nothing, and the start may be any number. */
Value *emit_total(Builder *builder, const Recurrence *sum, Value *start, Value *lanes)
{
    Value *total = start;
    for (int i = 0; i < lane_count(lanes->type); i++)
        total = emit_binary(builder, OP_ADD, total,
                            reduced(builder, sum, emit_lane(builder, lanes, i, start->type)));
    if (sum->kind != MODULAR_SUM)
        return total;
    Value *is_unchanged = emit_compare(builder, REL_EQ, total, start);
    return emit_select(builder, start, reduced(builder, sum, total), is_unchanged);
}
