/* Copy propagation.
 *
 *     b := a; c := b + 1         =>   c := a + 1
 *     $1 := i + 1; i := $1       =>   i := i + 1
 *
 * In SSA form the two are one transformation: whoever reads the copy reads the original instead,
 * and an original without a name takes the copy's. A phi that merges only one value is a copy too.
 */
#include "opt/analysis/match.h"
#include "opt/passes.h"

typedef struct {
    PassContext *context;
    QuadVec phis;     /* to be looked at again, because an operand has changed */
    bool *is_waiting; /* by the id of a phi's result */
} Worklist;

static void queue_phis_that_read(Worklist *worklist, const Value *variable)
{
    for (const Use *use = variable->uses; use; use = use->next) {
        Quad *phi = use->quad;
        if (phi->op == OP_PHI && !worklist->is_waiting[phi->result->id]) {
            worklist->is_waiting[phi->result->id] = true;
            VEC_PUSH(worklist->context->arena, &worklist->phis, phi);
        }
    }
}

static void propagate(Worklist *worklist, Quad *quad)
{
    Value *original = only_operand(quad);
    if (!original || !may_change(worklist->context, quad, "the original is used for this copy"))
        return;
    queue_phis_that_read(worklist, quad->result);
    quad_replace(quad, original);
}

void pass_copy_prop(PassContext *context)
{
    Worklist worklist = {
        .context = context,
        .is_waiting = NEW_ARRAY(context->arena, bool, context->function->value_count),
    };
    /* Originals come before their copies in this order, so no use is moved twice. */
    BlockVec blocks = reverse_postorder(context->function, context->arena);
    for (int i = 0; i < blocks.count; i++)
        for (Quad *quad = blocks.items[i]->first; quad; quad = quad->next)
            propagate(&worklist, quad);

    while (worklist.phis.count > 0) {
        Quad *phi = VEC_POP(&worklist.phis);
        if (phi->block) {
            worklist.is_waiting[phi->result->id] = false;
            propagate(&worklist, phi);
        }
    }
}
