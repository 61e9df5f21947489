/* Jamming a nest of two loops: several iterations of the outer loop, the *lanes*, run side by side
 * in one inner loop. Both unroll-and-jam and outer-loop vectorisation build on this.
 *
 *     for i: head; for j: body; tail   =>   for i by 2: head(i); head(i + 1);
 *                                                       for j: body(i); body(i + 1);
 *                                                       tail(i); tail(i + 1)
 *
 * The head and the body are one path, with no call. Their checks become run-time tests, and so do
 * branches off the head, such as the guards of invert-loops and version-loops. If a test fails, the
 * original nest takes over at the first lane, and reports the error if there is one. The tails run
 * one after the other, so they may have `if`s and checks, and may print. */
#ifndef OPT_LOOP_NEST_H
#define OPT_LOOP_NEST_H

#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"

enum {
    MAX_LANES = 32
};

typedef enum {
    PART_HEAD,
    PART_BODY,
    PART_TAIL
} NestPart;

/* A run-time test that each lane makes: 0 <= value < length or, with no length, that the value is
 * neither zero nor nil. */
typedef struct {
    Value *value, *length;
    const Quad *before; /* NULL is the end of the head */
} LaneTest;

/* Two accesses, one of them a store, whose order jamming would reverse: `late` of one lane and
 * `early` of the next. Each group of lanes first tests that they do not overlap. */
typedef struct {
    const Quad *late, *early;
} LaneOverlap;

typedef struct {
    LoopWork *work;
    const Loop *outer, *inner;
    int lane_count;
    StripMine strip; /* of the outer loop */
    Inductions inner_inductions;
    ExitTest inner_test;
    EdgeVec path[PART_TAIL]; /* the edges into the blocks of the head and of the body, in order */
    BlockVec tail;           /* the first is where the inner loop ends */
    int size;                /* of all these, in quadruples */
    QuadVec accesses;        /* their loads and stores */
    QuadVec tail_checks;     /* those of the tail that a lane can test before its body */
    bool stores[PART_TAIL], has_tests[PART_TAIL];
    bool is_speculative; /* a lane may run although an earlier one would have ended the program */
    VEC(LaneTest) tests;
    VEC(LaneOverlap) overlaps;
    Clone lanes[MAX_LANES];
} Nest;

static inline bool stores_before_tail(const Nest *nest)
{
    return nest->stores[PART_HEAD] || nest->stores[PART_BODY];
}

/* ---- nest.c: whether it is legal ---- */

/* Whether the work's loop has that shape, with an inner loop of at most `max_inner_size`, and has
 * enough iterations for so many lanes. */
bool nest_find(Nest *nest, LoopWork *work, int lane_count, int max_inner_size);

/* Completes the proof, and plans its run-time tests. Returns NULL, or else why there is none. */
const char *nest_obstacle(Nest *nest);

NestPart part_of(const Nest *nest, const Block *block);

/* For a block of the head that ends in a branch off the path, the edge that stays on it. */
Edge *guarded_edge(const Nest *nest, const Block *block);

/* Whether the value, from before the tail, differs by a constant from one lane to the next, and by
 * which. */
bool lane_step(Nest *nest, Value *value, int64_t *step);
bool is_same_in_all_lanes(Nest *nest, Value *value); /* its step is 0 */

/* Whether the value is an induction variable or an invariant of the inner loop, and is the same in
 * all lanes. */
bool is_shared(Nest *nest, Value *value);

/* ---- jam.c: doing it ---- */

/* Copies the lanes' heads and their common inner loop, and returns the header of that. Its first
 * edge comes from the heads, and its second from its latch. */
Block *jam_begin(Nest *nest);

/* Copies the tails, and closes the new outer loop. */
void jam_end(Nest *nest);

#endif
