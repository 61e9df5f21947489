/* The rules of the algebra pass, and the ways in which a rule can change a quadruple.
 *
 * A rule returns whether it changed anything. Each makes the code simpler or more canonical, and
 * none undoes another, so they can be applied until none is left. They may rely on a constant
 * operand standing on the right wherever it can. */
#ifndef OPT_CLASSIC_ALGEBRA_RULES_H
#define OPT_CLASSIC_ALGEBRA_RULES_H

#include "ir/arithmetic.h"
#include "opt/analysis/match.h"
#include "opt/pass.h"

/* One quadruple under study. */
typedef struct {
    PassContext *context;
    Quad *quad;
    Value *x, *y;    /* its first two operands, or NULL */
    Builder builder; /* just before it */
} Site;

Site site_at(PassContext *context, Quad *quad);

static inline Value *integer(const Site *site, int64_t number)
{
    return constant_integer(site->context->program, number);
}

/* Asks leave to apply `law`, which is the remark. A rule that emits quadruples asks first, and
 * ends with `finish`. */
bool may_apply(const Site *site, const char *law);
bool finish(const Site *site, Value *result);

/* Each of these asks leave and, given it, replaces the quadruple. */
bool becomes(Site *site, Value *value, const char *law);
bool becomes_unary(Site *site, Opcode op, Value *x, const char *law);
bool becomes_binary(Site *site, Opcode op, Value *x, Value *y, const char *law);
bool becomes_offset(Site *site, Value *base, int64_t amount, const char *law);

/* For a comparison or a branch whose condition is known to be `truth`. */
bool decide(Site *site, bool truth, const char *law);

bool simplify_integer(Site *site);
bool simplify_real(Site *site);
bool simplify_unary(Site *site);
bool simplify_logic(Site *site);
bool simplify_select(Site *site);
bool simplify_comparison(Site *site); /* or a branch */
bool simplify_address(Site *site);

/* Rewrites a `div` or a `mod` if its divisor is a constant. The narrower the dividend's range, the
 * shorter the code. */
bool expand_division(Site *site, Range dividend);

/* x div y without dividing, for a constant y above 1 and an x from 0 to `largest`. */
Value *emit_natural_quotient(Site *site, uint64_t largest);

/* Rules for the end of the schedule: what value ranges allow, and division by constants. Returns
 * whether anything changed. */
bool apply_late_rules(PassContext *context);

#endif
