/* invert-loops: tests a loop at its bottom, behind one guard. Not written yet. */
#include "opt/passes.h"

void pass_invert_loops(PassContext *context)
{
    (void)context;
}
