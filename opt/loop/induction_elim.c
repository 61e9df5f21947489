/* induction-elim: rewrites a loop's exit test so that its counter disappears. Not written yet. */
#include "opt/passes.h"

void pass_induction_elim(PassContext *context)
{
    (void)context;
}
