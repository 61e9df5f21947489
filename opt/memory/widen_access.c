/* widen-access: joins loads or stores of adjacent bytes. Not written yet. */
#include "opt/passes.h"

void pass_widen_access(PassContext *context)
{
    (void)context;
}
