/* Ordering parallel moves. A move can be made once nothing waits to read its target. When no such
 * move is left, the others form cycles, and a cycle of n places takes n - 1 swaps. */
#include "codegen/x86/parallel_move.h"

MoveSequencer move_sequencer_new(Arena *arena, int place_count)
{
    return (MoveSequencer){
        .arena = arena,
        .reader_count = NEW_ARRAY(arena, int, place_count),
        .source = NEW_ARRAY(arena, int, place_count),
    };
}

/* Marks the move into `place` as made, and returns its source. */
static int take_move(MoveSequencer *sequencer, int place)
{
    int from = sequencer->source[place];
    sequencer->source[place] = 0;
    sequencer->reader_count[from]--;
    return from;
}

static void move_along_chain(MoveSequencer *sequencer, int place)
{
    while (sequencer->source[place] && sequencer->reader_count[place] == 0) {
        int from = take_move(sequencer, place);
        VEC_PUSH(sequencer->arena, &sequencer->sequence, ((Move){place, from, false}));
        place = from;
    }
}

static void swap_around_cycle(MoveSequencer *sequencer, int start)
{
    for (int place = start; sequencer->source[place];) {
        int from = take_move(sequencer, place);
        if (from != start)
            VEC_PUSH(sequencer->arena, &sequencer->sequence, ((Move){place, from, true}));
        place = from;
    }
}

MoveVec sequence_moves(MoveSequencer *sequencer, MoveVec moves)
{
    sequencer->sequence.count = 0;
    for (int i = 0; i < moves.count; i++) {
        sequencer->source[moves.items[i].to] = moves.items[i].from;
        sequencer->reader_count[moves.items[i].from]++;
    }
    for (int i = 0; i < moves.count; i++)
        if (moves.items[i].to == moves.items[i].from)
            take_move(sequencer, moves.items[i].to);
    for (int i = 0; i < moves.count; i++)
        move_along_chain(sequencer, moves.items[i].to);
    for (int i = 0; i < moves.count; i++)
        swap_around_cycle(sequencer, moves.items[i].to);
    return sequencer->sequence;
}
