/* load-elim: removes loads of values that are already at hand. Not written yet. */
#include "opt/passes.h"

void pass_load_elim(PassContext *context)
{
    (void)context;
}
