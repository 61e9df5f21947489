/* Bounds-check elimination.
 *
 *     i := 0;                          i := 0;
 *     while i < n do begin             while i < n do begin
 *       check 0 <= i < n;        =>      a[i] := 0;
 *       a[i] := 0; i := i + 1            i := i + 1
 *     end                              end
 *
 * All the reasoning is in opt/analysis/ranges.h. It serves the other checks on integers too: of a
 * divisor, of the size for `new`, and of the argument of `chr`. */
#include "opt/analysis/ranges.h"
#include "opt/passes.h"

static bool proves(const PassContext *context, const Ranges *ranges, const Quad *check,
                   Relation relation, int64_t bound)
{
    return ranges_prove(ranges, arg(check, 0), relation, constant_integer(context->program, bound),
                        check);
}

static void examine_bounds(PassContext *context, const Ranges *ranges, Quad *check)
{
    if (!ranges_prove(ranges, arg(check, 0), REL_LT, arg(check, 1), check))
        note_missed(context, check, "check kept: the index is not known to stay below the length");
    else if (!proves(context, ranges, check, REL_GE, 0))
        note_missed(context, check, "check kept: the index may be negative");
    else
        remove_check(context, check, "the index is always within the bounds");
}

static void examine(PassContext *context, const Ranges *ranges, Quad *check)
{
    if (check->op == OP_CHECK_BOUNDS)
        examine_bounds(context, ranges, check);
    else if (check->op == OP_CHECK_DIVISOR && proves(context, ranges, check, REL_NE, 0))
        remove_check(context, check, "the divisor is never zero");
    else if (check->op == OP_CHECK_SIZE && proves(context, ranges, check, REL_GE, 1))
        remove_check(context, check, "the size is always positive");
    else if (check->op == OP_CHECK_CHAR && proves(context, ranges, check, REL_GE, 0) &&
             proves(context, ranges, check, REL_LE, 255))
        remove_check(context, check, "the number is always from 0 to 255");
}

void pass_bce(PassContext *context)
{
    const Ranges *ranges = NULL;
    for (Block *block = context->function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (!quad_is_open_check(quad) || quad->type != TYPE_INTEGER)
                continue;
            if (!ranges)
                ranges = ranges_find(context->function, context->arena);
            examine(context, ranges, quad);
        }
    }
}
