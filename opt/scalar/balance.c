/* balance: turns a long chain of one operator into a balanced tree. Not written yet. */
#include "opt/passes.h"

void pass_balance(PassContext *context)
{
    (void)context;
}
