/* Linear forms: sums such as `a + 8*i*n - 8`, kept as data so that they can be compared. Alias
 * analysis, induction variables, dependence testing and the range prover all use this one kind.
 *
 * The contract:
 * - All arithmetic is modulo 2^64, as PCL's is. So a form equals the value that it describes even
 *   if that wrapped around, but says nothing about which of two values is the greater. Whoever
 *   needs an order must show that nothing wraps.
 * - A form is canonical: its terms are sorted, no two are alike, and none has the factor 0.
 * - An operation returns false if its result is no form, or has too many terms. What it was
 *   changing is then of no use. */
#ifndef OPT_ANALYSIS_LINEAR_H
#define OPT_ANALYSIS_LINEAR_H

#include "opt/analysis/match.h"

enum {
    MAX_TERMS = 5
};

/* factor * value * times, over integer variables. `times` is usually NULL, which stands for 1. */
typedef struct {
    int64_t factor;
    Value *value, *times;
} LinearTerm;

/* base + terms + constant. An address has a base and counts in bytes; an integer has none. */
typedef struct {
    Value *base;
    int64_t constant;
    int term_count;
    LinearTerm terms[MAX_TERMS];
} Linear;

/* The form of an integer or a pointer, taken as it is. */
Linear linear_of(Value *value);

static inline bool linear_is_constant(const Linear *form)
{
    return !form->base && form->term_count == 0;
}

/* The factor of the variable's own term, or 0. */
int64_t linear_factor(const Linear *form, const Value *variable);

/* Whether x - y is a constant, and which. */
bool linear_distance(const Linear *x, const Linear *y, int64_t *distance);
bool linear_equal(const Linear *x, const Linear *y);

/* ---- Arithmetic ---- */

bool linear_add_term(Linear *sum, LinearTerm term);

/* Adds factor * addend to *sum. Bases may cancel. */
bool linear_add(Linear *sum, const Linear *addend, int64_t factor);
bool linear_multiply(Linear *product, const Linear *x, const Linear *y);

/* Adds factor * integer, looking through the sums and constant multiples that compute the integer
 * as far as there is room: `2 * (i + 1)` becomes `2*i + 2`. If it fails, *sum is unchanged. */
bool linear_add_expanded(Linear *sum, Value *integer, int64_t factor);

/* If the quadruple multiplies an integer by a constant, returns the integer and multiplies `factor`
 * by the constant. Otherwise NULL. */
Value *scaled_operand(const Quad *quad, int64_t *factor);

/* ---- Back into quadruples ---- */

/* Computes the form, with no quadruple if it is a constant or a single value. */
Value *emit_linear(Builder *builder, const Linear *form);

/* An integer or an address, moved by `times` steps. */
Value *emit_advanced(Builder *builder, Value *value, const Linear *step, Value *times);

/* A sum, difference, product, quotient or shift of integers, with no quadruple where constants make
 * it needless. */
Value *emit_folded(Builder *builder, Opcode op, Value *x, Value *y);

#endif
