/* Tests of linear forms, against the values that they describe. */
#include "ir/arithmetic.h"
#include "lab/fuzz/random.h"
#include "opt/analysis/linear.h"
#include "tests/opt/fixture.h"

enum {
    VARIABLES = 3,
    TRIALS = 2000
};

/* Variables with values at random, and a place for quadruples over them. */
typedef struct {
    Random random;
    Builder builder;
    Value *variables[VARIABLES];
    int64_t values[VARIABLES];
} Bench;

static Bench bench_new(void)
{
    Function *function = procedure_after("--passes=rename", "");
    Bench bench = {.random = {1}, .builder = builder_at_end(function->entry)};
    for (int i = 0; i < VARIABLES; i++) {
        bench.variables[i] = variable_new(function, NULL, TYPE_INTEGER);
        bench.values[i] = (int64_t)random_next(&bench.random);
    }
    return bench;
}

static int64_t value_of(const Bench *bench, const Value *value)
{
    for (int i = 0; i < VARIABLES; i++)
        if (value == bench->variables[i])
            return bench->values[i];
    if (is_constant(value))
        return value->constant.integer;
    Scalar x = {value_of(bench, arg(value->def, 0))}, y = {value_of(bench, arg(value->def, 1))};
    return arithmetic_apply(value->def->op, TYPE_INTEGER, x, y).integer;
}

static int64_t value_of_form(Bench *bench, const Linear *form)
{
    return value_of(bench, emit_linear(&bench->builder, form));
}

/* Small factors cancel often, and the greatest one wraps around. */
static int64_t any_factor(Bench *bench)
{
    static const int64_t factors[] = {0, 1, -1, 2, -2, 3, INT64_MAX, INT64_MIN};
    return RANDOM_ITEM(&bench->random, factors);
}

static Value *any_expression(Bench *bench, int depth)
{
    static const Opcode ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_SHIFT_LEFT};
    int pick = random_between(&bench->random, 0, VARIABLES);
    if (depth > 0)
        return emit_binary(&bench->builder, ops[pick], any_expression(bench, depth - 1),
                           any_expression(bench, pick < 2 ? depth - 1 : 0));
    return pick < VARIABLES ? bench->variables[pick]
                            : constant_integer(builder_program(&bench->builder), any_factor(bench));
}

static Linear any_form(Bench *bench)
{
    Linear form = {.constant = any_factor(bench)};
    for (int i = 0; i < 2; i++)
        linear_add_expanded(&form, any_expression(bench, 0), any_factor(bench));
    return form;
}

TEST(an_expanded_integer_keeps_its_value)
{
    Bench bench = bench_new();
    for (int trial = 0; trial < TRIALS; trial++) {
        Value *integer = any_expression(&bench, trial % 6);
        Linear form = {0};
        ck_assert(linear_add_expanded(&form, integer, -3));
        ck_assert_int_eq(value_of_form(&bench, &form), wrapping_mul(value_of(&bench, integer), -3));
    }
}

TEST(sums_and_products_are_exact_modulo_2_to_the_64)
{
    Bench bench = bench_new();
    for (int trial = 0; trial < TRIALS; trial++) {
        Linear x = any_form(&bench), y = any_form(&bench), sum = x, product;
        int64_t a = value_of_form(&bench, &x), b = value_of_form(&bench, &y);
        ck_assert(linear_add(&sum, &y, -2));
        ck_assert_int_eq(value_of_form(&bench, &sum), wrapping_sub(a, wrapping_mul(b, 2)));
        if (linear_multiply(&product, &x, &y))
            ck_assert_int_eq(value_of_form(&bench, &product), wrapping_mul(a, b));
    }
}

TEST(equal_sums_have_equal_forms)
{
    Bench bench = bench_new();
    for (int trial = 0; trial < TRIALS; trial++) {
        Linear x = any_form(&bench), y = any_form(&bench), x_y = x, y_x = y;
        ck_assert(linear_add(&x_y, &y, 1) && linear_add(&y_x, &x, 1) && linear_equal(&x_y, &y_x));
        ck_assert(linear_add(&x_y, &y, -1) && linear_equal(&x_y, &x));
    }
}

TEST(only_a_difference_of_addresses_with_one_base_is_an_integer)
{
    Function *function = procedure_after("--passes=rename", "");
    Linear a = linear_of(variable_new(function, "a", TYPE_POINTER)), sum = a, later = a;
    Linear b = linear_of(variable_new(function, "b", TYPE_POINTER));
    int64_t distance;
    later.constant = 8;
    ck_assert(linear_distance(&later, &a, &distance) && distance == 8);
    ck_assert(!linear_distance(&a, &b, &distance));
    ck_assert(!linear_add(&later, &b, -1) && !linear_add(&b, &a, 1));
    ck_assert(linear_add(&sum, &a, -1) && linear_is_constant(&sum));
}

TEST(a_full_form_refuses_another_term)
{
    Function *function = procedure_after("--passes=rename", "");
    Linear form = {0};
    for (int i = 0; i <= MAX_TERMS; i++)
        ck_assert(linear_add_expanded(&form, variable_new(function, NULL, TYPE_INTEGER), 1) ==
                  (i < MAX_TERMS));
}
