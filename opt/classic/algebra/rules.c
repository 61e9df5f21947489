/* The ways in which a rule of the algebra pass can change a quadruple. */
#include "opt/classic/algebra/rules.h"

Site site_at(PassContext *context, Quad *quad)
{
    return (Site){
        .context = context,
        .quad = quad,
        .x = quad->arg_count > 0 ? operand(quad, 0) : NULL,
        .y = quad->arg_count > 1 ? operand(quad, 1) : NULL,
        .builder = builder_before(quad),
    };
}

bool may_apply(const Site *site, const char *law)
{
    return may_change(site->context, site->quad, "%s", law);
}

bool finish(const Site *site, Value *result)
{
    quad_replace(site->quad, result);
    return true;
}

bool becomes(Site *site, Value *value, const char *law)
{
    return may_apply(site, law) && finish(site, value);
}

bool becomes_unary(Site *site, Opcode op, Value *x, const char *law)
{
    return may_apply(site, law) && finish(site, emit_unary(&site->builder, op, x));
}

bool becomes_binary(Site *site, Opcode op, Value *x, Value *y, const char *law)
{
    return may_apply(site, law) && finish(site, emit_binary(&site->builder, op, x, y));
}

bool becomes_offset(Site *site, Value *base, int64_t amount, const char *law)
{
    return may_apply(site, law) && finish(site, emit_moved(&site->builder, base, amount));
}

bool decide(Site *site, bool truth, const char *law)
{
    if (site->quad->op == OP_COMPARE)
        return becomes(site, constant_boolean(site->context->program, truth), law);
    if (!may_apply(site, law))
        return false;
    edge_make_only(site->quad->block->succs.items[truth ? 0 : 1]);
    return true;
}
