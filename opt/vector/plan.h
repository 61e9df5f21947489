/* The plan for vectorising one loop. Making it changes nothing. Start reading the vectoriser here.
 *
 * A vector loop runs a *group* of iterations at a time, each in a *lane* of its vectors. Its body
 * is the loop's *region*: the blocks that have a vector form. Branches within the region become
 * masks, as in if-conversion. The other blocks, such as a rare arm that prints, are excluded.
 *
 * A lane *exits early* if its iteration would leave the loop, enter an excluded block or fail a
 * check. The whole group is then left to the scalar loop. For that to be possible a group first
 * loads and tests, and only then stores.
 *
 * The scalar loop stays, and does all else: it reports every error, and it runs the last iteration,
 * so the code after the loop reads what it always did.
 *
 * A plan is legal if each of these files can answer its question:
 *
 *     control_flow.c   which exits and checks can be tested once for a whole group?
 *     reductions.c     how can lanes compute what one iteration hands to the next?
 *     references.c     does it matter that a group's loads come before its stores?
 *     speculate.c      do the elements exist that only the vector loop would touch?
 *     legality.c       does every value that a group needs have a vector form?
 *
 * cost.c then says whether it pays, and skeleton.h carries it out. */
#ifndef OPT_VECTOR_PLAN_H
#define OPT_VECTOR_PLAN_H

#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"

enum {
    MAX_BLOCKS = 64,
    MAX_RECURRENCES = MAX_LOOP_PHIS,
    MAX_REFERENCES = 64,
    MAX_STEP = 1 << 20 /* so that small multiples of a step cannot overflow */
};

/* A set of the loop's blocks, by their index in `blocks`; or of its recurrences. */
typedef uint64_t SmallSet;

/* A run-time test that stands for a counted exit, a bounds check or a speculated index. A group
 * runs only if `counter relation bound` holds in all of its iterations. */
typedef struct {
    Value *counter;
    Relation relation;
    Linear bound;
    /* If the counter moves away from the bound, or not at all, the first iteration decides. */
    bool is_tested_once;
    bool is_length; /* the bound is an array's length, so arithmetic on it cannot wrap around */
} RangeTest;

/* A phi of the header is a recurrence: a value that each iteration hands to the next. */
typedef enum {
    INDUCTION_VARIABLE,     /* i := i + 1 */
    SUM_REDUCTION,          /* s := s + a[i]. Each lane keeps a partial sum */
    ORDERED_SUM,            /* the same of reals. The lanes are added one by one */
    MODULAR_SUM,            /* s := (s + a[i]) mod 1000000007. See sums.c */
    MIN_MAX_REDUCTION,      /* if a[i] < m then m := a[i]. Each lane keeps its own */
    FIRST_ORDER_RECURRENCE, /* old := a[i]. Each lane takes its neighbour's value */
    PREFIX_RECURRENCE,      /* d[i] := min(d[i - 1] + 1, a[i]). See prefix.c */
    CARRY,                  /* c := (a[i] + c) div 10. See carry.c */
    REAL_COUNTER,           /* x := x + dx, of reals. Scalar code makes the lanes one by one */
    FLIP_FLOP,              /* sign := -sign. Each lane has the same value in every group */
    CONDITIONAL_UPDATE,     /* if ... then k := i. A lane that changes it exits early */
} RecurrenceKind;

typedef struct Prefix Prefix;

typedef struct {
    Quad *phi;
    RecurrenceKind kind;
    /* Set for a CONDITIONAL_UPDATE that only loads one element again, as load-elim leaves it after
     * a store that might reach the element. An overlap test then rules out any change. */
    const Quad *reload;
    const Prefix *prefix; /* of a PREFIX_RECURRENCE */
    Relation wins;        /* of a MIN_MAX_REDUCTION: < or > */
    int64_t modulus;      /* of a MODULAR_SUM */
    bool subtracts_once;  /* and whether some Remainder of it does */
    int rounds;           /* of a CARRY */
    /* A store of each new value into one fixed element, as in `d[i] := d[i] + a[j]`, or NULL. It is
     * *sunk*: the vector loop makes it once, as it ends. */
    const Quad *sunk_store;
} Recurrence;

static inline bool is_sum_kind(RecurrenceKind kind)
{
    return kind == SUM_REDUCTION || kind == ORDERED_SUM || kind == MODULAR_SUM;
}

/* How an address moves from lane to lane. */
typedef enum {
    STRIDE_ZERO,
    STRIDE_UP, /* to the next element */
    STRIDE_DOWN,
    STRIDE_OTHER,
} Stride;

/* The loads and stores that reach one and the same element in each iteration, such as all a[i]. */
typedef struct {
    Value *address;
    Type type;
    Stride stride;
    QuadVec accesses; /* in the order of the blocks */
    bool is_read, is_stored;
    bool is_always_stored;
    bool is_sunk; /* its one store is a Recurrence's `sunk_store`, and is_stored is not set */
    bool is_safe_in_all_lanes; /* so it needs no masked load or store */
} MemoryReference;

static inline bool has_unit_stride(const MemoryReference *reference)
{
    return reference->stride == STRIDE_UP || reference->stride == STRIDE_DOWN;
}

/* A run-time test of dependence, for two references at an unknown distance. They lie too close if
 * the bytes from `other` up to `stored`, times `sign`, are from `least` to `least + 2^bits - 1`. */
typedef struct {
    const MemoryReference *stored, *other;
    int sign, least, bits;
    bool changes; /* from group to group, so each group tests it */
} OverlapTest;

/* How the vector loop is joined to the scalar one: see skeleton.h. */
typedef enum {
    SKELETON_COUNTED,
    SKELETON_SEARCH,
    SKELETON_ALTERNATING,
} Skeleton;

/* The choices that one attempt at a plan starts from. */
typedef struct {
    Type lanes;        /* a vector of bytes, or one of integers for lanes of 8 bytes */
    SmallSet excluded; /* of blocks */
    SmallSet demoted;  /* of recurrences: no reductions, as their partial results are read */
} Attempt;

typedef struct VectorPlan {
    LoopWork *work;
    const Loop *loop;
    Attempt attempt;
    SmallSet region;
    EdgeVec early_exits;
    QuadVec lane_checks;   /* checks and conversions: a lane that would fail one exits early */
    QuadVec silent_stores; /* into fixed elements: so does one that would change what is there */
    QuadVec divisions;     /* and so does one with operands that are not small: see widen.h */
    /* And so does one whose real minimum or maximum would become zero. Otherwise two lanes might
     * end with 0.0 and -0.0, and nothing would tell which came first. */
    bool has_zero_hazard;
    bool is_search; /* some early exit leaves the scalar loop too */
    VEC(RangeTest) range_tests;
    EdgeVec counted_stays; /* where the counted exits go on within the loop */
    ValueVec not_nil;      /* speculated arrays, which the guard tests */
    VEC(Recurrence) recurrences;
    VEC(MemoryReference *) references;
    VEC(OverlapTest) overlaps;
    /* Stored last, since it overwrites another: see references.c. */
    const MemoryReference *trailing;
    bool is_downward; /* lane 0 is the group's last iteration */

    Map examined;    /* the values and masks that are known to have a vector form */
    QuadVec widened; /* the quadruples behind them */
    bool can_exit_early;
    bool has_rare_path; /* a lane can exit early by an `if` or a loop test of the program's own */

    /* Chosen by cost.c. */
    int parts; /* vectors in a group */
    Skeleton skeleton;
    int min_trips;        /* a shorter run is left to the loop as it was */
    int min_vector_trips; /* with fewer ahead, the vector loop does not start */
    int prologue_length;  /* SKELETON_SEARCH: the scalar iterations that come first */
    int prologue_unroll;  /* and how many of them are written out */
    int restart_cost;     /* SKELETON_ALTERNATING: the iterations that pay for one start */
    /* SKELETON_COUNTED: what a prologue aligns in long runs; or NULL. */
    const MemoryReference *aligned;

    /* The same plan with long vectors, whose loop stands before this one's; or NULL. */
    const struct VectorPlan *longer;

    /* Why the attempt failed. */
    const Quad *culprit;
    const char *reason;
    bool is_too_slow; /* it is legal, but needs more lanes to pay */
} VectorPlan;

/* Notes the reason, and returns false. */
static inline bool refuse(VectorPlan *plan, const Quad *culprit, const char *reason)
{
    plan->culprit = culprit;
    plan->reason = reason;
    return false;
}

static inline Arena *plan_arena(const VectorPlan *plan)
{
    return plan->work->context->arena;
}

static inline int plan_threshold(const VectorPlan *plan, ParamId param)
{
    return threshold(plan->work->context, param);
}

static inline Value *plan_number(const VectorPlan *plan, int64_t integer)
{
    return constant_integer(plan->work->context->program, integer);
}

static inline const Affine *form_of(const VectorPlan *plan, Value *value)
{
    return affine_of(&plan->work->inductions, value);
}

static inline bool has_byte_lanes(const VectorPlan *plan)
{
    return is_byte_vector(plan->attempt.lanes);
}

static inline int vector_size(const VectorPlan *plan)
{
    return type_size(plan->attempt.lanes);
}

static inline bool has_long_vectors(const VectorPlan *plan)
{
    return vector_size(plan) == LONG_VECTOR;
}

static inline int group_size(const VectorPlan *plan)
{
    return plan->parts * lane_count(plan->attempt.lanes);
}

/* ---- control_flow.c ---- */

SmallSet block_bit(const Loop *loop, const Block *block);

static inline bool in_region(const VectorPlan *plan, const Block *block)
{
    return plan->region & block_bit(plan->loop, block);
}

/* Finds the region, its counted exits and its early exits. */
bool find_region(VectorPlan *plan);

/* Turns the region's open checks into range tests and early exits. */
bool take_checks(VectorPlan *plan);

/* Adds the range tests that keep an index from 0 to below `length`, if its step allows. */
bool require_in_range(VectorPlan *plan, Value *index, Value *length);

/* Whether some lanes at the edge's source may go another way. Those that leave by an exit that
 * every iteration tests do not count, since their whole group is given up. */
bool needs_mask(const VectorPlan *plan, const Edge *edge);

/* The edge of `branch` that leads to the edge `into`, directly or through one block; or NULL. */
const Edge *side_of(const Quad *branch, const Edge *into);

/* If the two arms of a plain `if` meet at the block, the block with its test; else NULL. The same
 * lanes pass both, whatever the test says. */
const Block *if_that_ends_at(const VectorPlan *plan, const Block *block);

/* Looks through copies, and through phis that get one value from the whole region. */
Value *resolved(const VectorPlan *plan, Value *value);

/* Whether each way from the header to the latch, over the blocks of `over`, meets one of `marked`.
 */
bool always_meets(const VectorPlan *plan, SmallSet marked, SmallSet over);

/* ---- reductions.c ---- */

bool classify_recurrences(VectorPlan *plan);

/* NULL unless the value is a phi of the header. */
const Recurrence *recurrence_of(const VectorPlan *plan, const Value *value);

int count_recurrences(const VectorPlan *plan, RecurrenceKind kind);

/* An integer counter with a small constant step, or NULL. */
const Recurrence *plan_counter(const VectorPlan *plan);

/* Whether the value is computed from the phi within one iteration. */
bool depends_on_phi(const VectorPlan *plan, Value *value, const Quad *phi);

/* Which operand of an addition or a subtraction holds the sum so far. */
int sum_side(const VectorPlan *plan, const Quad *quad, const Quad *phi);

/* The value is the same in all lanes, and is computed without a load. */
bool is_uniform(const VectorPlan *plan, Value *value);

/* The operands of a select, or those of a phi that come from the region. Otherwise none. */
ValueVec alternatives_of(const VectorPlan *plan, const Value *value);

/* `dividend mod modulus` for a constant modulus; or `if dividend >= modulus then dividend -
 * modulus`, which is the same below twice the modulus. */
typedef struct {
    Value *dividend; /* NULL if the value is neither */
    int64_t modulus;
    bool subtracts_once;
} Remainder;

Remainder remainder_of(const VectorPlan *plan, Value *value);

/* For a value on the way of a recurrence: the sum that it reduces, if that is a MODULAR_SUM. */
static inline Value *sum_before_reducing(const VectorPlan *plan, const Recurrence *sum,
                                         Value *value)
{
    return sum->kind == MODULAR_SUM ? remainder_of(plan, value).dividend : NULL;
}

/* One step of a minimum or a maximum: a select or an `if` takes `candidate` if that stands in
 * `relation` to `kept`, the result so far. */
typedef struct {
    Value *candidate, *kept;
    Relation relation;
} MinMaxStep;

bool is_min_max_step(const VectorPlan *plan, Value *value, const Quad *phi, MinMaxStep *step);

/* For `if x < y then x + z else y + z`, gives the step and returns z. Otherwise NULL. */
Value *added_to_min_max(const VectorPlan *plan, Value *value, const Quad *phi, MinMaxStep *step);

/* ---- arms.c ---- */

/* Runs before any plan is made. Returns whether it has added a block. */
bool join_inner_arms(LoopWork *work);

/* ---- references.c ---- */

bool find_references(VectorPlan *plan);

/* NULL if the address does not move by a fixed step. */
MemoryReference *reference_of(const VectorPlan *plan, const Quad *access);

bool has_changing_overlap(const VectorPlan *plan);

/* Needs `is_read`, which legality.c sets. */
bool test_dependences(VectorPlan *plan);

/* ---- speculate.c ---- */

/* Whether every lane stays inside its arrays. Needs `is_read`, too. */
bool references_are_safe(VectorPlan *plan);

/* ---- legality.c ---- */

/* As in trial division, the loop's work is in a `div` or a `mod` by a variable, and not in arrays.
 */
bool is_trial_division(const VectorPlan *plan);

/* Tries up to a few attempts, with short vectors. The last resort, in the late run, is a plan for
 * long vectors alone. If all fail, the plan has the reason of the first. */
bool make_plan(VectorPlan *plan, LoopWork *work);

/* The plan's attempt again with long vectors, or NULL if they are not legal or do not pay. */
const VectorPlan *plan_long_vectors(const VectorPlan *plan);

/* ---- cost.c ---- */

/* A group only steps the counters, so it can also stop exactly at the lane that exits. */
bool has_no_effects(const VectorPlan *plan);

Skeleton skeleton_of(const VectorPlan *plan);
void choose_skeleton(VectorPlan *plan);

bool plan_pays(VectorPlan *plan);

#endif
