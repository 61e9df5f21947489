/* promote: keeps variables that live in memory in registers. Not written yet. */
#include "opt/passes.h"

void pass_promote(PassContext *context)
{
    (void)context;
}
