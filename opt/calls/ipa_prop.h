/* The parts of the pass `ipa-prop`. */
#ifndef OPT_CALLS_IPA_PROP_H
#define OPT_CALLS_IPA_PROP_H

#include "opt/analysis/call_graph.h"
#include "opt/analysis/match.h"
#include "opt/pass.h"

/* A constant, or the address of a global or a string: it means the same in every function. */
static inline bool is_known_everywhere(const Value *value)
{
    return is_constant(value) ||
           (value->kind == VALUE_ADDRESS && value->object->kind != OBJECT_SLOT);
}

/* For remarks. */
static inline const char *param_name(const Value *param)
{
    return param->name ? param->name : "$";
}

/* These three ask the mod/ref analysis, so they come before any other change, and in this order:
 * the last two add reads to functions. */

/* ipa_prop_repeats.c: a call that repeats an earlier one takes its result. Returns whether there
 * was one, and so the graph is out of date. */
bool remove_repeated_calls(PassContext *context, const CallGraph *graph);

/* ipa_prop_globals.c: what is known of a global that is set once holds at its loads. Returns a map
 * from integers of the main program to their stores into such globals. */
Map propagate_globals_set_once(PassContext *context);

/* ipa_prop_lengths.c: the rows of a matrix are checked against the one length that they share. */
void propagate_common_lengths(PassContext *context, const CallGraph *graph,
                              const Map *stores_of_globals);

/* ipa_prop_ranges.c: parameters and results get ranges. */
void propagate_ranges(PassContext *context, const CallGraph *graph);

#endif
