/* The solver. Forwards, and the same with IN and OUT exchanged backwards:
 *
 *     IN[B]  = the meet of OUT[P] over the predecessors P
 *     OUT[B] = GEN[B] + (IN[B] - KILL[B])
 */
#include "opt/print/dataflow.h"

enum {
    MAX_CELLS = 4 << 20 /* blocks times members */
};

static void fill(const Dataflow *flow, Bitset set, bool is_full)
{
    memset(set.words, 0, sizeof *set.words * (size_t)set.word_count);
    for (int member = 0; is_full && member < flow->members.count; member++)
        bitset_add(set, member);
}

/* The set that the block's own equation gives. */
static Bitset outflow(const Dataflow *flow, const BlockSets *sets)
{
    return flow->is_backward ? sets->in : sets->out;
}

static bool is_boundary(const Dataflow *flow, const Block *block)
{
    return flow->is_backward ? block->succs.count == 0 : block == flow->sheet->function->entry;
}

bool dataflow_start(Dataflow *flow)
{
    Arena *arena = flow->sheet->arena;
    BlockVec blocks = flow->sheet->blocks;
    int size = flow->members.count + 1;
    if ((int64_t)blocks.count * size > MAX_CELLS)
        return false;
    flow->sets = NEW_ARRAY(arena, BlockSets, blocks.count);
    for (int i = 0; i < blocks.count; i++) {
        flow->sets[i] = (BlockSets){bitset_new(arena, size), bitset_new(arena, size),
                                    bitset_new(arena, size), bitset_new(arena, size)};
        fill(flow, outflow(flow, &flow->sets[i]),
             flow->needs_all_paths && !is_boundary(flow, blocks.items[i]));
    }
    return true;
}

static void meet(const Dataflow *flow, const Block *block, Bitset inflow)
{
    fill(flow, inflow, flow->needs_all_paths && !is_boundary(flow, block));
    EdgeVec edges = flow->is_backward ? block->succs : block->preds;
    for (int i = 0; i < edges.count; i++) {
        const Block *neighbour = flow->is_backward ? edges.items[i]->to : edges.items[i]->from;
        Bitset theirs = outflow(flow, sets_of(flow, neighbour));
        for (int w = 0; w < inflow.word_count; w++)
            inflow.words[w] = flow->needs_all_paths ? inflow.words[w] & theirs.words[w]
                                                    : inflow.words[w] | theirs.words[w];
    }
}

static bool visit(const Dataflow *flow, const Block *block)
{
    const BlockSets *sets = sets_of(flow, block);
    Bitset inflow = flow->is_backward ? sets->out : sets->in, result = outflow(flow, sets);
    meet(flow, block, inflow);
    bool changed = false;
    for (int w = 0; w < result.word_count; w++) {
        uint64_t word = sets->gen.words[w] | (inflow.words[w] & ~sets->kill.words[w]);
        changed |= word != result.words[w];
        result.words[w] = word;
    }
    return changed;
}

bool dataflow_round(Dataflow *flow)
{
    BlockVec blocks = flow->sheet->blocks;
    bool changed = false;
    for (int i = 0; i < blocks.count; i++)
        changed |= visit(flow, blocks.items[flow->is_backward ? blocks.count - 1 - i : i]);
    return changed;
}
