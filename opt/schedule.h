/* The order in which passes run. A level or a flag only chooses among its steps. */
#ifndef OPT_SCHEDULE_H
#define OPT_SCHEDULE_H

#include "opt/table.h"

typedef struct {
    PassId pass;
    bool is_late; /* see PassContext */
} Step;

typedef VEC(Step) StepVec;

StepVec schedule_steps(Arena *arena);

#endif
