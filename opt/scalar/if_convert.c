/* if-convert: turns branches that are hard to predict into selects. Not written yet. */
#include "opt/passes.h"

void pass_if_convert(PassContext *context)
{
    (void)context;
}
