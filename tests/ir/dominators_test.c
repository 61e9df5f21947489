/* Dominators against their definition. */
#include "ir/dominators.h"
#include "tests/unit/graphs.h"
#include "tests/unit/unit.h"

TEST(a_dominator_lies_on_every_path_from_the_entry)
{
    int wrong = 0;
    for (unsigned seed = 0; seed < 2000; seed++) {
        const Function *function = random_graph(seed);
        const Dominators *dominators = dominators_find(function, test_arena());
        for (const Block *a = function->entry; a; a = a->next)
            for (const Block *b = function->entry; b; b = b->next)
                wrong += dominates(dominators, a, b) == path_exists(function->entry, b, a);
    }
    ck_assert_int_eq(wrong, 0);
}
