/* Counting the quadruples that a pass leaves, for tests that are tables of small programs. */
#ifndef TESTS_OPT_CENSUS_H
#define TESTS_OPT_CENSUS_H

#include "opt/analysis/loops.h"
#include "tests/unit/quads.h"

/* Calls of the library do not count. */
static inline int census_of(const Function *function, Opcode op, int least_loop_depth)
{
    const LoopForest *forest = loops_find(function, test_arena());
    int count = 0;
    for (const Block *block = function->entry; block; block = block->next) {
        const Loop *loop = innermost_loop(forest, block);
        if ((loop ? loop->depth : 0) < least_loop_depth)
            continue;
        for (const Quad *quad = block->first; quad; quad = quad->next)
            count += quad->op == op && !(op == OP_CALL && quad->callee->library);
    }
    return count;
}

static inline int census(const Function *function, Opcode op)
{
    return census_of(function, op, 0);
}

static inline int census_in_loops(const Function *function, Opcode op)
{
    return census_of(function, op, 1);
}

/* The PCL program with these declarations and this main block, after exactly `passes`. */
static inline Program *program_after(const char *passes, const char *locals, const char *block)
{
    return test_program(arena_printf(test_arena(), "--passes=%s", passes),
                        arena_printf(test_arena(), "program t; %s begin %s end.", locals, block));
}

#endif
