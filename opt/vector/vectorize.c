/* vectorize. Not written yet. */
#include "opt/passes.h"

void pass_vectorize(PassContext *context)
{
    (void)context;
}
