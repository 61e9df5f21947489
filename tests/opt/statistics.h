/* Reading what `pclc run --interpret --stats` prints. */
#ifndef TESTS_OPT_STATISTICS_H
#define TESTS_OPT_STATISTICS_H

#include "tests/unit/cli.h"

#include <stdlib.h>
#include <string.h>

/* One of the counts of a run that has ended well. */
static inline long statistic(Outcome run, const char *name)
{
    const char *label = arena_printf(test_arena(), "%s: ", name);
    const char *line = strstr(run.err, label);
    ck_assert_int_eq(run.status, 0);
    ck_assert_ptr_nonnull(line);
    return strtol(line + strlen(label), NULL, 10);
}

#endif
