/* Renaming of variables, which is the construction of SSA form: see ir/ssa_construct.c.
 *
 *     x := a + 1; x := x * 2   =>   x.1 := a + 1; x.2 := x.1 * 2
 *
 * Every other pass needs this form, so this one runs before them whether it is named or not, and
 * asks no leave. */
#include "ir/ssa.h"
#include "opt/passes.h"

void pass_rename(PassContext *context)
{
    ssa_construct(context->function, context->arena);
}
