/* `pclc bench`: an experiment with optimisation options, from one command to a report.
 *
 *     command line -> Request -> Plan -> executables -> Results -> Tables, Figures -> reports
 *                    request.c  plan.c    build.c      measure.c  tables.c, figures.c  report/
 */
#ifndef LAB_BENCH_BENCH_H
#define LAB_BENCH_BENCH_H

#include "support/base.h"

/* `args` are the words after `bench`. */
Status bench_main(int count, const char *const *args);

#endif
