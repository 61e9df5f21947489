/* The verifier finds what a wrong pass would leave behind. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/verify.h"
#include "tests/unit/quads.h"

/* The entry jumps to a block with both sums and the return. */
static Block *sample_block(void)
{
    return test_program("--passes=rename", "1: unit, p, -, -\n"
                                           "2: +, 1, 2, a\n"
                                           "3: +, a, 3, b\n"
                                           "4: endu, p, -, -\n")
        ->main->last_block;
}

static void assert_flaw(const Block *block, const char *part)
{
    const char *message = verify_function(block->function, test_arena()).message;
    ck_assert_ptr_nonnull(message);
    assert_contains(message, part);
}

TEST(a_use_before_its_definition)
{
    Block *block = sample_block();
    quad_insert(block->first, block, block->last);
    assert_flaw(block, "not set on every path");
}

TEST(a_variable_set_twice)
{
    Block *block = sample_block();
    quad_set_result(block->first->next, block->first->result);
    assert_flaw(block, "set elsewhere too");
}

TEST(an_operand_changed_behind_the_use_list)
{
    Block *block = sample_block();
    block->first->next->args[1].value = block->first->result;
    assert_flaw(block, "use list");
}

TEST(a_phi_without_its_operand)
{
    Block *block = sample_block();
    phi_new(block, "x", TYPE_INTEGER);
    assert_flaw(block, "missing");
}

TEST(an_edge_that_no_terminator_takes)
{
    Block *block = sample_block();
    edge_add(block, block);
    assert_flaw(block, "wrong number of edges");
}
