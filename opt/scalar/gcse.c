/* gcse: the same across blocks, partial redundancies included. Not written yet. */
#include "opt/passes.h"

void pass_gcse(PassContext *context)
{
    (void)context;
}
