/* The pass manager: chooses passes by the options, and runs them. */
#ifndef OPT_MANAGER_H
#define OPT_MANAGER_H

#include "opt/schedule.h"
#include "support/timings.h"

typedef enum {
    SWITCH_AS_LEVEL,
    SWITCH_ON,
    SWITCH_OFF
} PassSwitch;

/* Is told of each run of a pass on a function, that of a pass over the whole program included. */
typedef struct {
    void (*after_pass)(void *data, PassId pass, const Function *function, bool changed);
    void *data;
} PassObserver;

/* A zeroed one is -O0. */
typedef struct {
    Level level;
    March march;
    ParamSettings params;
    PassSwitch switches[PASS_COUNT];
    bool has_list; /* --passes: `list` takes the place of the schedule */
    StepVec list;
    bool stops_early; /* after the first run of `stop_after` */
    PassId stop_after;
    bool verifies, keeps_assertions; /* the two halves of --verify */
    bool print_after[PASS_COUNT];
    const char *function; /* narrows reports to the functions of this name in the source */
    PassObserver observer;
} OptOptions;

bool pass_is_on(const OptOptions *options, PassId pass);

/* The steps that these options run on the quadruples: none, or `rename` and then the others. The
 * code depends on the -f flags of those passes, and on --passes, only through this list. */
StepVec choose_steps(const OptOptions *options, Arena *arena);

/* Whether a pass will read the lengths that lowering can leave on addresses. */
bool needs_lengths(const OptOptions *options, Arena *arena);

/* Whether reports are wanted on the function of that name. `f` also selects `f.2`. */
bool function_is_selected(const OptOptions *options, const char *name);

/* Leaves every function in SSA form if any pass runs, and as it is if none does. */
void optimize_program(Program *program, const OptOptions *options, Journal *journal,
                      Timings *timings);

/* Ends pclc with an internal error that blames `stage` if the function is not sound. */
void verify_or_abort(const Function *function, const char *stage);

#endif
