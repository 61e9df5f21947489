/* peel-loops: unrolls completely a loop with a small known count. Not written yet. */
#include "opt/passes.h"

void pass_peel_loops(PassContext *context)
{
    (void)context;
}
