/* A loop around one inner loop, whose iterations can run side by side as *lanes* that share the
 * inner loop. nest.c finds out whether they can, and jam.c makes them. Both unroll-and-jam and
 * vectorize build on this.
 *
 * What is jammed is one path through a *head* and the inner loop, with no call, and then the
 * *tail*. The head may branch off the path, as the guards of invert-loops and version-loops do, and
 * checks may stand anywhere before the first store. If a lane would leave or fail, nothing has been
 * stored yet, and the original nest takes over. The tails run one after the other, so they may have
 * `if`s and checks, and may print. */
#ifndef OPT_LOOP_NEST_H
#define OPT_LOOP_NEST_H

#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"

enum {
    MAX_LANES = 32
};

typedef enum {
    PART_HEAD,
    PART_INNER,
    PART_TAIL
} NestPart;

/* A store in the tail and an earlier load, which may lie in one array. Each group of lanes first
 * tests that they stay apart. */
typedef struct {
    const Quad *store, *load;
} Hazard;

typedef struct {
    LoopWork *work;
    const Loop *outer, *inner;
    Inductions inner_inductions;
    ExitTest inner_test;
    EdgeVec path[PART_TAIL];   /* the edges into the blocks of each other part, in order */
    BlockVec tail;             /* the first is where the inner loop ends */
    int size;                  /* of all these, in quadruples */
    QuadVec accesses;          /* their loads and stores */
    QuadVec late_checks;       /* of the tail, that each lane must be known to pass beforehand */
    bool may_leave[PART_TAIL]; /* by a branch or a check */
    bool stores_early;         /* before the tail */
    VEC(Hazard) hazards;
    StripMine strip;
    int lane_count;
    Clone lanes[MAX_LANES];
} Nest;

/* ---- nest.c ---- */

/* Whether the work's loop has the shape, and enough iterations for so many lanes. */
bool nest_find(Nest *nest, LoopWork *work, int lane_count);

/* A store whose order with another access the lanes might change, or NULL. */
const Quad *nest_find_conflict(Nest *nest);

/* For a block on the path. */
NestPart part_of(const Nest *nest, const Block *block);

/* The way on from a block of the path, or NULL if there is no single one. */
Edge *next_edge(const Nest *nest, const Block *block);

bool leaves_path(const Nest *nest, const Block *block);

/* A check before the tail becomes a branch off the path. The original nest then reports the error.
 */
bool becomes_branch(const Nest *nest, const Quad *quad);

/* Whether the value, from before the tail, differs by a constant from one lane to the next, and by
 * which. */
bool lane_step(Nest *nest, Value *value, int64_t *step);

/* Whether all lanes would compute the same in each iteration of the inner loop. */
bool is_shared(Nest *nest, Value *value);

/* ---- jam.c ---- */

/* Copies the lanes' heads and their common inner loop, and returns the header of that. Its first
 * edge comes from the heads, and its second from its latch. */
Block *jam_begin(Nest *nest);

/* Copies the tails, and closes the new outer loop. */
void jam_end(Nest *nest);

#endif
