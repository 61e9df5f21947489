/* dce: removes quadruples whose results are never needed. Not written yet. */
#include "opt/passes.h"

void pass_dce(PassContext *context)
{
    (void)context;
}
