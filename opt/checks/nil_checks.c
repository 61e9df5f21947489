/* nil-checks: removes checks of pointers that cannot be nil. Not written yet. */
#include "opt/passes.h"

void pass_nil_checks(PassContext *context)
{
    (void)context;
}
