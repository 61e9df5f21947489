/* unroll-and-jam: runs several outer iterations through one inner loop. Not written yet. */
#include "opt/passes.h"

void pass_unroll_and_jam(PassContext *context)
{
    (void)context;
}
