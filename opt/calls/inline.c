/* inline: replaces a call by the callee's body. Not written yet. */
#include "opt/passes.h"

void pass_inline(PassContext *context)
{
    (void)context;
}
