/* store-elim: removes stores that nothing reads. Not written yet. */
#include "opt/passes.h"

void pass_store_elim(PassContext *context)
{
    (void)context;
}
