/* The order in which passes run. A level or a flag only chooses among its steps. */
#ifndef OPT_SCHEDULE_H
#define OPT_SCHEDULE_H

#include "opt/table.h"

/* One run of a pass. Users write it as NAME, or as NAME:early. */
typedef struct {
    PassId pass;
    bool is_early; /* see PassContext */
} Step;

typedef VEC(Step) StepVec;

#define EARLY_SUFFIX ":early"

StepVec schedule_steps(Arena *arena);

/* Whether the pass does less in an early step. */
bool has_early_form(PassId pass);

const char *step_name(Step step, Arena *arena);

/* How the runs of two steps must lie. */
typedef enum {
    PREPARES, /* the earlier runs at least once before the later first does */
    FOLLOWS,  /* the later runs at least once after the earlier last does */
    HINDERED, /* the earlier never runs once the later has */
} OrderKind;

typedef struct {
    const char *earlier, *later; /* names of steps */
    OrderKind kind;
    const char *reason;
} OrderConstraint;

/* Ends with a zeroed row. */
extern const OrderConstraint order_constraints[];

#endif
