/* What the tests of the loop passes share: a procedure to put a loop in. */
#ifndef TESTS_OPT_FIXTURE_H
#define TESTS_OPT_FIXTURE_H

#include "opt/edit/loop_form.h"
#include "tests/unit/quads.h"

/* `a` and `b` may be the same array. `g`, `h` and `m` are apart from them and from each other. */
static inline const char *in_procedure(const char *statements)
{
    return arena_printf(test_arena(),
                        "program test;\n"
                        "var v, g, h : array [99] of integer; total : integer;\n"
                        "    m : array [99] of array [99] of integer;\n"
                        "procedure f(var a, b : array of integer; n, d : integer; x : real);\n"
                        "var i, j, s : integer; label one, two, out;\n"
                        "begin %s; out: writeInteger(s) end;\n"
                        "begin f(v, v, readInteger(), readInteger(), readReal()) end.\n",
                        statements);
}

static inline Function *procedure_after(const char *options, const char *statements)
{
    return test_function(test_program(options, in_procedure(statements)), "f");
}

static inline LoopVec loops_of(Function *function)
{
    return loops_normalize(function, test_arena())->all;
}

/* How many quadruples with the operator stand in loops. */
static inline int count_in_loops(Function *function, Opcode op)
{
    const LoopForest *forest = loops_find(function, test_arena());
    int count = 0;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            count += quad->op == op && innermost_loop(forest, block);
    return count;
}

/* A row of a table: after the passes, the loops of `statements` hold `count` such quadruples. */
typedef struct {
    const char *statements;
    Opcode op;
    int count;
} LoopCase;

static inline void assert_loop_case(const char *options, LoopCase row)
{
    int count = count_in_loops(procedure_after(options, row.statements), row.op);
    ck_assert_msg(count == row.count, "%d of '%s', not %d, in the loops of: %s", count,
                  op_table[row.op].spelling, row.count, row.statements);
}

#endif
