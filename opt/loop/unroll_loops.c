/* unroll-loops: does several iterations for each test of a counted loop. Not written yet. */
#include "opt/passes.h"

void pass_unroll_loops(PassContext *context)
{
    (void)context;
}
