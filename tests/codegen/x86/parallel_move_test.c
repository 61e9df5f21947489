/* Every set of parallel moves among six places. */
#include "codegen/x86/parallel_move.h"
#include "tests/unit/unit.h"

enum {
    PLACES = 6,
    MOVE_SETS = 7 * 7 * 7 * 7 * 7 * 7 /* each place has one of six sources, or none */
};

/* Each place starts out holding its own number. */
static void run_sequence(MoveVec sequence, int *held)
{
    for (int place = 1; place <= PLACES; place++)
        held[place] = place;
    for (int i = 0; i < sequence.count; i++) {
        Move move = sequence.items[i];
        int overwritten = held[move.to];
        held[move.to] = held[move.from];
        if (move.is_swap)
            held[move.from] = overwritten;
    }
}

static bool is_sequenced_rightly(MoveSequencer *sequencer, int code)
{
    Move moves[PLACES];
    int expected[PLACES + 1], held[PLACES + 1], count = 0, changed = 0;
    for (int place = 1; place <= PLACES; place++, code /= PLACES + 1) {
        int from = code % (PLACES + 1);
        if (from)
            moves[count++] = (Move){place, from, false};
        expected[place] = from ? from : place;
        changed += expected[place] != place;
    }
    MoveVec sequence = sequence_moves(sequencer, (MoveVec){moves, count, PLACES});
    run_sequence(sequence, held);
    for (int place = 1; place <= PLACES; place++)
        if (held[place] != expected[place])
            return false;
    return sequence.count <= changed;
}

TEST(each_place_gets_the_old_value_of_its_source_in_at_most_one_step)
{
    MoveSequencer sequencer = move_sequencer_new(test_arena(), PLACES + 1);
    int code = 0;
    while (code < MOVE_SETS && is_sequenced_rightly(&sequencer, code))
        code++;
    ck_assert_int_eq(code, MOVE_SETS);
}

TEST(a_cycle_of_three_takes_two_swaps)
{
    MoveSequencer sequencer = move_sequencer_new(test_arena(), 4);
    Move moves[] = {{1, 2, false}, {2, 3, false}, {3, 1, false}};
    MoveVec sequence = sequence_moves(&sequencer, (MoveVec){moves, 3, 3});
    ck_assert_int_eq(sequence.count, 2);
    ck_assert(sequence.items[0].is_swap && sequence.items[1].is_swap);
}
