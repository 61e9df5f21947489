/* unswitch-loops: moves an invariant test out of a loop, with a loop for each outcome. Not written
 * yet. */
#include "opt/passes.h"

void pass_unswitch_loops(PassContext *context)
{
    (void)context;
}
