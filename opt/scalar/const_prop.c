/* const-prop: folds constants and carries them along the branches that can run. Not written yet. */
#include "opt/passes.h"

void pass_const_prop(PassContext *context)
{
    (void)context;
}
