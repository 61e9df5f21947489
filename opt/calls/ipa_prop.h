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

/* These four ask the mod-ref analysis, so they come before any other change, and in this order:
 * the last three move reads from one function to another. */
void remove_repeated_calls(PassContext *context);
/* Returns a map from values of the main program to their stores into such globals. */
Map propagate_globals_set_once(PassContext *context);
void propagate_common_lengths(PassContext *context, const CallGraph *graph,
                              const Map *stores_of_globals);
void unwrap_read_only_references(PassContext *context, const CallGraph *graph);

void drop_unused_params_and_results(PassContext *context, const CallGraph *graph);
void propagate_ranges(PassContext *context, const CallGraph *graph);

#endif
