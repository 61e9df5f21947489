/* The command line that `diff` and `explore` share: a file, options, and up to two --config. */
#ifndef LAB_DIFF_CONFIGURATIONS_H
#define LAB_DIFF_CONFIGURATIONS_H

#include "driver/pipeline.h"

enum {
    MAX_CONFIGURATIONS = 2
};

typedef struct {
    Options common;
    int count; /* at least 1: without --config, the common options are the only configuration */
    const char *names[MAX_CONFIGURATIONS];
    Compilation *compilations[MAX_CONFIGURATIONS]; /* each keeps its remarks */
} Configurations;

typedef Status ConfigurationsJob(const Configurations *configurations, Arena *arena);

/* Reads the command line of `pclc COMMAND` and the file, and gives them to the job. */
Status run_on_configurations(const char *command, ConfigurationsJob *job, int count,
                             const char *const *args);

#endif
