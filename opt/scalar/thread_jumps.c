/* thread-jumps: jumps past a branch whose outcome is known on an edge. Not written yet. */
#include "opt/passes.h"

void pass_thread_jumps(PassContext *context)
{
    (void)context;
}
