/* The plan for vectorising one loop, which is innermost but for loops that are set aside. Making it
 * changes nothing.
 *
 * A vector loop runs a *group* of iterations at a time, each in a lane. It runs only the *region*:
 * the loop's blocks without those that are *set aside* because they cannot be vectorised. Branches
 * within the region become masks. If any lane would *escape*, by leaving the region or the loop,
 * the group has no effect and the scalar loop takes over. So a group first loads and tests, and
 * then stores.
 *
 * The scalar loop stays, and does all else: it reports every error, and it runs the last iteration,
 * so the code after the loop reads what it always did.
 *
 * legality.c fills the plan in, with the files named below, and cost.c judges it. */
#ifndef OPT_VECTOR_PLAN_H
#define OPT_VECTOR_PLAN_H

#include "opt/loop/rewrite.h"

enum {
    MAX_BLOCKS = 64,
    MAX_CARRIED = 16,
    MAX_CELLS = 16,
    ALIGNED_LOOP = 128,
    MAX_STEP = 1 << 20 /* so that small multiples of a step cannot overflow */
};

/* A set of the loop's blocks, by their index in `blocks`; or of its carried values. */
typedef uint64_t SmallSet;

/* A counted exit or a bounds check. A group runs only if `counter relation bound` holds
 * in all of its iterations. */
typedef struct {
    Value *counter;
    Relation relation;
    Linear bound;
    /* If the counter moves away from the bound, or not at all, the first iteration decides. */
    bool is_tested_once;
    bool is_length; /* the bound is too small to wrap around */
} Limit;

/* What a phi of the header hands from one iteration to the next. */
typedef enum {
    CARRY_COUNTER,  /* an induction variable */
    CARRY_SUM,      /* each lane keeps a part of it */
    CARRY_EXTREME,  /* a least or greatest number; each lane keeps its own */
    CARRY_PREVIOUS, /* something that the previous iteration computed afresh */
    CARRY_SELDOM,   /* most iterations leave it as it is, and the others escape */
} CarryKind;

typedef struct {
    Quad *phi;
    CarryKind kind;
    /* Of a CARRY_SELDOM that changes only by loading one element again, as load-elim leaves it
     * after a store that might reach the element. No lane need escape for that. */
    const Quad *reload;
} Carried;

/* How an address moves from lane to lane. */
typedef enum {
    WALK_STILL,
    WALK_UP, /* to the next element */
    WALK_DOWN,
    WALK_STRIDED,
} Walk;

/* The accesses that reach one and the same element in each iteration. */
typedef struct {
    Value *address;
    Type type;
    Walk walk;
    QuadVec accesses; /* in the order of the blocks */
    bool is_read, is_stored;
    bool is_always_stored;
    bool exists; /* in every lane, whatever the masks */
} Cell;

static inline bool moves_by_one(const Cell *cell)
{
    return cell->walk == WALK_UP || cell->walk == WALK_DOWN;
}

/* Two cells that may lie too close. They do if the bytes from `other` up to `stored`, times
 * `sign`, are from `least` to `least + 2^bits - 1`. */
typedef struct {
    const Cell *stored, *other;
    int sign, least, bits;
    bool changes; /* from group to group, so each group tests it */
} Overlap;

/* How the vector loop is joined to the scalar one: see transform.h. */
typedef enum {
    JOIN_AHEAD,
    JOIN_AS_SEARCH,
    JOIN_IN_TURNS,
} Joining;

/* The choices that one attempt at a plan starts from. */
typedef struct {
    Type lanes;       /* a vector of bytes, or one of integers for lanes of 8 bytes */
    SmallSet aside;   /* of blocks */
    SmallSet demoted; /* carried values that look like sums or extremes, but have other readers */
} Attempt;

typedef struct Plan {
    LoopWork *work;
    const Loop *loop;
    Attempt attempt;
    SmallSet region;
    EdgeVec escapes;
    QuadVec char_checks; /* a lane that would fail one escapes */
    QuadVec divisions;   /* and so does one with a dividend that is not small: see widen.h */
    /* And so does one whose real extreme would become zero. Otherwise two lanes might end with 0.0
     * and -0.0, and nothing would tell which came first. */
    bool fears_zero;
    bool has_early_exit; /* some escape leaves the loop */
    VEC(Limit) limits;
    EdgeVec counted_stays; /* where the counted exits go on within the loop */
    ValueVec not_nil;      /* pointers that are tested before the loop */
    VEC(Carried) carried;
    VEC(Cell *) cells;
    VEC(Overlap) overlaps;
    bool is_downward; /* lane 0 is the group's last iteration */

    Map verdicts;    /* the values that are known to have a vector form */
    QuadVec widened; /* the quadruples behind them */
    bool can_escape;
    bool has_rare_path; /* a lane can escape by an `if` or an exit of the program's own */

    /* Chosen by pace.c. */
    int parts; /* vectors in a group */
    Joining joining;
    int entry_iterations; /* a shorter run is left to the loop as it was */
    int least_iterations; /* with fewer ahead, the vector loop does not start */
    const Cell *aligned;  /* JOIN_AHEAD: in runs of ALIGNED_LOOP iterations or more; or NULL */
    int head_start;       /* JOIN_AS_SEARCH: the scalar iterations that come first */
    int head_round;       /* and how many of them are written out */
    int start_price; /* JOIN_IN_TURNS: the iterations that pay for one start of the vector loop */

    /* The same plan with long vectors, whose loop stands before this one's; or NULL. */
    const struct Plan *longer;

    /* Why the attempt failed. */
    const Quad *culprit;
    const char *reason;
} Plan;

/* Notes the reason, and returns false. */
static inline bool refuse(Plan *plan, const Quad *culprit, const char *reason)
{
    plan->culprit = culprit;
    plan->reason = reason;
    return false;
}

static inline Arena *plan_arena(const Plan *plan)
{
    return plan->work->context->arena;
}

static inline Value *plan_number(const Plan *plan, int64_t integer)
{
    return constant_integer(plan->work->context->program, integer);
}

static inline const Affine *form_of(const Plan *plan, Value *value)
{
    return affine_of(&plan->work->inductions, value);
}

static inline bool has_byte_lanes(const Plan *plan)
{
    return is_byte_vector(plan->attempt.lanes);
}

static inline int vector_size(const Plan *plan)
{
    return type_size(plan->attempt.lanes);
}

static inline bool has_long_vectors(const Plan *plan)
{
    return vector_size(plan) == LONG_VECTOR;
}

static inline int group_size(const Plan *plan)
{
    return plan->parts * lane_count(plan->attempt.lanes);
}

/* ---- region.c ---- */

SmallSet block_bit(const Loop *loop, const Block *block);

static inline bool in_region(const Plan *plan, const Block *block)
{
    return plan->region & block_bit(plan->loop, block);
}

/* Finds the region, and its counted exits and escapes. */
bool find_region(Plan *plan);

/* Turns the region's open checks into limits and escapes. */
bool take_checks(Plan *plan);

/* Adds the limits that keep an index from 0 to below `length`, if its step allows. */
bool limit_index(Plan *plan, Value *index, Value *length);

/* Whether some lanes at the edge's source may go another way. Those that leave by an exit that
 * every iteration tests do not count, since their whole group is given up. */
bool needs_mask(const Plan *plan, const Edge *edge);

/* Looks through copies, and through phis that get one value from the whole region. */
Value *resolved(const Plan *plan, Value *value);

/* Whether each way from the header to the latch, over the blocks of `over`, meets one of `marked`.
 */
bool always_meets(const Plan *plan, SmallSet marked, SmallSet over);

/* ---- carried.c ---- */

bool classify_carried(Plan *plan);

/* NULL unless the value is a phi of the header. */
const Carried *carried_as(const Plan *plan, const Value *value);

/* An integer counter with a small constant step, or NULL. */
const Carried *plan_counter(const Plan *plan);

/* Which operand of an addition or a subtraction holds the sum so far. */
int sum_side(const Plan *plan, const Quad *quad, const Quad *phi);

/* The value is the same in all lanes, and is computed without a load. */
bool is_steady(const Plan *plan, Value *value);

/* The operands of a select, or those of a phi that come from the region. Otherwise none. */
ValueVec alternatives_of(const Plan *plan, const Value *value);

/* A select or an `if` takes `candidate` if that stands in `relation` to the extreme so far, else
 * `kept`. */
typedef struct {
    Value *candidate, *kept;
    Relation relation;
} Contest;

bool is_contest(const Plan *plan, Value *value, const Quad *phi, Contest *contest);

/* ---- cells.c ---- */

bool find_cells(Plan *plan);

/* NULL if the address does not move by a fixed step. */
Cell *cell_of(const Plan *plan, const Quad *access);

/* Nothing can have changed the element between the load and the end of the block. */
bool is_fresh(const Quad *load, const Block *block);

bool has_changing_overlap(const Plan *plan);

/* Once it is known which cells are read. */
bool test_dependences(Plan *plan);

/* ---- existence.c ---- */

/* Once it is known which cells are read: whether every lane stays inside their arrays. */
bool cells_are_safe(Plan *plan);

/* ---- legality.c ---- */

/* Tries up to a few attempts, with short vectors. If all fail, the plan has the reason of the
 * first. */
bool make_plan(Plan *plan, LoopWork *work);

/* The plan's attempt again with long vectors, or NULL if they are not legal or do not pay. */
const Plan *plan_long_vectors(const Plan *plan);

/* ---- pace.c ---- */

/* The group has no effect but to step the counters, so it can also stop at the escaping lane. */
bool only_skips(const Plan *plan);

/* The loop is known to repeat fewer times than that. */
bool is_shorter_than(const Plan *plan, int iterations);

Joining joining_of(const Plan *plan);
void set_pace(Plan *plan);

/* ---- cost.c ---- */

bool plan_pays(Plan *plan);

#endif
