/* Range arithmetic against the real thing, on narrow integers: every pair of ranges at 4 bits, and
 * at 8 bits every range beside every constant. */
#include "ir/arithmetic.h"
#include "opt/analysis/range_arithmetic.h"
#include "tests/unit/unit.h"

static const Opcode operators[] = {OP_ADD, OP_SUB, OP_MUL, OP_NEG, OP_ABS,        OP_DIV,
                                   OP_MOD, OP_AND, OP_OR,  OP_XOR, OP_SHIFT_LEFT, OP_SHIFT_RIGHT};

static Range integers_of(int bits)
{
    return (Range){-(INT64_C(1) << (bits - 1)), (INT64_C(1) << (bits - 1)) - 1};
}

/* What `x op y` is at that width, as a range; empty where the operator is not defined. */
static Range true_value(Opcode op, int64_t x, int64_t y, int bits)
{
    bool is_shift = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
    if ((op_is(op, OP_GUARDED) && y == 0) || (is_shift && (y < 0 || y >= bits)))
        return EMPTY_RANGE;
    uint64_t wide = (uint64_t)arithmetic_apply(op, TYPE_INTEGER, (Scalar){x}, (Scalar){y}).integer;
    int64_t value = (int64_t)(wide << (64 - bits)) >> (64 - bits);
    return (Range){value, value};
}

/* Tries every range for x, growing each so that the true results need only be added to. */
static int count_misses(Opcode op, Range y, int bits)
{
    Range all = integers_of(bits);
    int misses = 0;
    for (int64_t least = all.least; least <= all.most; least++) {
        Range seen = EMPTY_RANGE;
        for (int64_t most = least; most <= all.most; most++) {
            for (int64_t b = y.least; b <= y.most; b++)
                seen = range_union(seen, true_value(op, most, b, bits));
            misses += !range_within(seen, range_apply(op, (Range){least, most}, y, all));
        }
    }
    return misses;
}

TEST_ROWS(every_result_lies_in_the_range_at_4_bits, COUNT_OF(operators))
{
    int misses = 0;
    for (int64_t least = -8; least <= 7; least++)
        for (int64_t most = least; most <= 7; most++)
            misses += count_misses(operators[row], (Range){least, most}, 4);
    ck_assert_int_eq(misses, 0);
}

TEST_ROWS(every_result_lies_in_the_range_at_8_bits, COUNT_OF(operators))
{
    int misses = 0;
    for (int64_t y = -128; y <= 127; y++)
        misses += count_misses(operators[row], (Range){y, y}, 8);
    ck_assert_int_eq(misses, 0);
}

static Range where_by_trial(Range x, Relation relation, Range y)
{
    Range seen = EMPTY_RANGE;
    for (int64_t a = x.least; a <= x.most; a++)
        for (int64_t b = y.least; b <= y.most; b++)
            if (relation_holds(relation, TYPE_INTEGER, (Scalar){a}, (Scalar){b}))
                seen = range_union(seen, (Range){a, a});
    return seen;
}

TEST_ROWS(a_relation_keeps_exactly_the_values_that_can_meet_it, REL_COUNT)
{
    int misses = 0;
    for (int code = 0; code < 8 * 8 * 8 * 8; code++) {
        Range x = {code & 7, code >> 3 & 7}, y = {code >> 6 & 7, code >> 9};
        Range found = range_where(x, row, y), expected = where_by_trial(x, row, y);
        misses += found.least != expected.least || found.most != expected.most;
    }
    ck_assert_int_eq(misses, 0);
}

TEST(the_ends_of_64_bits_wrap)
{
    Range one = {1, 1}, top = {0, INT64_MAX}, least = {INT64_MIN, INT64_MIN};
    ck_assert(!range_never_wraps(OP_ADD, top, one, FULL_RANGE));
    ck_assert(range_never_wraps(OP_SUB, top, one, FULL_RANGE));
    ck_assert_int_eq(range_apply(OP_ABS, least, least, FULL_RANGE).least, INT64_MIN);
    ck_assert_int_eq(range_apply(OP_DIV, least, (Range){-1, -1}, FULL_RANGE).least, INT64_MIN);
    ck_assert_int_eq(range_apply(OP_SHIFT_RIGHT_UNSIGNED, least, (Range){63, 63}, FULL_RANGE).most,
                     1);
}

TEST(a_shift_counts_modulo_64)
{
    Range x = {-8, -8}, count = {64, 64};
    ck_assert(range_within(x, range_apply(OP_SHIFT_RIGHT_UNSIGNED, x, count, FULL_RANGE)));
}
