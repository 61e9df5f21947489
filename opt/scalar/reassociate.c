/* reassociate: regroups sums and products, so that constants and invariants meet. Not written yet.
 */
#include "opt/passes.h"

void pass_reassociate(PassContext *context)
{
    (void)context;
}
