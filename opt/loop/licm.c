/* licm: moves invariant code out of loops. Not written yet. */
#include "opt/passes.h"

void pass_licm(PassContext *context)
{
    (void)context;
}
