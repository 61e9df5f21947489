/* Widening: making the vector whose lanes hold a value of several iterations.
 *
 * Chars and booleans are numbers in their lanes, as `ord` gives them. This file knows the
 * operators. Its user says where loads, phis and values from outside the loop come from. */
#ifndef OPT_VECTOR_WIDEN_H
#define OPT_VECTOR_WIDEN_H

#include "opt/analysis/induction.h"

/* The lanes in which a condition holds. A negation is only noted, since its reader can usually
 * absorb it. Without `bits` it is all lanes or, negated, none. */
typedef struct {
    Value *bits;
    bool is_negated;
} Mask;

#define ALL_LANES ((Mask){NULL, false})
#define NO_LANES ((Mask){NULL, true})

typedef struct Widener Widener;

struct Widener {
    Arena *arena;
    Type lanes;     /* the vector for all but reals: one of integers, or one of bytes */
    Builder *setup; /* before the vector loop */
    Builder *body;
    /* Whether the value's vector is not just its operator on the vectors of its operands; if so,
     * `supply` makes it. */
    bool (*is_supplied)(Widener *widener, Value *value);
    Value *(*supply)(Widener *widener, Value *value);
    Map vectors, masks; /* made so far */
};

/* Why an expression other than a select has no vector form in such lanes, or NULL. */
const char *obstacle_to_widening(const Quad *quad, Type lanes);

/* Vectors have no division of integers, except by shifts. There are two ways round that, each right
 * only for small operands: products for a constant divisor below 2^PRODUCT_BITS, and a quotient of
 * reals for a variable one up to 2^QUOTIENT_BITS. lanes_too_large has the limits of the dividend.
 */
enum {
    PRODUCT_BITS = 31, /* vectors multiply only 32 bits by 32 at once */
    QUOTIENT_BITS = 50
};

bool is_small_division(const Quad *quad);
bool divides_by_variable(const Quad *quad);

/* The test that all code with such lanes stands behind. */
Condition vectors_are_supported(Builder *builder, Type lanes);

Value *widen(Widener *widener, Value *value);

/* The scalar in every lane. */
Value *broadcast(Widener *widener, Builder *builder, Value *scalar);
Value *broadcast_integer(Widener *widener, int64_t integer);

/* The vector (first, first + 1, ...) of integers, for a `first` below 248. */
Value *emit_lane_numbers(Builder *builder, Type lanes, int first);

/* What a lane holds, as a scalar of `type`. */
Value *from_lane(Builder *builder, Value *scalar, Type type);

/* One lane, as a scalar of `type`. */
Value *emit_lane(Builder *builder, Value *vector, int lane, Type type);

/* A vector with `scalar` in `lane`, and otherwise like `vector`. That is NULL for the first. */
Value *with_lane(Widener *widener, Builder *builder, Value *vector, int lane, Value *scalar);

/* The neighbouring elements from `address` on. */
Value *load_lanes(Widener *widener, Type type, Value *address);
void store_lanes(Widener *widener, Type type, Value *address, Value *vector);

/* ---- Masks ---- */

static inline Mask mask_not(Mask mask)
{
    return (Mask){mask.bits, !mask.is_negated};
}

Mask mask_and(Widener *widener, Mask x, Mask y);
Mask mask_or(Widener *widener, Mask x, Mask y);

/* The lanes in which a boolean is true, two scalars compare so, or two vectors do. */
Mask mask_of(Widener *widener, Value *condition);
Mask mask_where(Widener *widener, Relation relation, Value *x, Value *y);
Mask mask_of_vectors(Widener *widener, Relation relation, Value *x, Value *y);

/* The lanes in which `widen` gets a small division wrong. They hold some number, and never trap. */
Mask lanes_too_large(Widener *widener, const Quad *division);

/* Likewise for `trunc` and `round` of that scalar. */
Mask lanes_beyond_conversion(Widener *widener, Value *real);

/* The lanes of a vector that are negative, or 2^bits or more. */
Mask lanes_over(Widener *widener, Value *x, int bits);

/* x - amount in the lanes where that is not negative, and x in the others. */
Value *take_once(Widener *widener, Value *x, int64_t amount);

/* The mask as a vector, and as an integer with a bit for each lane. */
Value *mask_vector(Widener *widener, Mask mask);
Value *mask_bits(Widener *widener, Mask mask);

/* x in the lanes of the mask, and y in the others. */
Value *blend(Widener *widener, Mask mask, Value *x, Value *y);

#endif
