/* If-conversion: a branch that is hard to predict becomes straight code with selects.
 *
 *     if a[mid] < key then low := mid + 1      $1 := a[mid] < key;
 *     else high := mid                    =>   low := select(mid + 1, low, $1);
 *                                              high := select(high, mid, $1)
 *
 * In if_convert/, shape.c finds the `if`s that can be flattened, cost.c says whether it pays, and
 * flatten.c does it. Inner `if`s come first, so a nest can become flat in one run. */
#include "opt/control/if_convert/cost.h"
#include "opt/control/if_convert/flatten.h"
#include "opt/passes.h"

typedef struct {
    PassContext *context;
    const LoopForest *loops;
    const Aliases *aliases;
    Object *spare_cells[TYPE_COUNT];
} Converter;

/* A flat `if` with what follows it may be an arm of an outer one. A long block cannot, and moving
 * it again for each `if` of a sequence would take quadratic time. */
static void absorb_short_join(const Converter *converter, Block *head)
{
    Block *join = successor(head, 0);
    if (join->preds.count > 1 ||
        innermost_loop(converter->loops, join) != innermost_loop(converter->loops, head))
        return;
    int count = 0;
    for (const Quad *quad = block_body(join); quad; quad = quad->next)
        if (++count > MAX_ARM_QUADS)
            return;
    block_absorb_successor(head);
}

static void convert(Converter *converter, Block *head)
{
    PassContext *context = converter->context;
    IfShape shape;
    if (head->is_cold || !find_shape(head, converter->aliases, &shape))
        return;
    const char *reason =
        reason_to_keep_branch(&shape, innermost_loop(converter->loops, head), context->level);
    if (reason) {
        note_missed(context, head->last, "the branch stays: %s", reason);
    } else if (may_change(context, head->last, "selects take the place of this branch")) {
        flatten_shape(&shape, converter->spare_cells);
        absorb_short_join(converter, head);
    }
}

void pass_if_convert(PassContext *context)
{
    Converter converter = {.context = context,
                           .loops = loops_find(context->function, context->arena),
                           .aliases =
                               aliases_find(context->modref, context->function, context->arena)};
    BlockVec order = converter.loops->order;
    for (int i = order.count - 1; i >= 0; i--)
        if (order.items[i]->function)
            convert(&converter, order.items[i]);
}
