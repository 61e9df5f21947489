/* A table of the expressions and checks computed so far, for cse and gcse.
 *
 * In SSA form a variable never changes, so an operator applied to the same variables gives the
 * same value, and a variable can serve as its own value number. */
#ifndef OPT_CLASSIC_EXPRESSIONS_H
#define OPT_CLASSIC_EXPRESSIONS_H

#include "ir/dominators.h"
#include "opt/pass.h"

/* The operator of `model`, applied to `operands`. */
typedef struct {
    const Quad *model;
    Value **operands;
} Expression;

typedef struct {
    PassContext *context;
    Arena *arena;
    const Dominators *dominators; /* NULL if an expression serves only in its own block */
    Map by_hash;
} ExpressionTable;

Expression expression_of(const Quad *quad, Arena *arena);

/* `a + b` equals `b + a`, and `a < b` equals `b > a`. */
bool expressions_equal(Expression a, Expression b);

/* Records that `provider` gives the value of the expression, or has made the check. */
void expressions_add(ExpressionTable *table, Expression expression, const Quad *provider);

/* A recorded provider that has certainly run by the end of `block`, or NULL. */
const Quad *expressions_find(const ExpressionTable *table, Expression expression,
                             const Block *block);

/* An expression, a phi or an open check. */
bool can_be_redundant(const Quad *quad);

/* Removes `quad` if it repeats a recorded one, and says whether it does. */
bool remove_if_repeated(ExpressionTable *table, Quad *quad, Expression expression);

#endif
