/* Facts: what branches and passed checks tell about values, and where.
 *
 * After `if i < n` is taken, `i < n` holds in all that the branch's target dominates. The places
 * of a function are numbered down the dominator tree, so such a region is a range of numbers. */
#ifndef OPT_ANALYSIS_FACTS_H
#define OPT_ANALYSIS_FACTS_H

#include "ir/dominators.h"

typedef int Point;

/* No array is longer than the address space. */
#define MAX_LENGTH (INT64_C(1) << 47)

/* `value + offset relation other`, where the sum wraps around. */
typedef struct Fact {
    Value *value;
    int64_t offset;
    Relation relation;
    Value *other;
    Point first, last;
    const struct Fact *earlier; /* the nearest fact on the same value that holds here too */
    struct Fact *next_in_block;
    Range range; /* for opt/analysis/ranges.c: what `value` can be from here on */
} Fact;

typedef VEC(Fact *) FactVec;

typedef struct {
    Point start, end; /* before its first quadruple, and before its terminator */
    Point last;       /* of all that it dominates */
    Fact *first_fact;
} BlockPoints;

typedef struct {
    const Dominators *dominators;
    int known_blocks, known_values;
    BlockPoints *blocks; /* by block id */
    FactVec *on_value;   /* by value id, in the order of their points */
    Map intervals;       /* from checks and edges to the points before and after their facts */
} Facts;

/* The facts on the integers, or on the pointers, of a function in SSA form. Copies are seen
 * through: each fact is on the original. */
Facts *facts_find(const Function *function, const Dominators *dominators, Type type, Arena *arena);

/* Where the quadruple is about to run, or an earlier place if it is younger than the analysis. */
Point point_before(const Facts *facts, const Quad *quad);
Point point_on_edge(const Facts *facts, const Edge *edge);

/* If `quad` brings facts, the point at which they all hold; otherwise `point`. */
Point point_after(const Facts *facts, const Quad *quad, Point point);

/* The latest fact on `value` that holds at the point, or NULL. The others follow by `earlier`. */
const Fact *latest_fact(const Facts *facts, const Value *value, Point point);

/* Whether one of the facts says outright that `value` differs from `other`. */
bool facts_say_unequal(const Facts *facts, const Value *value, const Value *other, Point point);

#endif
