/* version-loops: tests once before a loop whether a copy without checks can run. Not written yet.
 */
#include "opt/passes.h"

void pass_version_loops(PassContext *context)
{
    (void)context;
}
