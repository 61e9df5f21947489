/* The corners of PCL's arithmetic. */
#include "ir/arithmetic.h"
#include "tests/unit/unit.h"

#include <math.h>

static const struct {
    Opcode op;
    int64_t x, y, result;
} integer_cases[] = {
    {OP_ADD, INT64_MAX, 1, INT64_MIN},
    {OP_MUL, INT64_MAX, 2, -2},
    {OP_NEG, INT64_MIN, 0, INT64_MIN},
    {OP_ABS, INT64_MIN, 0, INT64_MIN},
    {OP_DIV, -7, 2, -3},
    {OP_MOD, -7, 2, -1},
    {OP_MOD, 7, -2, 1},
    {OP_DIV, INT64_MIN, -1, INT64_MIN},
    {OP_MOD, INT64_MIN, -1, 0},
    {OP_MUL_HIGH, -1, 2, -1},
    {OP_MUL_HIGH_UNSIGNED, -1, 2, 1},
    {OP_SHIFT_RIGHT, -8, 65, -4},
};

TEST_ROWS(integers_wrap_and_divide_toward_zero, COUNT_OF(integer_cases))
{
    Scalar x = {integer_cases[row].x}, y = {integer_cases[row].y};
    ck_assert_int_eq(arithmetic_apply(integer_cases[row].op, TYPE_INTEGER, x, y).integer,
                     integer_cases[row].result);
}

static int64_t rounded(double real)
{
    return arithmetic_apply(OP_ROUND, TYPE_REAL, (Scalar){.real = real}, (Scalar){0}).integer;
}

TEST(halves_round_away_from_zero)
{
    ck_assert_int_eq(rounded(2.5), 3);
    ck_assert_int_eq(rounded(-2.5), -3);
    ck_assert_int_eq(rounded(0.49999999999999994), 0);
}

TEST_ROWS(nan_is_only_unequal, REL_COUNT)
{
    Scalar nan = {.real = NAN};
    ck_assert(relation_holds(row, TYPE_REAL, nan, nan) == (row == REL_NE));
}

TEST(a_real_fits_from_the_least_integer_to_just_below_its_opposite)
{
    ck_assert(check_holds(OP_CHECK_INTEGER, (Scalar){.real = -0x1p63}, (Scalar){0}));
    ck_assert(!check_holds(OP_CHECK_INTEGER, (Scalar){.real = 0x1p63}, (Scalar){0}));
    ck_assert(!check_holds(OP_CHECK_INTEGER, (Scalar){.real = NAN}, (Scalar){0}));
}
