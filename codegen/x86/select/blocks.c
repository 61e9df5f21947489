/* The blocks and loops of the machine IR.
 *
 * They mirror those of the quadruples, in the order of the loop forest and with their frequencies.
 * Each critical edge gets a block of its own, for the copies of phis and for the allocator's moves;
 * layout.c drops the ones that stay empty. */
#include "codegen/x86/select/selector.h"

#include "ir/cfg.h"
#include "opt/analysis/frequency.h"

typedef struct {
    Selector *selector;
    Frequencies frequencies;
    MachineLoop *loops;         /* by loop id */
    MachineBlockVec *entrances; /* by block id: the blocks on edges into it, back edges apart */
    MachineBlockVec *latches;   /* by loop id: the blocks on its back edges */
} FlowBuilder;

static MachineBlock *block_for(FlowBuilder *builder, Block *source)
{
    MachineBlock **block = &builder->selector->blocks[source->id];
    if (!*block) {
        *block = NEW(builder->selector->arena, MachineBlock);
        (*block)->source = source;
        (*block)->frequency = block_frequency(&builder->frequencies, source);
    }
    return *block;
}

static void connect(Arena *arena, MachineBlock *from, MachineBlock *to)
{
    VEC_PUSH(arena, &from->succs, to);
    VEC_PUSH(arena, &to->preds, from);
}

static void add_edge(FlowBuilder *builder, MachineBlock *from, int index)
{
    Edge *edge = from->source->succs.items[index];
    Arena *arena = builder->selector->arena;
    MachineBlock *to = block_for(builder, edge->to);
    if (edge->from->succs.count == 1) {
        from->edge = edge;
    } else if (edge_is_critical(edge) || edge->to->first->op == OP_PHI) {
        MachineBlock *middle = NEW(arena, MachineBlock);
        middle->edge = edge;
        middle->frequency = successor_frequency(&builder->frequencies, edge->from, index);
        const Loop *loop = loop_headed_by(builder->selector->loops, edge->to);
        MachineBlockVec *group = loop && loop_contains(loop, edge->from)
                                     ? &builder->latches[loop->id]
                                     : &builder->entrances[edge->to->id];
        VEC_PUSH(arena, group, middle);
        connect(arena, from, middle);
        from = middle;
    }
    connect(arena, from, to);
}

static MachineLoop *loop_for(const FlowBuilder *builder, const Loop *loop)
{
    return loop ? &builder->loops[loop->id] : NULL;
}

static void append_blocks(FlowBuilder *builder, MachineBlock **blocks, int count, const Loop *loop)
{
    MachineFunction *machine = builder->selector->machine;
    for (int i = 0; i < count; i++) {
        blocks[i]->index = machine->blocks.count;
        blocks[i]->loop = loop_for(builder, loop);
        VEC_PUSH(machine->arena, &machine->blocks, blocks[i]);
    }
}

static void close_loop(FlowBuilder *builder, const Loop *source)
{
    MachineBlockVec latches = builder->latches[source->id];
    append_blocks(builder, latches.items, latches.count, source);
    MachineLoop *loop = loop_for(builder, source);
    *loop = (MachineLoop){
        .parent = loop_for(builder, source->parent),
        .header = builder->selector->blocks[source->header->id],
        .last = VEC_LAST(&builder->selector->machine->blocks),
        .is_innermost = source->height == 0,
        .iterations = estimate_of(&builder->frequencies, source->header)->iterations,
    };
}

static void place_block(FlowBuilder *builder, const Block *source)
{
    const LoopForest *forest = builder->selector->loops;
    const Loop *loop = innermost_loop(forest, source);
    MachineBlockVec entrances = builder->entrances[source->id];
    append_blocks(builder, entrances.items, entrances.count,
                  loop_headed_by(forest, source) ? loop->parent : loop);
    append_blocks(builder, &builder->selector->blocks[source->id], 1, loop);
    for (; loop && loop->blocks[loop->block_count - 1] == source; loop = loop->parent)
        close_loop(builder, loop);
}

static void find_preheader(MachineLoop *loop)
{
    int count = 0;
    for (int i = 0; i < loop->header->preds.count; i++) {
        MachineBlock *pred = loop->header->preds.items[i];
        if (!loop_holds(loop, pred))
            loop->preheader = ++count == 1 ? pred : NULL;
    }
}

void make_machine_blocks(Selector *selector)
{
    const LoopForest *forest = selector->loops;
    bool guesses = selector->module->options->guess_branch_probability;
    FlowBuilder builder = {
        .selector = selector,
        .frequencies =
            frequencies_find(forest, guesses ? GUESSED_ODDS : EVEN_ODDS, selector->arena),
        .loops = NEW_ARRAY(selector->arena, MachineLoop, forest->all.count),
        .entrances = NEW_ARRAY(selector->arena, MachineBlockVec, selector->source->block_count),
        .latches = NEW_ARRAY(selector->arena, MachineBlockVec, forest->all.count),
    };
    block_for(&builder, selector->source->entry);
    /* A block that only sibling calls led to is never made. */
    for (int i = 0; i < forest->order.count; i++) {
        Block *source = forest->order.items[i];
        if (selector->blocks[source->id] && !selector->sibling_calls[source->id])
            for (int j = 0; j < source->succs.count; j++)
                add_edge(&builder, selector->blocks[source->id], j);
    }
    for (int i = 0; i < forest->order.count; i++)
        if (selector->blocks[forest->order.items[i]->id])
            place_block(&builder, forest->order.items[i]);
    for (int i = 0; i < forest->all.count; i++)
        find_preheader(&builder.loops[i]);
}
