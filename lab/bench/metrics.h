/* What can be measured. One table drives --metrics, --help and the columns of every report. */
#ifndef LAB_BENCH_METRICS_H
#define LAB_BENCH_METRICS_H

#include "support/vec.h"

typedef enum {
    METRIC_TIME,
    METRIC_WALL_TIME,
    METRIC_CYCLES,
    METRIC_INSTRUCTIONS,
    METRIC_IPC,
    METRIC_SIZE,
    METRIC_MEMORY,
    METRIC_COMPILE_TIME,
    METRIC_QUADS,
    METRIC_BOUNDS_CHECKS,
    METRIC_COUNT
} Metric;

typedef VEC(Metric) MetricVec;

/* Where a metric's samples come from. */
typedef enum {
    FROM_RUN,
    FROM_COUNTERS, /* a run too, but not every machine has them */
    FROM_COMPILATION,
    FROM_OBJECT_FILE,
    FROM_INTERPRETER,
} MetricSource;

typedef struct {
    const char *name;
    MetricSource source;
    const char *unit;    /* of the samples, and so of JSON and CSV */
    const char *heading; /* of its column in a table, with the unit shown there */
    double scale;        /* from the first unit to the second */
    const char *description;
} MetricInfo;

extern const MetricInfo metric_table[METRIC_COUNT];

/* METRIC_COUNT if there is none of that name. */
Metric metric_named(const char *name);

/* An exact metric has one sample, and no noise. */
bool metric_is_exact(Metric metric);

bool metrics_include(const MetricVec *metrics, Metric metric);
bool metrics_need(const MetricVec *metrics, MetricSource source);

#endif
