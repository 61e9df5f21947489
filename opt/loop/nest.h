/* Jamming a nest of two loops: several iterations of the outer loop, the *lanes*, run side by side
 * in one inner loop. Unroll-and-jam, loop interchange and outer-loop vectorisation build on this.
 *
 *     for i: head; for j: body; tail   =>   for i by 2: head(i); head(i + 1);
 *                                                       for j: body(i); body(i + 1);
 *                                                       tail(i); tail(i + 1)
 *
 * The head and the body are one path, with no call. Their checks become run-time tests, and so do
 * branches off the head, such as the guards of invert-loops and version-loops. If a test fails, the
 * original nest takes over at the first lane, and reports the error if there is one. The tails run
 * one after the other, so they may have `if`s and checks, and may print.
 *
 * A store that the body repeats at one address, as in `c[i] := c[i] + a[i][j]`, is *sunk*: it is
 * made once, as the tail starts.
 *
 * In a *triangular* nest, such as `for i: for j < i`, the lanes' inner loops differ in length. The
 * common loop is as long as the shortest, and each lane runs what it has left before its tail. */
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
    bool spans_body;    /* the value moves by a fixed step, so its first and last are tested */
} LaneTest;

typedef enum {
    APART_AS_GROUPS,  /* all that the lanes reach by `early` lies on one side of `late` */
    APART_BY_LANES,   /* the same lane by lane, where each has its own array */
    APART_IN_BODY,    /* the same in each inner iteration, where that has its own array */
    APART_BY_ROWS,    /* both walk down columns, and in one inner iteration stay within a row */
    APART_BY_COLUMNS, /* both walk down one column, and the lanes' columns lie within a row */
} OverlapKind;

/* Two accesses, one of them a store, whose order jamming would reverse: `late` of one lane and
 * `early` of the next. Each group of lanes first tests that they do not overlap. */
typedef struct {
    const Quad *late, *early;
    OverlapKind kind;
} LaneOverlap;

typedef struct {
    LoopWork *work;
    const Loop *outer, *inner;
    int lane_count;
    StripMine strip; /* of the outer loop */
    Inductions inner_inductions;
    ExitTest inner_test;
    bool lanes_count_alike; /* their inner tests compare the same values */
    bool is_triangular;
    int shortest_lane;
    bool repeats_head;       /* loop interchange sets this: the head runs again before each body */
    EdgeVec path[PART_TAIL]; /* the edges into the blocks of the head and of the body, in order */
    BlockVec tail;           /* the first is where the inner loop ends */
    int size;                /* of all these, in quadruples */
    QuadVec accesses;        /* their loads and stores */
    bool sinks_stores;       /* all those of the body */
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

/* The part in which the jammed nest makes the access. */
NestPart part_of_access(const Nest *nest, const Quad *access);

/* For a load of the tail, one in the head that is certain to give the same value; or NULL. */
const Quad *same_load_in_head(Nest *nest, const Quad *load);

/* For a block of the head that ends in a branch off the path, the edge that stays on it. */
Edge *guarded_edge(const Nest *nest, const Block *block);

/* Whether the value, which is known before the tails run, differs by a constant from one lane to
 * the next, and by which. */
bool lane_step(Nest *nest, Value *value, int64_t *step);
bool is_same_in_all_lanes(Nest *nest, Value *value); /* its step is 0 */

/* Whether the value is an induction variable or an invariant of the inner loop, and is the same in
 * all lanes. */
bool is_shared(Nest *nest, Value *value);

/* ---- nest_guard.c: the run-time tests, at the end of the code so far ---- */

static inline Builder nest_builder(const Nest *nest)
{
    return builder_at_end(loop_preheader(nest->outer));
}

/* The LaneTests that stand before this quadruple. */
void emit_lane_tests(Nest *nest, const Clone *lane, const Quad *before);

/* Those that span the body, for the first `lane_count` lanes, whose heads have been copied. */
void emit_spanning_tests(Nest *nest, int lane_count);

/* Those after the heads, or those after the bodies. The first and the last lane have been copied.
 */
void emit_overlap_tests(Nest *nest, NestPart part);

/* ---- jam.c: doing it ---- */

/* Makes the lane stand for the iteration with this number in the group, and copies its head. */
void jam_head(Nest *nest, Clone *lane, Value *number, bool with_tests);

/* Starts a loop at the end of the code so far, and later closes it. Its header's first edge is the
 * way in. */
Block *jam_open_loop(Nest *nest);
void jam_close_loop(Nest *nest, Block *header, Condition stays);

/* What keeps the lane in its inner loop, once its body has been copied. */
Condition lane_stays(const Nest *nest, const Clone *lane);

void jam_body(Nest *nest, Clone *lane);

/* Copies the lanes' heads and their common inner loop, and returns the header of that. Its first
 * edge comes from the heads, and its second from its latch. */
Block *jam_begin(Nest *nest);

/* Copies the tails, and closes the new outer loop. */
void jam_end(Nest *nest);

#endif
