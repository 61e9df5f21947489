/* delete-loops: replaces a loop without effects by its final values. Not written yet. */
#include "opt/passes.h"

void pass_delete_loops(PassContext *context)
{
    (void)context;
}
