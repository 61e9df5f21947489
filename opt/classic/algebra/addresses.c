/* Identities of element addresses, `x + y * size`. */
#include "opt/classic/algebra/rules.h"

enum {
    MAX_MERGED_ADDRESSES = 4,
    MAX_PHIS_SEARCHED = 16,
};

/* `m[2][3]` is one constant offset from `m`, counted in the inner elements where that works. */
static bool combine_offsets(Site *site, const Quad *row)
{
    int64_t size = site->quad->size;
    int64_t bytes = wrapping_add(wrapping_mul(operand(row, 1)->constant.integer, row->size),
                                 wrapping_mul(site->y->constant.integer, size));
    if (!may_apply(site, "two constant offsets make one"))
        return false;
    if (size == 0 || bytes % size != 0)
        size = 1;
    return finish(site,
                  emit_array(&site->builder, operand(row, 0), integer(site, bytes / size), size));
}

bool simplify_address(Site *site)
{
    if (is_integer(site->y, 0))
        return becomes(site, site->x, "element 0 lies at the array's own address");
    const Quad *row = defined_by(site->x, OP_ARRAY);
    return row && is_constant(site->y) && is_constant(operand(row, 1)) &&
           combine_offsets(site, row);
}

static bool merges_indexes_of(const Quad *candidate, const Quad *phi)
{
    for (int i = 0; i < phi->arg_count; i++)
        if (operand(candidate, i) != operand(operand(phi, i)->def, 1))
            return false;
    return true;
}

/* An element's address costs nothing inside a load or a store, but a register when it goes through
 * a phi. If the indexes meet in a phi anyway, the address is formed from that. */
bool simplify_address_phi(Site *site)
{
    const Quad *phi = site->quad;
    if (phi->arg_count < 2 || phi->arg_count > MAX_MERGED_ADDRESSES ||
        !defined_by(site->x, OP_ARRAY))
        return false;
    const Quad *first = site->x->def;
    for (int i = 1; i < phi->arg_count; i++) {
        const Quad *other = defined_by(operand(phi, i), OP_ARRAY);
        if (!other || other->size != first->size || operand(other, 0) != operand(first, 0))
            return false;
    }
    if (first->size > type_size(TYPE_INTEGER) || is_set_in(operand(first, 0), phi->block))
        return false;
    const Quad *index = phi->block->first;
    for (int i = 0; index->op == OP_PHI && i < MAX_PHIS_SEARCHED; i++, index = index->next) {
        if (merges_indexes_of(index, phi) &&
            may_apply(site, "the index tells which address it is")) {
            Builder builder = builder_at_start(phi->block);
            return finish(site,
                          emit_array(&builder, operand(first, 0), index->result, first->size));
        }
    }
    return false;
}
