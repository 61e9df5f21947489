/* Linear forms: sums such as `a + 8*i*n - 8`, kept as data so that they can be compared.
 *
 * All arithmetic is modulo 2^64, as PCL's is. A form therefore always equals the value that it
 * describes, wraparound or not, but says nothing about which of two values is the greater. */
#ifndef OPT_ANALYSIS_INDUCTION_LINEAR_H
#define OPT_ANALYSIS_INDUCTION_LINEAR_H

#include "opt/analysis/match.h"

enum {
    MAX_TERMS = 4
};

/* factor * value * times, over integer variables. `times` is usually NULL, which stands for 1. */
typedef struct {
    int64_t factor;
    Value *value, *times;
} Term;

/* base + terms + constant. An address has a base and counts in bytes; an integer has none. */
typedef struct {
    Value *base;
    int64_t constant;
    int term_count;
    Term terms[MAX_TERMS];
} Linear;

/* The form of an integer or a pointer, taken as it is. */
Linear linear_of(Value *value);

/* Adds factor * addend to *sum. Bases may cancel. These two return false, and leave rubbish, if
 * the result is no linear form. */
bool linear_add(Linear *sum, const Linear *addend, int64_t factor);
bool linear_multiply(Linear *product, const Linear *x, const Linear *y);

static inline bool linear_is_constant(const Linear *form)
{
    return !form->base && form->term_count == 0;
}

/* Whether x - y is a constant, and which. */
bool linear_distance(const Linear *x, const Linear *y, int64_t *distance);
bool linear_equal(const Linear *x, const Linear *y);

/* Computes the form, with no quadruple if it is a constant or a single value. */
Value *emit_linear(Builder *builder, const Linear *form);

/* An integer or an address, moved by `times` steps. */
Value *emit_advanced(Builder *builder, Value *value, const Linear *step, Value *times);

/* A sum, difference, product, quotient or shift of integers, with no quadruple where constants make
 * it needless. */
Value *emit_folded(Builder *builder, Opcode op, Value *x, Value *y);

#endif
