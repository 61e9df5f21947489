/* Fast paths for `div` and `mod`: a shorter way for the usual operands, behind a run-time test.
 *
 *     z := (a + b) mod m    =>    x := a + b;
 *                                 if 0 <= x < 2 * m then z := select(x, x - m, x < m)
 *                                 else z := x mod m
 *
 * No analysis can prove that a hash, a carry or an element of a table is small and not negative.
 * But it nearly always is, and the processor predicts the test, so that nothing waits for it.
 *
 * Most of these serve a *recurrence*, in which each division needs the result of the one before.
 * There the time is that of the longest chain of instructions, however many run beside it.
 *
 * Which way is chosen is only a guess about speed. Each is right for all that passes its tests. */
#include "opt/classic/algebra/fast_paths.h"

#include "opt/analysis/frequency.h"
#include "opt/edit/strip_mine.h"

enum {
    MAX_FAST_PATHS = 200, /* in one function: each adds blocks, which slow all later passes */
    MAX_SUM_DEPTH = 3,
    MAX_PHI_DEPTH = 3,
    MAX_FAN = 4,         /* of a phi's operands, or of a result's uses, that are looked at */
    MIN_FOLD_ODDS = 512, /* that folded halves are below the divisor */
    SMALL_BITS = 31      /* of the operands of a direct remainder */
};

typedef enum {
    NO_FAST_PATH,
    ONE_SUBTRACTION,  /* (a + b) mod m */
    SPLIT_SUM,        /* s := (s + t) mod m */
    FOLDED_HALVES,    /* s := s * 48271 mod 2147483647 */
    DIRECT_REMAINDER, /* s := (s * 31 + t) mod 1000003 */
    ONE_COMPARISON,   /* carry := (a + b + carry) div 10 */
    SHORT_QUOTIENT,   /* carry := (t + carry) div 10 */
    RECIPROCAL,       /* s := s * s mod 1000003, or a divisor that the loop does not change */
} Method;

static const char *const remarks[] = {
    [ONE_SUBTRACTION] = "such a sum is mostly below twice the divisor: a test spares the division",
    [SPLIT_SUM] = "the new term is reduced by itself, so that the next sum need not wait for it",
    [FOLDED_HALVES] = "the divisor is one below a power of two, so adding two halves mostly does",
    [DIRECT_REMAINDER] = "two products give the next remainder directly, while it is small",
    [ONE_COMPARISON] = "the carry of a sum of two digits is 0 or 1, so a comparison mostly does",
    [SHORT_QUOTIENT] = "the next quotient takes a single product, while the dividend allows",
    [RECIPROCAL] = "a product with the divisor's reciprocal spares the division, behind a test",
};

typedef struct {
    FastPaths *all;
    Quad *division;
    Method method;
    Range dividend;
    /* For a dividend s * factor + t, where s is the previous remainder: the operand that holds the
     * term s * factor, and the one that holds s. Other rules may replace the values themselves. */
    const Use *term, *previous;
    int64_t factor;
    Edge *loop_entry; /* where the reciprocal of a variable is computed */
    Edge *nest_entry; /* into the outermost loop, or NULL */

    Builder builder; /* at the end of the fast path so far */
    Block *slow;
} FastPath;

/* ---- Recurrences ---- */

static bool is_stored_at(const Value *value, const Value *address)
{
    const Use *use = value->uses;
    for (int i = 0; use && i < MAX_FAN; i++, use = use->next)
        if (use->quad->op == OP_STORE && operand(use->quad, 0) == address)
            return true;
    return false;
}

/* Whether the value may come from an earlier run of the division, or of an unrolled copy. */
static bool is_previous_result(const Quad *division, Value *value, int depth)
{
    const Quad *def = live_def(copied_value(value));
    if (!def)
        return false;
    if (def->op == OP_LOAD) {
        /* An element whose address is computed here is most likely another one each time. */
        const Quad *element = defined_by(operand(def, 0), OP_ARRAY);
        return !(element && element->block == def->block) &&
               is_stored_at(division->result, operand(def, 0));
    }
    for (int i = 0; def->op == OP_PHI && i < MIN(def->arg_count, MAX_FAN); i++)
        if (depth < MAX_PHI_DEPTH && is_previous_result(division, arg(def, i), depth + 1))
            return true;
    return def->op == division->op && operand(def, 1) == operand(division, 1);
}

static bool is_sum(const Quad *quad)
{
    return quad && (quad->op == OP_ADD || quad->op == OP_SUB);
}

static bool needs_previous_result(const Quad *division, Value *value, int depth)
{
    const Quad *def = copied_value(value)->def;
    if (!is_sum(def) && !(def && def->op == OP_MUL))
        return is_previous_result(division, value, 0);
    return depth < MAX_SUM_DEPTH && (needs_previous_result(division, arg(def, 0), depth + 1) ||
                                     needs_previous_result(division, arg(def, 1), depth + 1));
}

/* Looks among the terms that are added for the previous remainder, perhaps times a constant. */
static bool find_linear_term(FastPath *path, const Use *use, int depth)
{
    const Quad *def = copied_value(use->value)->def;
    if (is_sum(def))
        return depth < MAX_SUM_DEPTH &&
               (find_linear_term(path, &def->args[0], depth + 1) ||
                (def->op == OP_ADD && find_linear_term(path, &def->args[1], depth + 1)));
    bool is_multiple = def && def->op == OP_MUL && is_constant(operand(def, 1));
    path->term = use;
    path->previous = is_multiple ? &def->args[0] : use;
    path->factor = is_multiple ? operand(def, 1)->constant.integer : 1;
    return is_previous_result(path->division, path->previous->value, 0);
}

/* The sum in `use` without that term; NULL if the term is not in it. */
static Value *emit_other_terms(FastPath *path, const Use *use, int depth)
{
    if (use == path->term)
        return constant_integer(builder_program(&path->builder), 0);
    const Quad *def = copied_value(use->value)->def;
    if (!is_sum(def) || depth == MAX_SUM_DEPTH)
        return NULL;
    Value *rest = emit_other_terms(path, &def->args[0], depth + 1);
    if (rest)
        return emit_folded(&path->builder, def->op, rest, arg(def, 1));
    rest = def->op == OP_ADD ? emit_other_terms(path, &def->args[1], depth + 1) : NULL;
    return rest ? emit_folded(&path->builder, OP_ADD, arg(def, 0), rest) : NULL;
}

/* ---- Choosing ---- */

/* The terms of a sum, small constants apart. */
typedef struct {
    const Value *divisor;
    int added, subtracted;
    bool adds_divisor, has_product;
} Terms;

static void count_terms(Terms *terms, const Value *value, bool is_added, int depth)
{
    const Quad *def = value->def;
    if (value == terms->divisor && is_added) {
        terms->adds_divisor = true;
    } else if (is_sum(def) && depth < MAX_SUM_DEPTH) {
        count_terms(terms, operand(def, 0), is_added, depth + 1);
        count_terms(terms, operand(def, 1), is_added == (def->op == OP_ADD), depth + 1);
    } else if (!is_constant(value)) {
        *(is_added ? &terms->added : &terms->subtracted) += 1;
        terms->has_product |= def && def->op == OP_MUL;
    }
}

/* A small constant more likely picks a digit or tests a factor. Where the range settles the
 * question, expand_division needs no test. */
static bool is_worth_a_test(const PassContext *context, int64_t divisor, Range dividend)
{
    return divisor >= threshold(context, PARAM_ALGEBRA_MIN_MODULUS) && exact_log2(divisor) < 0 &&
           dividend.least / 2 < divisor && (dividend.least < 0 || dividend.most / 2 >= divisor);
}

/* Such as `(ways[i] + ways[j]) mod m` or `(i + n - 1) mod n`. */
static bool is_modular_sum(const PassContext *context, const Quad *division, Range dividend)
{
    const Value *x = operand(division, 0), *y = operand(division, 1);
    if (division->op != OP_MOD || !is_sum(x->def) ||
        (is_constant(y) && !is_worth_a_test(context, y->constant.integer, dividend)))
        return false;
    Terms terms = {.divisor = y};
    count_terms(&terms, x, true, 0);
    return !terms.has_product && terms.added <= 2 && terms.subtracted <= terms.adds_divisor;
}

/* Two terms and a carry. With only one, that may be a whole column's sum. */
static bool adds_two_digits(const Value *x)
{
    Terms terms = {0};
    count_terms(&terms, x, true, 0);
    return terms.added == 3 && terms.subtracted == 0 && !terms.has_product;
}

/* The one way into the outermost loop around the division in which `value` is invariant; or NULL.
 */
static Edge *entry_of_loop(FastPaths *paths, const Quad *division, const Value *value)
{
    if (!paths->loops)
        paths->loops = loops_find(paths->context->function, paths->context->arena);
    const Loop *loop = innermost_loop(paths->loops, division->block);
    if (!loop || !is_invariant(loop, value) || loop_is_cold(loop))
        return NULL;
    while (loop->parent && loop->parent->height <= MAX_LOOP_HEIGHT &&
           is_invariant(loop->parent, value))
        loop = loop->parent;
    EdgeVec preds = loop->header->preds;
    Edge *entry = NULL;
    for (int i = 0; i < preds.count && preds.count <= MAX_FAN; i++) {
        if (loop_contains(loop, preds.items[i]->from))
            continue;
        if (entry)
            return NULL;
        entry = preds.items[i];
    }
    return entry;
}

static bool fits_direct_remainder(int64_t number)
{
    return number > 1 && number >> SMALL_BITS == 0;
}

/* The upper half of the dividend is then about as large as the factor. Other terms than a constant
 * may be large, or negative. */
static bool suits_folding(const FastPath *path, int64_t divisor)
{
    const Value *product = copied_value(path->term->value);
    return exact_log2(divisor + 1) > 0 && path->factor <= divisor / MIN_FOLD_ODDS &&
           offset_of(operand(path->division, 0)).base == product;
}

/* Outside a loop, only memory carries a remainder on, as a generator's seed from call to call. */
static bool may_recur(FastPaths *paths, const Quad *division)
{
    const Use *use = division->result->uses;
    for (int i = 0; use && i < MAX_FAN; i++, use = use->next)
        if (use->quad->op == OP_STORE)
            return true;
    return entry_of_loop(paths, division, constant_integer(paths->context->program, 0));
}

static Method choose_method(FastPaths *paths, FastPath *path, Range dividend)
{
    Quad *division = path->division;
    Value *x = operand(division, 0), *y = operand(division, 1);
    if (paths->context->level < LEVEL_2 || division->block->is_cold)
        return NO_FAST_PATH;
    if (is_modular_sum(paths->context, division, dividend))
        return ONE_SUBTRACTION;
    int64_t divisor = y->constant.integer;
    if (is_constant(y) && (divisor < 2 || exact_log2(divisor) >= 0 || dividend.most / 2 < divisor))
        return NO_FAST_PATH;
    if (!may_recur(paths, division))
        return NO_FAST_PATH;
    bool is_linear = division->op == OP_MOD && find_linear_term(path, &division->args[0], 0);
    /* A division that the loop does not change at all is for licm. */
    if (!is_constant(y) && !entry_of_loop(paths, division, x))
        path->loop_entry = entry_of_loop(paths, division, arg(division, 1));
    if (is_linear && path->factor == 1 && (is_constant(y) || path->loop_entry))
        return SPLIT_SUM;
    if (!is_constant(y))
        return path->loop_entry ? RECIPROCAL : NO_FAST_PATH;
    if (is_linear && fits_direct_remainder(path->factor) && fits_direct_remainder(divisor))
        return suits_folding(path, divisor) ? FOLDED_HALVES : DIRECT_REMAINDER;
    /* Such a small dividend has short code already, and digits are too few to make a long chain. */
    if (!needs_previous_result(division, x, 0) || is_previous_result(division, x, 0) ||
        range_within(dividend, (Range){0, INT32_MAX}))
        return NO_FAST_PATH;
    if (division->op == OP_MOD)
        return RECIPROCAL;
    return adds_two_digits(x) ? ONE_COMPARISON : SHORT_QUOTIENT;
}

bool suits_fast_path(FastPaths *paths, Quad *division, Range dividend)
{
    return paths->planned.count < MAX_FAST_PATHS &&
           choose_method(paths, &(FastPath){.division = division}, dividend) != NO_FAST_PATH;
}

bool plan_fast_path(FastPaths *paths, Quad *division, Range dividend)
{
    PassContext *context = paths->context;
    Method method = choose_method(paths, &(FastPath){.division = division}, dividend);
    if (method == NO_FAST_PATH || paths->planned.count == MAX_FAST_PATHS ||
        !may_change(context, division, "%s", remarks[method]))
        return false;
    VEC_PUSH(context->arena, &paths->planned, division);
    return true;
}

/* ---- The ways ---- */

static Value *number(const FastPath *path, int64_t integer)
{
    return constant_integer(builder_program(&path->builder), integer);
}

static Value *compute(FastPath *path, Opcode op, Value *x, Value *y)
{
    return emit_binary(&path->builder, op, x, y);
}

static void expect(FastPath *path, Value *x, Relation relation, Value *y)
{
    go_on_if(&path->builder, (Condition){relation, x, y}, path->slow);
}

/* 0 <= x < 2^bits */
static void expect_bits(FastPath *path, Value *x, int bits)
{
    expect(path, compute(path, OP_SHIFT_RIGHT_UNSIGNED, x, number(path, bits)), REL_EQ,
           number(path, 0));
}

static Builder builder_on(const FastPath *path, Edge *edge)
{
    Builder builder = builder_at_end(edge_split(edge));
    builder.pos = path->builder.pos;
    return builder;
}

/* Where some numbers are negative, half of them may be, and no processor predicts that. So after
 * the first the test always fails, until the nest of loops starts again. */
static void expect_natural(FastPath *path, Value *x)
{
    if (x == operand(path->division, 0) && path->dividend.least >= 0)
        return;
    if (!path->nest_entry) {
        expect(path, x, REL_GE, number(path, 0));
        return;
    }
    Object **slot = &path->all->met_negative;
    if (!*slot)
        *slot = slot_new(path->slow->function, "negative", sizeof(Scalar));
    Builder start = builder_on(path, path->nest_entry);
    emit_store(&start, TYPE_INTEGER, (*slot)->address, number(path, 0));

    Builder failed = {.block = block_after(path->builder.block), .pos = path->builder.pos};
    failed.block->is_cold = true;
    emit_store(&failed, TYPE_INTEGER, (*slot)->address, number(path, -1));
    emit_jump(&failed, path->slow);
    Value *signs =
        compute(path, OP_OR, x, emit_load(&path->builder, TYPE_INTEGER, (*slot)->address));
    go_on_if(&path->builder, (Condition){REL_GE, signs, number(path, 0)}, failed.block);
}

/* numerator / denominator as a binary fraction of 64 bits, rounded up, without its whole part. */
static int64_t fraction(int64_t numerator, int64_t denominator)
{
    return (int64_t)((((Int128)numerator << 64) + denominator - 1) / denominator);
}

/* For 0 <= x < 2 * y. */
static Value *reduce_once(FastPath *path, Value *x, Value *y)
{
    Value *reduced = compute(path, OP_SUB, x, y);
    return emit_select(&path->builder, x, reduced, emit_compare(&path->builder, REL_LT, x, y));
}

/* 0 <= x < 2 * y. With x and y not negative, x - y does not wrap around. */
static void expect_below_twice(FastPath *path, Value *x, Value *y)
{
    if (path->dividend.least < 0 || !is_constant(y))
        expect(path, is_constant(y) ? x : compute(path, OP_OR, x, y), REL_GE, number(path, 0));
    expect(path, compute(path, OP_SUB, x, y), REL_LT, y);
}

/* With k = maxint div y, the multiplier m = 2 * k + 2 has m * y = 2^64 + e, where 0 <= e < 2 * y.
 * So x * m / 2^64 is x / y and a further x * e / (2^64 * y). That is less than 1 for any x >= 0,
 * and less than 1 / y if x <= k. The same holds of 2^64 / y rounded up, which a constant gets. */
typedef struct {
    Value *multiplier, *exact_up_to;
} Reciprocal;

/* The program may never divide at all, so this must not fail for a y of 0. */
static Reciprocal emit_reciprocal(FastPath *path, Value *y)
{
    if (is_constant(y))
        return (Reciprocal){number(path, fraction(1, y->constant.integer)), NULL};
    Builder before = builder_on(path, path->loop_entry);
    Value *serves = emit_compare(&before, REL_GT, y, number(path, 1));
    Value *k = emit_binary(&before, OP_DIV, number(path, INT64_MAX),
                           emit_select(&before, y, number(path, 2), serves));
    Value *multiplier =
        emit_binary(&before, OP_ADD, emit_binary(&before, OP_ADD, k, k), number(path, 2));
    return (Reciprocal){multiplier, emit_select(&before, k, number(path, -1), serves)};
}

/* For x >= 0. */
static Value *quotient_by_reciprocal(FastPath *path, Value *x, Value *y)
{
    Reciprocal reciprocal = emit_reciprocal(path, y);
    expect(path, x, REL_LE, reciprocal.exact_up_to);
    return compute(path, OP_MUL_HIGH_UNSIGNED, x, reciprocal.multiplier);
}

/* Barrett's reduction, for x >= 0. The quotient is right or, seldom, one too large, and then the
 * remainder comes out negative. */
static Value *remainder_by_reciprocal(FastPath *path, Value *x, Value *y)
{
    Reciprocal reciprocal = emit_reciprocal(path, y);
    expect(path, y, REL_GT, number(path, 1));
    Value *quotient = compute(path, OP_MUL_HIGH_UNSIGNED, x, reciprocal.multiplier);
    Value *remainder = compute(path, OP_SUB, x, compute(path, OP_MUL, quotient, y));
    expect(path, remainder, REL_GE, number(path, 0));
    return remainder;
}

/* (s + t) mod y is (s + t mod y) mod y, if none of s, t and their sum is negative. With s < y, the
 * smaller sum is below 2 * y; and it is at most s + t, so it does not wrap around either. */
static Value *by_split_sum(FastPath *path, Value *x, Value *y)
{
    Value *s = path->previous->value, *t = emit_other_terms(path, &path->division->args[0], 0);
    expect_natural(path, compute(path, OP_OR, compute(path, OP_OR, x, t), s));
    expect(path, s, REL_LT, y);
    return reduce_once(path, compute(path, OP_ADD, s, remainder_by_reciprocal(path, t, y)), y);
}

/* Casting out nines, in binary: for y = 2^k - 1, the number high * 2^k + low leaves the same
 * remainder as high + low. As k is at most 31, a negative x has too large an upper half to pass. */
static Value *by_folded_halves(FastPath *path, Value *x, Value *y)
{
    Value *bits = number(path, exact_log2(y->constant.integer + 1));
    Value *high = compute(path, OP_SHIFT_RIGHT_UNSIGNED, x, bits);
    Value *sum = compute(path, OP_ADD, high, compute(path, OP_AND, x, y));
    expect(path, sum, REL_LT, y);
    return sum;
}

/* The direct remainder of Lemire, Kaser and Kurz: x mod y is y times the fractional part of x / y.
 * For x = s * a + t that part is the one of s * (a / y) + t * (1 / y), so x itself is not needed.
 *
 * As 64-bit fractions, a / y and 1 / y are each less than one unit too large. With 0 <= s < 2^31
 * and -2^31 <= t < 2^31, and 2^31 more units added, the sum is from 0 to 3 * 2^31 units too large.
 * That is less than 1 / y, as y < 2^31, so rounding down the last product removes it. And a < 2^31,
 * so x has not wrapped around. */
static Value *by_direct_remainder(FastPath *path, Value *x, Value *y)
{
    Value *s = path->previous->value, *t = emit_other_terms(path, &path->division->args[0], 0);
    Value *bias = number(path, INT64_C(1) << SMALL_BITS);
    int64_t divisor = y->constant.integer;
    expect_bits(path, s, SMALL_BITS);
    expect_bits(path, compute(path, OP_ADD, t, bias), SMALL_BITS + 1);
    if (!is_constant(t) || t->constant.integer < 0)
        expect_natural(path, x);
    Value *of_t = compute(path, OP_MUL, t, number(path, fraction(1, divisor)));
    Value *of_s = compute(path, OP_MUL, s, number(path, fraction(path->factor, divisor)));
    Value *part = compute(path, OP_ADD, of_s, compute(path, OP_ADD, of_t, bias));
    return compute(path, OP_MUL_HIGH_UNSIGNED, part, y);
}

/* As in division.c, the upper half of one product is the quotient while x * e < 2^64. A carry may
 * come near the square of its base; if that is too much, only the sign is tested. */
static Value *by_short_quotient(FastPath *path, Value *x, Value *y)
{
    int64_t divisor = y->constant.integer;
    uint64_t excess = (uint64_t)fraction(1, divisor) * (uint64_t)divisor;
    int bits = __builtin_clzll(excess);
    if ((INT64_C(1) << (bits - 1)) / divisor < divisor)
        bits = 63;
    expect_natural(path, x);
    if (bits < 63)
        expect_bits(path, x, bits);
    Site site = {path->all->context, path->division, x, y, path->builder};
    return emit_natural_quotient(&site, INT64_MAX >> (63 - bits));
}

static Value *emit_fast_result(FastPath *path)
{
    Value *x = operand(path->division, 0), *y = operand(path->division, 1);
    switch (path->method) {
    case ONE_SUBTRACTION:
        expect_below_twice(path, x, y);
        return reduce_once(path, x, y);
    case ONE_COMPARISON:
        expect_below_twice(path, x, y);
        return emit_unary(&path->builder, OP_ORD, emit_compare(&path->builder, REL_GE, x, y));
    case SPLIT_SUM:
        return by_split_sum(path, x, y);
    case FOLDED_HALVES:
        return by_folded_halves(path, x, y);
    case DIRECT_REMAINDER:
        return by_direct_remainder(path, x, y);
    case SHORT_QUOTIENT:
        return by_short_quotient(path, x, y);
    default:
        expect_natural(path, x);
        return path->division->op == OP_DIV ? quotient_by_reciprocal(path, x, y)
                                            : remainder_by_reciprocal(path, x, y);
    }
}

/* Moves the division to a block that runs only if a test fails. */
static void add_fast_path(FastPath *path)
{
    Quad *division = path->division;
    path->builder = (Builder){.block = division->block, .pos = division->pos};
    Block *join = block_split_before(division->next);
    path->slow = block_split_before(division);
    path->slow->is_cold = true;
    Quad *phi = phi_new(join, NULL, TYPE_INTEGER);
    replace_uses(division->result, phi->result);
    quad_set_arg(phi, 0, division->result);

    block_remove_terminator(path->builder.block);
    Value *fast = emit_fast_result(path);
    quad_set_arg(phi, emit_jump(&path->builder, join)->index, fast);
}

/* Since the planning, other rules may have moved a division or made its operands constants. So each
 * method is chosen afresh, and nothing is simplified until all have been carried out. */
void add_fast_paths(FastPaths *paths, const Ranges *ranges)
{
    PassContext *context = paths->context;
    int count = paths->planned.count;
    FastPath *chosen = NEW_ARRAY(context->arena, FastPath, count);
    for (int i = 0; i < count; i++) {
        FastPath *path = &chosen[i];
        Quad *division = paths->planned.items[i];
        *path = (FastPath){paths, division,
                           .dividend = range_at(ranges, operand(division, 0), division)};
        path->method = choose_method(paths, path, path->dividend);
        path->nest_entry = entry_of_loop(paths, division, constant_integer(context->program, 0));
    }
    for (int i = 0; i < count; i++)
        if (chosen[i].method != NO_FAST_PATH)
            add_fast_path(&chosen[i]);
    for (int i = 0; i < count; i++) {
        Site site = site_at(context, chosen[i].division);
        expand_division(&site, chosen[i].dividend);
    }
}
