/* algebra: applies identities, and divides by constants without dividing. Not written yet. */
#include "opt/passes.h"

void pass_algebra(PassContext *context)
{
    (void)context;
}
