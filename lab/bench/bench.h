/* `pclc bench`: an experiment with optimisation options, from one command to a report.
 *
 *     command line -> Request -> Plan -> executables -> Results -> Tables -> a report
 *                    request.c  plan.c    build.c      measure.c   tables.c  report_*.c
 */
#ifndef LAB_BENCH_BENCH_H
#define LAB_BENCH_BENCH_H

#include "support/base.h"

/* `args` are the words after `bench`. */
Status bench_main(int count, const char *const *args);

#endif
