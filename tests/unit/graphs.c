/* Random control-flow graphs. */
#include "tests/unit/graphs.h"

#include "ir/builder.h"
#include "ir/cfg.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum {
    MAX_BLOCKS = 14
};

Function *random_graph(unsigned seed)
{
    Program *program = program_new(test_arena(), "graph");
    Function *function = function_new(program, "graph", TYPE_NONE, (Pos){1, 1});
    Value *x = param_new(function, "x", TYPE_INTEGER, false);
    Block *blocks[MAX_BLOCKS] = {function->entry};
    int count = 2 + rand_r(&seed) % (MAX_BLOCKS - 1);
    for (int i = 1; i < count; i++)
        blocks[i] = block_new(function, NULL);
    for (int i = 0; i < count - 1; i++) {
        Builder builder = builder_at_end(blocks[i]);
        Block *anywhere = blocks[1 + rand_r(&seed) % (count - 1)];
        if (rand_r(&seed) % 5 == 0)
            emit_jump(&builder, anywhere);
        else
            emit_branch(&builder, REL_LT, x, constant_integer(program, i), anywhere, blocks[i + 1]);
    }
    emit_return(&(Builder){.block = blocks[count - 1]}, NULL);
    remove_unreachable_blocks(function, test_arena());
    function->in_ssa = true;
    return function;
}

static bool search(const Block *block, const Block *to, const Block *avoided, bool *seen)
{
    if (block == avoided || seen[block->id])
        return false;
    seen[block->id] = true;
    bool found = block == to;
    for (int i = 0; i < block->succs.count && !found; i++)
        found = search(successor(block, i), to, avoided, seen);
    return found;
}

bool path_exists(const Block *from, const Block *to, const Block *avoided)
{
    return search(from, to, avoided, NEW_ARRAY(test_arena(), bool, from->function->block_count));
}
