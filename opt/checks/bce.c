/* bce: removes bounds and other checks that ranges prove needless. Not written yet. */
#include "opt/passes.h"

void pass_bce(PassContext *context)
{
    (void)context;
}
