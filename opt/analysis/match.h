/* Small questions about operands, edges and constants, shared by analyses and passes. `operand`
 * looks through copies, so that a pass also works where copy-prop has not run. */
#ifndef OPT_ANALYSIS_MATCH_H
#define OPT_ANALYSIS_MATCH_H

#include "ir/builder.h"

enum {
    MAX_COPY_CHAIN = 32,
    MAX_EXPRESSION_OPERANDS = 3
};

/* The value that `value` is a copy of, or itself. */
static inline Value *copied_value(Value *value)
{
    for (int i = 0; i < MAX_COPY_CHAIN && defined_by(value, OP_COPY); i++)
        value = arg(value->def, 0);
    return value;
}

static inline Value *operand(const Quad *quad, int index)
{
    return copied_value(arg(quad, index));
}

/* The quadruple that sets the value, unless a pass has removed it. */
static inline const Quad *live_def(const Value *value)
{
    return value->def && value->def->block ? value->def : NULL;
}

static inline bool is_set_in(const Value *value, const Block *block)
{
    return value->def && value->def->block == block;
}

/* What `value` is when the edge's target has been entered along that edge. */
static inline Value *value_along(const Edge *edge, Value *value)
{
    bool is_merged = defined_by(value, OP_PHI) && value->def->block == edge->to;
    return is_merged ? operand(value->def, edge->index) : value;
}

/* How the operands of the branch at the edge's source compare if it takes the edge. Not for reals.
 */
static inline Relation relation_along(const Edge *edge)
{
    Relation relation = edge->from->last->relation;
    return edge == edge->from->succs.items[0] ? relation : relation_negated(relation);
}

/* The one value that a copy or a phi passes on, or NULL. A phi may also read its own result, which
 * is how a value goes round a loop unchanged. */
Value *only_operand(const Quad *quad);

/* Whether `later` follows `quad` in its block, within so many quadruples. */
bool precedes(const Quad *quad, const Quad *later, int max_distance);

/* NULL unless the value is one of the function's parameters. */
const Param *param_of(const Function *function, const Value *value);

static inline bool is_reference_param(const Function *function, const Value *value)
{
    const Param *param = param_of(function, value);
    return param && param->by_reference;
}

/* Whether the function indexes a constant table (Object.entries). */
bool names_a_table(const Function *function);

/* Whether two edges with one target bring its phis the same values. */
bool edges_agree(const Edge *a, const Edge *b);

/* The exponent if the number is a power of two, else -1. */
static inline int exact_log2(uint64_t number)
{
    return number && !(number & (number - 1)) ? __builtin_ctzll(number) : -1;
}

static inline uint64_t magnitude(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

/* The inverse of an odd number modulo 2^64. Each round of Newton's method doubles the bits that are
 * right, of which there are three at first. */
static inline uint64_t odd_inverse(uint64_t odd)
{
    uint64_t result = odd;
    for (int bits = 3; bits < 64; bits *= 2)
        result *= 2 - odd * result;
    return result;
}

/* An integer seen as `base + amount`. */
typedef struct {
    Value *base;
    int64_t amount;
} Offset;

/* Takes `x + c` and `x - c` apart. Any other value is itself plus 0. */
Offset offset_of(Value *value);

/* An integer or an address, moved by a constant. An integer gets its canonical form: a constant,
 * `x`, `x + 3` or `x - 3`. */
Value *emit_moved(Builder *builder, Value *base, int64_t amount);

/* The edge that a branch or a switch takes on these operands; NULL unless they are constants. */
Edge *edge_taken(const Quad *terminator, Value *const *args);

#endif
