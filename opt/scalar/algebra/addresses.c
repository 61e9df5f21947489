/* Identities of element addresses, `x + y * size`. */
#include "opt/scalar/algebra/rules.h"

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
