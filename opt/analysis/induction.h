/* Induction variables: the values that change by the same amount in each iteration of a loop.
 *
 * In iteration k, counted from 0, such a value is `first + k * step` modulo 2^64, where the loop
 * changes neither part. The loop is in loop form (opt/edit/loop_form.h), and whatever is emitted
 * here can stand at the end of its preheader. */
#ifndef OPT_ANALYSIS_INDUCTION_H
#define OPT_ANALYSIS_INDUCTION_H

#include "opt/analysis/linear.h"
#include "opt/analysis/loops.h"

typedef struct {
    Linear first;
    Linear step; /* in bytes for an address; 0 for an invariant value */
} Affine;

/* One loop's values, worked out when asked for. Start one as
 * `Inductions inductions = {.arena = scratch, .loop = loop};`. */
typedef struct {
    Arena *arena;
    const Loop *loop;
    Map forms;
} Inductions;

/* The form of an integer or a pointer, or NULL if it has none. A phi of the header that has one is
 * a basic induction variable. Copies, +, -, *, shifts and `array` are seen through, and outside
 * the loop copies and added constants are. */
const Affine *affine_of(Inductions *inductions, Value *value);

static inline bool affine_is_invariant(const Affine *form)
{
    return linear_is_constant(&form->step) && form->step.constant == 0;
}

/* The step, or 0 if it is not a constant. */
static inline int64_t constant_step(const Affine *form)
{
    return linear_is_constant(&form->step) ? form->step.constant : 0;
}

/* Whether x - y is the same constant in every iteration, and which. */
static inline bool affine_distance(const Affine *x, const Affine *y, int64_t *distance)
{
    return linear_equal(&x->step, &y->step) && linear_distance(&x->first, &y->first, distance);
}

/* The value in the given iteration. For the first, emit_linear(builder, &form->first) will do. */
Value *emit_affine_at(Builder *builder, const Affine *form, Value *iteration);

/* ---- Conditions on a loop ---- */

typedef struct {
    Relation relation;
    Value *x, *y;
} Condition;

static inline bool conditions_equal(Condition a, Condition b)
{
    return a.relation == b.relation && a.x == b.x && a.y == b.y;
}

bool is_true_of_constants(Condition condition);

/* Conditions that must all hold. Start one as `Guard guard = {.arena = scratch};`. */
typedef struct {
    Arena *arena;
    VEC(Condition) conditions;
} Guard;

/* Adds a condition, unless it is there already or is true of constants. */
void guard_require(Guard *guard, Relation relation, Value *x, Value *y);

/* ---- Counted loops ---- */

/* A branch that each complete iteration passes, and that stays in the loop while
 * `counter relation limit`. The counter is an integer with a constant step, and moves towards the
 * limit: the relation is <>, or < or <= for a positive step, or > or >= for a negative one. */
typedef struct {
    Quad *branch;
    Edge *stay, *exit;
    int counter_arg; /* which operand of the branch the counter is */
    Affine counter;  /* as the branch sees it: at the bottom of a loop, usually i + 1 */
    Relation relation;
    Linear limit;
    /* A branch before the loop has made the same test one step earlier, as invert-loops leaves it.
     */
    bool is_guarded;
} ExitTest;

/* Whether `block` ends in such a test. */
bool exit_test_at(Inductions *inductions, Block *block, ExitTest *test);

/* Finds one, the nearest to the latch. The loop may have other exits too. */
bool find_exit_test(Inductions *inductions, ExitTest *test);

/* Finds a test with < or <= whose counter may have any step, as in a sieve. None of the functions
 * below takes such a test. */
bool find_upper_limit(Inductions *inductions, ExitTest *test);

/* The *repeat count* is how often the test stays in the loop before it leaves. If no other exit is
 * taken, iterations 0 to count - 1 are complete and iteration `count` runs as far as the test: the
 * body of a loop tested at the top runs count times, and at the bottom count + 1 times. */

/* Whether the count is known, and reached without the counter wrapping around. */
bool constant_repeat_count(const ExitTest *test, int64_t *count);

/* Computes the count, which cannot fault, and adds to `guard` the conditions under which it is
 * exact, is not negative, and is reached without the counter wrapping around. */
Value *emit_repeat_count(Builder *builder, const ExitTest *test, Guard *guard);

/* Whether the test must leave at last, whatever the first value and the limit. `i <= n` need not:
 * n may be the greatest integer. */
bool exit_test_must_leave(const ExitTest *test);

/* Where the next function's count is just the distance to the limit, gives it as a form. */
bool linear_repeat_count(const ExitTest *test, Linear *count);

/* Computes the count modulo 2^64, with no conditions. It is right if the test must leave, or if
 * the loop is known to end before the counter has moved by 2^62. */
Value *emit_finite_repeat_count(Builder *builder, const ExitTest *test);

#endif
