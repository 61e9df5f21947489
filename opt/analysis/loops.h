/* Natural loops and their nesting.
 *
 * A loop is a header with the blocks that it dominates and that can get back to it. A cycle with
 * two ways in, which `goto` can make, is no loop, though it may lie inside one: do not assume
 * that a loop without inner loops runs each block at most once an iteration. */
#ifndef OPT_ANALYSIS_LOOPS_H
#define OPT_ANALYSIS_LOOPS_H

#include "ir/dominators.h"

typedef struct Loop Loop;
typedef struct LoopForest LoopForest;
typedef VEC(Loop *) LoopVec;

struct Loop {
    int id; /* its index in the forest's `all` */
    const LoopForest *forest;
    Block *header;
    Loop *parent;
    int depth;  /* 1 for an outermost loop */
    int height; /* 0 for an innermost loop */
    /* Its blocks and those of inner loops, the header first and each block after its dominators.
     * A slice of the forest's `order`. */
    Block **blocks;
    int block_count;
    bool has_irregular_cycle; /* a cycle that is no loop lies in it, at any depth */
};

struct LoopForest {
    const Dominators *dominators;
    LoopVec all; /* inner loops before outer ones */
    /* The part of `all` that is at most MAX_LOOP_HEIGHT high. Passes that walk each loop's blocks
     * use this list, and so stay linear however deep the nest. */
    LoopVec shallow;
    BlockVec order;   /* a reverse postorder in which each loop's blocks are together */
    int known_blocks; /* blocks with higher ids are younger than the analysis */
    int *place;       /* by block id: the index in `order` */
    Loop **innermost; /* by block id */
};

enum {
    MAX_LOOP_HEIGHT = 7
};

LoopForest *loops_find(const Function *function, Arena *arena);

/* A block that is younger than the analysis is in no loop. */
static inline Loop *innermost_loop(const LoopForest *forest, const Block *block)
{
    return block->id < forest->known_blocks ? forest->innermost[block->id] : NULL;
}

/* The loop whose header the block is, or NULL. */
static inline Loop *loop_headed_by(const LoopForest *forest, const Block *block)
{
    Loop *loop = innermost_loop(forest, block);
    return loop && loop->header == block ? loop : NULL;
}

static inline bool loop_contains(const Loop *loop, const Block *block)
{
    const LoopForest *forest = loop->forest;
    if (block->id >= forest->known_blocks)
        return false;
    int offset = forest->place[block->id] - forest->place[loop->header->id];
    return offset >= 0 && offset < loop->block_count;
}

/* In SSA form: the value is set outside the loop. */
static inline bool is_invariant(const Loop *loop, const Value *value)
{
    return !value->def || !loop_contains(loop, value->def->block);
}

/* The edges that leave the loop. */
EdgeVec loop_exits(const Loop *loop, Arena *arena);

/* The number of quadruples, phis and jumps apart. */
int loop_size(const Loop *loop);

/* In loop form (opt/edit/loop_form.h) the header has exactly these two incoming edges. The first
 * comes from the preheader, the second from the latch. */
Edge *loop_entry_edge(const Loop *loop);
Edge *loop_back_edge(const Loop *loop);

/* In loop form only the loop leads to these blocks. */
BlockVec loop_exit_blocks(const Loop *loop, Arena *arena);

static inline Block *loop_preheader(const Loop *loop)
{
    return loop_entry_edge(loop)->from;
}

/* What a phi of the header is in the first iteration, and in the next. */
static inline Value *entry_value(const Loop *loop, const Quad *phi)
{
    return arg(phi, loop_entry_edge(loop)->index);
}

static inline Value *next_value(const Loop *loop, const Quad *phi)
{
    return arg(phi, loop_back_edge(loop)->index);
}

/* Every iteration that reaches the back edge passes through the block. */
static inline bool runs_every_iteration(const Loop *loop, const Block *block)
{
    return loop_contains(loop, block) &&
           dominates(loop->forest->dominators, block, loop_back_edge(loop)->from);
}

#endif
