/* cse: computes a common subexpression once within a block. Not written yet. */
#include "opt/passes.h"

void pass_cse(PassContext *context)
{
    (void)context;
}
