/* unify-code: moves code that both branches share before or after them. Not written yet. */
#include "opt/passes.h"

void pass_unify_code(PassContext *context)
{
    (void)context;
}
