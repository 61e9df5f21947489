/* The table of costs, against what target/costs.h says of it. */
#include "target/costs.h"
#include "tests/unit/unit.h"

static const struct {
    Opcode op;
    int size, work, vector_work;
    bool is_slow;
} rows[] = {
    {OP_ADD, 1, 1, 1, false},     {OP_COPY, 0, 0, 1, false}, {OP_ARRAY, 1, 0, 1, false},
    {OP_TO_REAL, 1, 2, 6, false}, {OP_SQRT, 1, 4, 1, true},
};

TEST_ROWS(each_question_reads_its_own_column, COUNT_OF(rows))
{
    Quad quad = {.op = rows[row].op, .type = TYPE_INTEGER};
    ck_assert_int_eq(quad_code_size(&quad), rows[row].size);
    ck_assert_int_eq(quad_work(&quad), rows[row].work);
    ck_assert_int_eq(quad_vector_work(&quad), rows[row].vector_work);
    ck_assert(quad_is_slow(&quad) == rows[row].is_slow);
}

TEST(an_assertion_adds_no_size)
{
    ck_assert_int_eq(quad_code_size(&(Quad){.op = OP_CHECK_NIL}), 1);
    ck_assert_int_eq(quad_code_size(&(Quad){.op = OP_CHECK_NIL, .proved_by = "bce"}), 0);
}

TEST(a_call_grows_with_its_arguments)
{
    ck_assert_int_eq(quad_code_size(&(Quad){.op = OP_CALL, .arg_count = 2}),
                     quad_code_size(&(Quad){.op = OP_CALL}) + 2);
}

TEST(a_select_of_reals_is_more_work)
{
    ck_assert_int_gt(operator_work(OP_SELECT, TYPE_REAL), operator_work(OP_SELECT, TYPE_INTEGER));
}
