/* simplify-cfg: straightens jumps, and removes empty and unreachable blocks. Not written yet. */
#include "opt/passes.h"

void pass_simplify_cfg(PassContext *context)
{
    (void)context;
}
