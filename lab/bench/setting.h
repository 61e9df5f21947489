/* The circumstances of an experiment, which a reader needs in order to judge or repeat it. */
#ifndef LAB_BENCH_SETTING_H
#define LAB_BENCH_SETTING_H

#include "lab/bench/experiment.h"

/* Enters the command, the date, the machine, the versions of the compilers and the metrics that
 * this machine lacks into the results. */
void describe_setting(Experiment *experiment, int count, const char *const *args);

#endif
