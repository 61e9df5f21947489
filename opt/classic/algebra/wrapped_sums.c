/* A short cut for the remainder of a sum. */
#include "opt/classic/algebra/wrapped_sums.h"

enum {
    MAX_SUM_DEPTH = 3,
    LEAST_MODULUS = 1 << 16 /* a smaller constant more likely picks a digit, or tests a factor */
};

/* The terms of a sum, small constants apart. */
typedef struct {
    const Value *divisor;
    int added, subtracted;
    bool adds_divisor, has_product;
} Terms;

static void count_terms(Terms *terms, const Value *value, bool is_added, int depth)
{
    const Quad *def = value->def;
    if (value == terms->divisor && is_added) {
        terms->adds_divisor = true;
    } else if (def && (def->op == OP_ADD || def->op == OP_SUB) && depth < MAX_SUM_DEPTH) {
        count_terms(terms, operand(def, 0), is_added, depth + 1);
        count_terms(terms, operand(def, 1), is_added == (def->op == OP_ADD), depth + 1);
    } else if (!is_constant(value)) {
        *(is_added ? &terms->added : &terms->subtracted) += 1;
        terms->has_product |= def && def->op == OP_MUL;
    }
}

/* expand_division does better where the range settles the question. */
static bool is_worth_a_test(int64_t divisor, Range dividend)
{
    return divisor >= LEAST_MODULUS && exact_log2(divisor) < 0 && dividend.least / 2 < divisor &&
           (dividend.least < 0 || dividend.most / 2 >= divisor);
}

bool is_wrapped_sum(const Site *site, Range dividend)
{
    if (site->quad->op != OP_MOD || site->context->level < LEVEL_2 ||
        (!defined_by(site->x, OP_ADD) && !defined_by(site->x, OP_SUB)) ||
        (is_constant(site->y) && !is_worth_a_test(site->y->constant.integer, dividend)))
        return false;
    Terms terms = {.divisor = site->y};
    count_terms(&terms, site->x, true, 0);
    return !terms.has_product && terms.added <= 2 && terms.subtracted <= terms.adds_divisor;
}

/* Ends the builder's block with a branch, and goes on in a new one if the condition holds. */
static void go_on_if(Builder *builder, Relation relation, Value *x, Value *y, Block *otherwise)
{
    Block *next = block_new(builder->block->function, builder->block);
    emit_branch(builder, relation, x, y, next, otherwise);
    builder->block = next;
}

/* With x and y not negative, x - y does not wrap around. */
void add_short_cut(Quad *remainder, Range dividend)
{
    Value *x = operand(remainder, 0), *y = operand(remainder, 1);
    Builder builder = {.block = remainder->block, .pos = remainder->pos};
    Block *join = block_split_before(remainder->next);
    Block *slow = block_split_before(remainder);
    slow->is_cold = true;
    block_remove_terminator(builder.block);

    if (dividend.least < 0 || !is_constant(y)) {
        Value *signs = is_constant(y) ? x : emit_binary(&builder, OP_OR, x, y);
        go_on_if(&builder, REL_GE, signs, constant_integer(builder_program(&builder), 0), slow);
    }
    Value *reduced = emit_binary(&builder, OP_SUB, x, y);
    go_on_if(&builder, REL_LT, reduced, y, slow);
    Value *quick = emit_select(&builder, x, reduced, emit_compare(&builder, REL_LT, x, y));

    Quad *phi = phi_new(join, NULL, TYPE_INTEGER);
    replace_uses(remainder->result, phi->result);
    quad_set_arg(phi, 0, remainder->result);
    quad_set_arg(phi, emit_jump(&builder, join)->index, quick);
}
