/* tail-recursion: turns a recursion that ends in its call into a loop. Not written yet. */
#include "opt/passes.h"

void pass_tail_recursion(PassContext *context)
{
    (void)context;
}
