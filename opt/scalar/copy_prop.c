/* copy-prop: reads a value where it was made, not from its copies. Not written yet. */
#include "opt/passes.h"

void pass_copy_prop(PassContext *context)
{
    (void)context;
}
