/* Loops and loop form against their definitions, on random graphs. */
#include "ir/cfg.h"
#include "ir/verify.h"
#include "opt/edit/loop_form.h"
#include "tests/unit/graphs.h"
#include "tests/unit/unit.h"

enum {
    GRAPHS = 1000
};

static bool belongs_by_definition(const Loop *loop, const Block *block)
{
    const Block *header = loop->header;
    bool belongs = block == header;
    for (int i = 0; i < header->preds.count; i++)
        belongs |= dominates(loop->forest->dominators, header, predecessor(header, i)) &&
                   path_exists(block, predecessor(header, i), header);
    return belongs;
}

TEST(a_loop_is_what_reaches_a_back_edge_without_passing_the_header)
{
    int wrong = 0, loops_seen = 0;
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        const Function *function = random_graph(seed);
        LoopVec loops = loops_find(function, test_arena())->all;
        loops_seen += loops.count;
        for (int i = 0; i < loops.count; i++)
            for (const Block *block = function->entry; block; block = block->next)
                wrong += loop_contains(loops.items[i], block) !=
                         belongs_by_definition(loops.items[i], block);
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(loops_seen, GRAPHS);
}

static bool is_in_loop_form(const Loop *loop)
{
    bool is = loop->header->preds.count == 2 && loop_entry_edge(loop)->from->succs.count == 1;
    EdgeVec exits = loop_exits(loop, test_arena());
    for (int i = 0; i < exits.count; i++)
        for (int j = 0; j < exits.items[i]->to->preds.count; j++)
            is &= loop_contains(loop, predecessor(exits.items[i]->to, j));
    return is;
}

TEST(normalizing_gives_every_loop_its_form)
{
    int wrong = 0;
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        Function *function = random_graph(seed);
        LoopVec loops = loops_normalize(function, test_arena())->shallow;
        wrong += verify_function(function, test_arena()).message != NULL;
        for (int i = 0; i < loops.count; i++)
            wrong += !is_in_loop_form(loops.items[i]);
    }
    ck_assert_int_eq(wrong, 0);
}
