/* strength-reduce: steps a product or an address instead of recomputing it. Not written yet. */
#include "opt/passes.h"

void pass_strength_reduce(PassContext *context)
{
    (void)context;
}
