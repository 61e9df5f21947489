/* Dependence testing.
 *
 * Each address is written as a linear function of the iteration numbers. With x for those of the
 * first reference and y for those of the second, they meet where the *dependence equation* holds:
 *
 *     a[2*i] := a[2*i + 1]          16*x - 16*y - 8 = 0
 *
 * The textbook's tests look for a reason why it has no solution:
 *
 *     ZIV        no iteration number is left in it, and the constant is not 0;
 *     GCD        the greatest common divisor of its factors does not divide the constant;
 *     SIV        it has only one loop's numbers. If it is `x - y = d`, that gives the distance;
 *     Banerjee   its least and greatest values within the loops' bounds do not enclose 0.
 *
 * Integers wrap around, so the equation holds modulo 2^64. The GCD test therefore counts 2^64 among
 * the factors, and Banerjee's looks for any multiple of the modulus between its two values. */
#include "opt/analysis/dependence.h"

#include "ir/arithmetic.h"

#define MAX_ITERATIONS (INT64_C(1) << 56)

/* The greatest factors in an equation and in a loop bound. They keep all sums within 128 bits. */
#define MAX_FACTOR (INT64_C(1) << 32)
#define MAX_BOUND_FACTOR 4

enum {
    MAX_DIMENSIONS = 3
};

/* rest + steps[0] * (the outermost loop's iteration number) + steps[1] * ..., modulo 2^64. The
 * variables of `rest`, the *symbols*, do not change in the nest. */
typedef struct {
    Linear rest;
    int64_t steps[MAX_NEST_DEPTH];
} Subscript;

/* The iteration numbers of one loop in which a reference can run. They start at 0. */
typedef struct {
    int64_t most;
    /* A second upper bound, over symbols and outer loops, as in a triangular nest. It is a true
     * integer, and not one modulo 2^64. */
    bool has_last;
    Subscript last;
} IterationRange;

typedef struct {
    const Dependences *nest;
    const Quad *access;
    int depth;
    Inductions *loops[MAX_NEST_DEPTH];
    IterationRange iterations[MAX_NEST_DEPTH];
} Reference;

/* A sum over the iteration numbers of both references, and the symbols. */
typedef struct {
    int64_t factors[2][MAX_NEST_DEPTH];
    Linear symbols; /* without a constant */
} Sum;

/* sum = residue, modulo a power of two. */
typedef struct {
    Sum sum;
    uint64_t residue, mask; /* the mask is the modulus less 1 */
} Equation;

struct ReferencePair {
    Reference references[2];
    int common_depth;
    const char *proof; /* of independence, by a test that needs no bounds */
    int equation_count;
    Equation equations[1 + MAX_DIMENSIONS]; /* all of them hold where the references meet */
};

/* ---- Subscripts ---- */

static bool add_form(const Reference *reference, Subscript *sum, const Linear *form, int64_t factor,
                     int depth);

/* Adds factor * value, for a value that changes in at most the `depth` outermost loops. */
static bool add_value(const Reference *reference, Subscript *sum, Value *value, int64_t factor,
                      int depth)
{
    if (depth == 0 && value->type == TYPE_INTEGER)
        return linear_add_expanded(&sum->rest, value, factor);
    if (depth == 0) {
        const Quad *element = defined_by(copied_value(value), OP_ARRAY);
        Linear base = linear_of(copied_value(value));
        if (!element)
            return linear_add(&sum->rest, &base, factor);
        return add_value(reference, sum, arg(element, 0), factor, 0) &&
               add_value(reference, sum, arg(element, 1), wrapping_mul(factor, element->size), 0);
    }
    const Affine *form = affine_of(reference->loops[depth - 1], value);
    if (!form || !linear_is_constant(&form->step))
        return false;
    int64_t *step = &sum->steps[depth - 1];
    *step = wrapping_add(*step, wrapping_mul(factor, form->step.constant));
    return add_form(reference, sum, &form->first, factor, depth - 1);
}

/* A product of two variables is linear only if both are symbols. */
static bool add_form(const Reference *reference, Subscript *sum, const Linear *form, int64_t factor,
                     int depth)
{
    const Loop *outermost = reference->nest->outermost->loop;
    sum->rest.constant = wrapping_add(sum->rest.constant, wrapping_mul(form->constant, factor));
    for (int i = 0; i < form->term_count; i++) {
        LinearTerm term = form->terms[i];
        term.factor = wrapping_mul(term.factor, factor);
        bool is_added = !term.times ? add_value(reference, sum, term.value, term.factor, depth)
                                    : is_invariant(outermost, term.value) &&
                                          is_invariant(outermost, term.times) &&
                                          linear_add_term(&sum->rest, term);
        if (!is_added)
            return false;
    }
    return !form->base || add_value(reference, sum, form->base, factor, depth);
}

static bool find_subscript(const Reference *reference, Value *value, Subscript *subscript)
{
    *subscript = (Subscript){0};
    return add_value(reference, subscript, value, 1, reference->depth);
}

static bool has_small_factors(const Subscript *subscript, uint64_t most)
{
    for (int level = 0; level < MAX_NEST_DEPTH; level++)
        if (magnitude(subscript->steps[level]) > most)
            return false;
    for (int i = 0; i < subscript->rest.term_count; i++)
        if (magnitude(subscript->rest.terms[i].factor) > most)
            return false;
    return true;
}

/* ---- Loop bounds ---- */

static Range range_of(const Reference *reference, Value *value)
{
    const Ranges *ranges = reference->nest->ranges;
    return ranges ? range_at(ranges, value, reference->access) : FULL_RANGE;
}

/* The greatest value of sign * (the terms of the form), as true integers. */
static Int128 greatest_of_symbols(const Reference *reference, const Linear *form, int sign)
{
    Int128 greatest = 0;
    for (const LinearTerm *term = form->terms; term < form->terms + form->term_count; term++) {
        Range range = term->times ? FULL_RANGE : range_of(reference, term->value);
        Int128 factor = (Int128)sign * term->factor;
        greatest += factor * (factor > 0 ? range.most : range.least);
    }
    return greatest;
}

/* Finds the subscript of a form in the preheader of the loop at `level`, if its true value fits an
 * integer with `room` to spare in the direction of `room`'s sign. */
static bool find_exact(const Reference *reference, const Linear *form, int level, int64_t room,
                       Subscript *exact)
{
    *exact = (Subscript){0};
    if (!add_form(reference, exact, form, 1, level) || !has_small_factors(exact, MAX_BOUND_FACTOR))
        return false;
    Int128 most = exact->rest.constant + greatest_of_symbols(reference, &exact->rest, 1);
    Int128 least = exact->rest.constant - greatest_of_symbols(reference, &exact->rest, -1);
    for (int outer = 0; outer < level; outer++)
        *(exact->steps[outer] > 0 ? &most : &least) +=
            (Int128)exact->steps[outer] * reference->iterations[outer].most;
    return least + MIN(room, 0) >= INT64_MIN && most + MAX(room, 0) <= INT64_MAX;
}

/* In iteration k the exit test sees `first + k * step`. The reference runs only once the test has
 * passed: that value if the test comes before it, and else the value before, as the guard of a
 * loop that tests at its bottom shows for k = 0. If the counter cannot wrap around on its way to
 * the limit, k is therefore at most the distance between the two. */
static void bound_by_exit_test(Reference *reference, int level)
{
    IterationRange *range = &reference->iterations[level];
    const Loop *loop = reference->loops[level]->loop;
    ExitTest test;
    if (!find_exit_test(reference->loops[level], &test))
        return;
    bool is_tested_first =
        test.stay->to->preds.count == 1 &&
        dominates(loop->forest->dominators, test.stay->to, reference->access->block);
    int64_t step = constant_step(&test.counter), sign = step > 0 ? 1 : -1, count;
    if (constant_repeat_count(&test, &count)) {
        range->most = MIN(range->most, MAX(count - is_tested_first, 0));
        return;
    }
    if (test.relation == REL_NE || !(is_tested_first || test.is_guarded))
        return;
    int is_strict = test.relation == REL_LT || test.relation == REL_GT;
    Linear passed = test.counter.first;
    passed.constant = wrapping_sub(passed.constant, is_tested_first ? 0 : step);
    Subscript first, limit;
    if (!find_exact(reference, &passed, level, 0, &first) ||
        !find_exact(reference, &test.limit, level, step - sign * is_strict, &limit))
        return;
    Int128 constant = sign * ((Int128)limit.rest.constant - first.rest.constant) - is_strict;
    range->has_last = linear_add(&range->last.rest, &limit.rest, sign) &&
                      linear_add(&range->last.rest, &first.rest, -sign) &&
                      !__builtin_add_overflow(constant, 0, &range->last.rest.constant);
    for (int outer = 0; outer < level; outer++)
        range->last.steps[outer] = sign * (limit.steps[outer] - first.steps[outer]);
}

/* An address that is used in every iteration cannot move further than an array is long. */
static void bound_by_address(Reference *reference, int level)
{
    const Affine *form = affine_of(reference->loops[level], arg(reference->access, 0));
    uint64_t stride = form ? magnitude(constant_step(form)) : 0;
    if (stride > 0 && runs_every_iteration(reference->loops[level]->loop, reference->access->block))
        reference->iterations[level].most = (int64_t)((uint64_t)MAX_LENGTH / stride);
}

static Inductions *inductions_of(Dependences *nest, const Loop *loop)
{
    Arena *arena = nest->outermost->arena;
    Inductions *inductions =
        loop == nest->outermost->loop ? nest->outermost : map_get(&nest->inner, pointer_key(loop));
    if (!inductions) {
        inductions = NEW(arena, Inductions);
        *inductions = (Inductions){.arena = arena, .loop = loop};
        map_put(arena, &nest->inner, pointer_key(loop), inductions);
    }
    return inductions;
}

/* Returns false if it stands too deep, and then describes only the outer loops. */
static bool describe(Dependences *nest, const Quad *access, Reference *reference)
{
    const Loop *outermost = nest->outermost->loop;
    const Loop *loop = innermost_loop(outermost->forest, access->block);
    int depth = loop->depth - outermost->depth + 1;
    *reference = (Reference){nest, access, .depth = MIN(depth, MAX_NEST_DEPTH)};
    for (int level = depth - 1; level >= 0; level--, loop = loop->parent)
        if (level < MAX_NEST_DEPTH)
            reference->loops[level] = inductions_of(nest, loop);
    for (int level = 0; level < reference->depth; level++) {
        reference->iterations[level].most = MAX_ITERATIONS;
        bound_by_address(reference, level);
        bound_by_exit_test(reference, level);
    }
    return depth <= MAX_NEST_DEPTH;
}

/* ---- The equations, and the ZIV and GCD tests ---- */

static uint64_t gcd(uint64_t a, uint64_t b)
{
    return b == 0 ? a : gcd(b, a % b);
}

/* The greatest common divisor of the factors, by which it also divides them. 0 if there is none. */
static uint64_t reduce(Sum *sum)
{
    int64_t *factors[2 * MAX_NEST_DEPTH + MAX_TERMS];
    int count = 0;
    for (; count < 2 * MAX_NEST_DEPTH; count++)
        factors[count] = &sum->factors[count % 2][count / 2];
    for (int i = 0; i < sum->symbols.term_count; i++)
        factors[count++] = &sum->symbols.terms[i].factor;
    uint64_t divisor = 0;
    for (int i = 0; i < count; i++)
        divisor = gcd(divisor, magnitude(*factors[i]));
    for (int i = 0; i < count && divisor > 0; i++)
        *factors[i] /= (int64_t)divisor;
    return divisor;
}

/* Adds that `first - second` is from `low` to `high`, if that can be put as one equation. */
static void add_equation(ReferencePair *pair, Value *first, Value *second, int64_t low,
                         int64_t high)
{
    Subscript x, y;
    if (!find_subscript(&pair->references[0], first, &x) ||
        !find_subscript(&pair->references[1], second, &y) || x.rest.base != y.rest.base ||
        !linear_add(&x.rest, &y.rest, -1) || !has_small_factors(&x, MAX_FACTOR) ||
        !has_small_factors(&y, MAX_FACTOR))
        return;
    Sum sum = {.symbols = x.rest};
    sum.symbols.constant = 0;
    for (int level = 0; level < MAX_NEST_DEPTH; level++) {
        sum.factors[0][level] = x.steps[level];
        sum.factors[1][level] = -y.steps[level];
    }
    /* Modulo 2^64, divisor * sum takes just the multiples of the greatest power of two in the
     * divisor. `nearest` is the least difference from `low` on that it can make. */
    uint64_t divisor = reduce(&sum), constant = (uint64_t)x.rest.constant;
    int shift = divisor == 0 ? 64 : __builtin_ctzll(divisor);
    Int128 spacing = (Int128)1 << shift;
    Int128 nearest = low + (((Int128)constant - low) & (spacing - 1));
    if (nearest > high) {
        pair->proof = divisor == 0 ? "the ZIV test" : "the GCD test";
    } else if (divisor > 0 && nearest + spacing > high) {
        uint64_t residue =
            (((uint64_t)nearest - constant) >> shift) * odd_inverse(divisor >> shift);
        pair->equations[pair->equation_count++] = (Equation){sum, residue, UINT64_MAX >> shift};
    }
}

/* Two elements of one array of arrays are the same only if all their subscripts are, provided that
 * each subscript stays inside its own dimension: m[0][10] may be m[1][0]. */
static void add_subscript_equations(ReferencePair *pair)
{
    const Reference *both = pair->references;
    const Quad *elements[MAX_DIMENSIONS][2];
    Value *arrays[] = {operand(both[0].access, 0), operand(both[1].access, 0)};
    int64_t extent = MAX(both[0].access->size, both[1].access->size); /* of the inner dimensions */
    int count = 0;
    for (; arrays[0] != arrays[1] || !is_invariant(both->nest->outermost->loop, arrays[0]);
         count++) {
        if (count == MAX_DIMENSIONS)
            return;
        const Quad *x = elements[count][0] = defined_by(arrays[0], OP_ARRAY);
        const Quad *y = elements[count][1] = defined_by(arrays[1], OP_ARRAY);
        if (!x || !y || x->size != y->size || x->size < extent)
            return;
        Range indexes = range_union(range_of(&both[0], arg(x, 1)), range_of(&both[1], arg(y, 1)));
        if (indexes.least < 0 || __builtin_mul_overflow(indexes.most, x->size, &extent) ||
            __builtin_add_overflow(extent, x->size, &extent))
            return;
        arrays[0] = operand(x, 0);
        arrays[1] = operand(y, 0);
    }
    for (int i = 0; i < count; i++)
        add_equation(pair, arg(elements[i][0], 1), arg(elements[i][1], 1), 0, 0);
}

const ReferencePair *reference_pair(Dependences *nest, const Quad *first, const Quad *second)
{
    ReferencePair *pair = NEW(nest->outermost->arena, ReferencePair);
    Reference *x = &pair->references[0], *y = &pair->references[1];
    bool is_shallow = describe(nest, first, x);
    is_shallow &= describe(nest, second, y);
    while (pair->common_depth < MIN(x->depth, y->depth) &&
           x->loops[pair->common_depth] == y->loops[pair->common_depth])
        pair->common_depth++;
    Location a = location_of(nest->aliases, first), b = location_of(nest->aliases, second);
    if (!may_share_object(&a, &b)) {
        pair->proof = "alias analysis";
    } else if (is_shallow) {
        add_equation(pair, arg(first, 0), arg(second, 0), 1 - first->size, second->size - 1);
        add_subscript_equations(pair);
    }
    return pair;
}

int common_depth(const ReferencePair *pair)
{
    return pair->common_depth;
}

/* ---- Banerjee's test ----
 * To find the greatest value of a sum, each iteration number is replaced by its upper bound if its
 * factor is positive, and else by its lower bound. Inner loops go first, since their bounds may
 * bring in the numbers of outer ones. */

typedef struct {
    const ReferencePair *pair;
    bool is_triangular; /* it uses each `last` that there is, and else each `most` */
    Sum sum;
    Int128 constant;
} Maximum;

/* Replaces an iteration number that is at least `least`. */
static void eliminate(Maximum *maximum, int side, int level, int least)
{
    const IterationRange *range = &maximum->pair->references[side].iterations[level];
    int64_t *factors = maximum->sum.factors[side], factor = factors[level];
    Linear symbols = maximum->sum.symbols;
    if (factor > 0 && maximum->is_triangular && range->has_last &&
        linear_add(&symbols, &range->last.rest, factor)) {
        maximum->sum.symbols = symbols;
        maximum->constant += (Int128)factor * range->last.rest.constant;
        for (int outer = 0; outer < level; outer++)
            factors[outer] += factor * range->last.steps[outer];
    } else {
        maximum->constant += (Int128)factor * (factor > 0 ? range->most : least);
    }
}

/* Under `<`, x lies from 0 to y - 1, and y is at least 1. */
static void eliminate_level(Maximum *maximum, int level, Direction direction)
{
    int earlier = direction == DIRECTION_GREATER, later = !earlier;
    int gap = direction == DIRECTION_LESS || direction == DIRECTION_GREATER;
    int64_t factor = maximum->sum.factors[earlier][level];
    if (direction == DIRECTION_ANY) {
        eliminate(maximum, earlier, level, 0);
    } else if (factor > 0 || direction == DIRECTION_EQUAL) {
        maximum->sum.factors[later][level] += factor;
        maximum->constant -= (Int128)factor * gap;
    }
    eliminate(maximum, later, level, gap);
}

static Int128 greatest(const ReferencePair *pair, const Sum *sum, int sign,
                       DirectionVector directions, bool is_triangular)
{
    Maximum maximum = {.pair = pair, .is_triangular = is_triangular};
    linear_add(&maximum.sum.symbols, &sum->symbols, sign);
    for (int i = 0; i < 2 * MAX_NEST_DEPTH; i++)
        maximum.sum.factors[i % 2][i / 2] = sign * sum->factors[i % 2][i / 2];
    for (int level = MAX_NEST_DEPTH - 1; level >= 0; level--)
        eliminate_level(&maximum, level,
                        level < pair->common_depth ? directions.at[level] : DIRECTION_ANY);
    /* Both references run, so what either knows of a symbol is true. */
    return maximum.constant +
           MIN(greatest_of_symbols(&pair->references[0], &maximum.sum.symbols, 1),
               greatest_of_symbols(&pair->references[1], &maximum.sum.symbols, 1));
}

/* The least and the greatest solution that the bounds allow. If they cross, there is none. */
typedef struct {
    Int128 least, most;
} Solutions;

static Solutions solve(const ReferencePair *pair, const Equation *equation,
                       DirectionVector directions)
{
    Int128 ends[2], mask = equation->mask;
    for (int end = 0, sign = -1; end < 2; end++, sign = 1) {
        Int128 in_box = greatest(pair, &equation->sum, sign, directions, false);
        Int128 in_triangle = greatest(pair, &equation->sum, sign, directions, true);
        ends[end] = sign * MIN(in_box, in_triangle);
    }
    return (Solutions){ends[0] + ((equation->residue - ends[0]) & mask),
                       ends[1] - ((ends[1] - equation->residue) & mask)};
}

/* The first equation that has no solution, or NULL. */
static const Equation *unsolvable(const ReferencePair *pair, DirectionVector directions)
{
    for (int i = 0; i < pair->equation_count; i++) {
        Solutions solutions = solve(pair, &pair->equations[i], directions);
        if (solutions.least > solutions.most)
            return &pair->equations[i];
    }
    return NULL;
}

bool may_depend(const ReferencePair *pair, DirectionVector directions)
{
    return !pair->proof && !unsolvable(pair, directions);
}

/* ---- The SIV tests ---- */

/* The one level whose iteration numbers the sum has, or -1. */
static int only_level(const Sum *sum)
{
    int only = -1, count = 0;
    for (int level = 0; level < MAX_NEST_DEPTH; level++)
        if (sum->factors[0][level] != 0 || sum->factors[1][level] != 0) {
            only = level;
            count++;
        }
    return count == 1 ? only : -1;
}

/* The strong SIV test. Once it is reduced, such a sum is x - y or y - x. */
bool dependence_distance(const ReferencePair *pair, int level, int64_t *distance)
{
    for (const Equation *each = pair->equations; each < pair->equations + pair->equation_count;
         each++) {
        int64_t factor = each->sum.factors[1][level];
        if (only_level(&each->sum) != level || each->sum.symbols.term_count > 0 ||
            each->sum.factors[0][level] != -factor)
            continue;
        Solutions solutions = solve(pair, each, (DirectionVector){0});
        if (solutions.least == solutions.most) {
            *distance = (int64_t)(solutions.least * factor);
            return true;
        }
    }
    return false;
}

/* Whether some direction for each level from this one on is left. The equations are tested one at a
 * time, so it may take a direction to show that two of them contradict each other. */
static bool has_direction_vector(const ReferencePair *pair, DirectionVector vector, int level)
{
    if (!may_depend(pair, vector))
        return false;
    if (level == pair->common_depth)
        return true;
    for (vector.at[level] = DIRECTION_LESS; vector.at[level] <= DIRECTION_GREATER;
         vector.at[level]++)
        if (has_direction_vector(pair, vector, level + 1))
            return true;
    return false;
}

/* On one loop, Banerjee's bounds are those that the strong and the weak SIV tests compare with. */
const char *independence_proof(const ReferencePair *pair)
{
    if (pair->proof || has_direction_vector(pair, (DirectionVector){0}, 0))
        return pair->proof;
    const Equation *equation = unsolvable(pair, (DirectionVector){0});
    return equation && only_level(&equation->sum) >= 0 ? "the SIV test" : "Banerjee's test";
}
