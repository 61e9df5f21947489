/* The table of costs. */
#include "target/costs.h"

enum {
    CALL_SIZE = 3,       /* beside one for each argument */
    DIVISION_WORK = 16,  /* by a variable; for a vector, by way of reals */
    REAL_SELECT_WORK = 3 /* reals have no conditional move, so it takes a mask */
};

typedef struct {
    int size, work, vector_work;
    bool is_slow, is_listed;
} Cost;

/* clang-format off */
#define FAST(size, work, vector_work) {size, work, vector_work, .is_listed = true}
#define SLOW(work, vector_work) {1, work, vector_work, .is_slow = true, .is_listed = true}
/* clang-format on */

/* An operator that is not listed is one simple instruction, on scalars and on vectors. */
static const Cost simple = FAST(1, 1, 1);

static const Cost costs[OP_COUNT] = {
    /* The register allocator and the layout of blocks make most of these vanish. */
    [OP_COPY] = FAST(0, 0, 1),
    [OP_PHI] = FAST(0, 0, 1),
    [OP_JUMP] = FAST(0, 0, 1),
    [OP_RETURN] = FAST(0, 0, 1),
    /* These become part of an address, or of the load before them. */
    [OP_FIELD] = FAST(0, 0, 1),
    [OP_ARRAY] = FAST(1, 0, 1),
    [OP_ORD] = FAST(1, 0, 0),
    [OP_CHR] = FAST(1, 0, 1),

    /* AVX2 lacks these for 64-bit integers, and makes each from several instructions. */
    [OP_MUL] = FAST(1, 2, 7),
    [OP_ABS] = FAST(1, 1, 3),
    [OP_SHIFT_RIGHT] = FAST(1, 1, 3),
    [OP_TO_REAL] = FAST(1, 2, 6),
    [OP_TRUNC] = FAST(1, 2, 10),
    [OP_DIV] = SLOW(5, 6),
    [OP_MOD] = SLOW(5, 6),

    [OP_DIVIDE] = SLOW(4, 1),
    [OP_SQRT] = SLOW(4, 1),

    /* Calls of the run-time library or of the program, and jumps that are hard to predict. */
    [OP_ROUND] = SLOW(8, 12),
    [OP_SIN] = SLOW(40, 40),
    [OP_COS] = SLOW(40, 40),
    [OP_TAN] = SLOW(40, 40),
    [OP_ARCTAN] = SLOW(40, 40),
    [OP_EXP] = SLOW(40, 40),
    [OP_LN] = SLOW(40, 40),
    [OP_CLEAR] = SLOW(20, 20),
    [OP_MOVE] = SLOW(20, 20),
    [OP_NEW] = SLOW(20, 20),
    [OP_DISPOSE] = SLOW(20, 20),
    [OP_CALL] = SLOW(20, 20),
    [OP_SWITCH] = SLOW(10, 10),
};

static const Cost *cost_of(Opcode op)
{
    return costs[op].is_listed ? &costs[op] : &simple;
}

int quad_code_size(const Quad *quad)
{
    if (quad->op == OP_CALL)
        return CALL_SIZE + quad->arg_count;
    return op_is(quad->op, OP_CHECKS) && quad->proved_by ? 0 : cost_of(quad->op)->size;
}

int operator_work(Opcode op, Type type)
{
    return op == OP_SELECT && type == TYPE_REAL ? REAL_SELECT_WORK : cost_of(op)->work;
}

static bool has_variable_divisor(const Quad *quad)
{
    return (quad->op == OP_DIV || quad->op == OP_MOD) && !is_constant(arg(quad, 1));
}

int quad_work(const Quad *quad)
{
    if (has_variable_divisor(quad))
        return DIVISION_WORK;
    return operator_work(quad->op, quad->type);
}

static bool is_power_of_two(const Value *value)
{
    return is_constant(value) && __builtin_popcountll((uint64_t)value->constant.integer) == 1;
}

int quad_vector_work(const Quad *quad)
{
    if (quad->op == OP_MUL && (quad->type == TYPE_REAL || is_power_of_two(arg(quad, 1))))
        return 1;
    bool has_large_divisor =
        (quad->op == OP_DIV || quad->op == OP_MOD) && is_constant(arg(quad, 1)) &&
        arg(quad, 1)->constant.integer > UINT16_MAX && !is_power_of_two(arg(quad, 1));
    if (has_large_divisor)
        return 2 * cost_of(quad->op)->vector_work;
    return has_variable_divisor(quad) ? DIVISION_WORK : cost_of(quad->op)->vector_work;
}

bool quad_is_slow(const Quad *quad)
{
    return cost_of(quad->op)->is_slow;
}

bool neon_lacks(const Quad *quad)
{
    if (quad->op == OP_LOAD_MASKED || quad->op == OP_STORE_MASKED)
        return quad->size == SHORT_VECTOR;
    if (quad->op == OP_MUL)
        return quad->type == TYPE_INTEGER4;
    return quad->op == OP_MASK_BITS && type_size(quad->type) == SHORT_VECTOR;
}
