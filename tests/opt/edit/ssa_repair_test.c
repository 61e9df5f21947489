/* Repair of SSA form, on random graphs. */
#include "ir/cfg.h"
#include "ir/verify.h"
#include "opt/edit/ssa_repair.h"
#include "tests/unit/graphs.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum {
    MAX_IDS = 64,
    WALK_LENGTH = 40
};

static bool sets_quantity(const Block *block)
{
    return block->id % 3 == 1;
}

/* Follows a random path, running the phis, and compares the repair's answers with the truth. */
static int count_wrong_answers(const Function *function, Value *const *at_start, unsigned seed)
{
    int64_t variables[MAX_IDS] = {0}, truth = 0;
    int wrong = 0;
    const Block *block = function->entry;
    for (int step = 0; block && step < WALK_LENGTH && block->succs.count > 0; step++) {
        if (sets_quantity(block))
            truth = block->id;
        const Edge *edge = block->succs.items[rand_r(&seed) % block->succs.count];
        block = edge->to;
        if (block->first->op == OP_PHI) {
            const Value *in = arg(block->first, edge->index);
            variables[block->first->result->id] =
                is_constant(in) ? in->constant.integer : variables[in->id];
        }
        const Value *answer = at_start[block->id];
        wrong += truth != (is_constant(answer) ? answer->constant.integer : variables[answer->id]);
    }
    return wrong;
}

TEST(each_block_is_told_the_value_last_set_on_the_way_to_it)
{
    int wrong = 0;
    for (unsigned seed = 0; seed < 1000; seed++) {
        Function *function = random_graph(seed);
        SsaRepair repair = {.arena = test_arena(), .type = TYPE_INTEGER};
        for (Block *block = function->entry; block; block = block->next)
            if (sets_quantity(block))
                repair_define(&repair, block, constant_integer(function->program, block->id));
        Value *at_start[MAX_IDS];
        for (Block *block = function->last_block; block; block = block->prev)
            at_start[block->id] = repair_value_at_start(&repair, block);
        wrong += verify_function(function, test_arena()).message != NULL;
        wrong += count_wrong_answers(function, at_start, seed);
    }
    ck_assert_int_eq(wrong, 0);
}
