/* The last stage of a history: assembly and live ranges. */
#ifndef LAB_EXPLORE_MACHINE_H
#define LAB_EXPLORE_MACHINE_H

#include "lab/explore/history.h"

/* Runs the back end, and gives a `machine` to each unit that has code. */
Status record_machine_code(History *history);

#endif
