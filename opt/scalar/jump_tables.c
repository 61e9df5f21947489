/* jump-tables: turns a chain of tests on one value into one indexed jump. Not written yet. */
#include "opt/passes.h"

void pass_jump_tables(PassContext *context)
{
    (void)context;
}
