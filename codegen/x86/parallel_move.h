/* Moves that happen all at once, as a sequence.
 *
 *     a, b, c := b, a, a    =>    c := a; swap a, b
 */
#ifndef CODEGEN_X86_PARALLEL_MOVE_H
#define CODEGEN_X86_PARALLEL_MOVE_H

#include "support/vec.h"

typedef struct {
    int to, from;
    bool is_swap; /* in a sequence */
} Move;

typedef VEC(Move) MoveVec;

/* Made once for many sets of moves, so that each takes time only for its own size. */
typedef struct {
    Arena *arena;
    int *reader_count, *source; /* by place; all zero between two calls */
    MoveVec sequence;
} MoveSequencer;

/* Places are numbered from 1 to place_count - 1. */
MoveSequencer move_sequencer_new(Arena *arena, int place_count);

/* No two moves have the same target. The result lasts until the next call. */
MoveVec sequence_moves(MoveSequencer *sequencer, MoveVec moves);

#endif
