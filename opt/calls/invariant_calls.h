/* The calls that the inliner leaves for licm.
 *
 *     while i < length(s) do ...
 *
 * licm can move this call out of its loop, but not a copy of the callee's own loop. So a search is
 * not inlined where each iteration calls it, with the same arguments and the same memory. This is a
 * forecast, from which nothing is proved. */
#ifndef OPT_CALLS_INVARIANT_CALLS_H
#define OPT_CALLS_INVARIANT_CALLS_H

#include "opt/analysis/call_graph.h"

typedef struct {
    Map positions; /* which the copies of a call share */
} InvariantCalls;

InvariantCalls invariant_calls_find(Program *program, const CallGraph *graph, Arena *arena);

bool is_invariant_call(const InvariantCalls *calls, const Quad *call);

#endif
