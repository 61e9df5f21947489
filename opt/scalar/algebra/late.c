/* The rules that wait for the end of the schedule, because they would hide a division from the
 * analyses of other passes. */
#include "opt/scalar/algebra/division.h"

bool apply_late_rules(PassContext *context)
{
    bool changed = false;
    for (Block *block = context->function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            Site site = site_at(context, quad);
            if (quad->op == OP_DIV || quad->op == OP_MOD)
                changed |= expand_division(&site, INT64_MIN, INT64_MAX);
        }
    }
    return changed;
}
