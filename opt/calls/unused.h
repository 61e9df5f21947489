/* Removing what the program no longer needs. */
#ifndef OPT_CALLS_UNUSED_H
#define OPT_CALLS_UNUSED_H

#include "opt/analysis/call_graph.h"
#include "opt/pass.h"

/* Those that the main program cannot reach. Returns the call graph of the others. */
const CallGraph *remove_unused_functions(PassContext *context);

/* The globals and strings that no quadruple names. */
void remove_unused_globals(PassContext *context);

#endif
