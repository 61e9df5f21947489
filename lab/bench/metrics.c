/* The table of metrics. */
#include "lab/bench/metrics.h"

#include <string.h>

const MetricInfo metric_table[METRIC_COUNT] = {
    [METRIC_TIME] = {"time", FROM_RUN, "seconds", "time (ms)", 1e3,
                     "processor time, user and system"},
    [METRIC_WALL_TIME] = {"wall-time", FROM_RUN, "seconds", "wall time (ms)", 1e3,
                          "time by the clock, which other programs disturb more"},
    [METRIC_CYCLES] = {"cycles", FROM_COUNTERS, "cycles", "cycles (M)", 1e-6,
                       "processor cycles in user mode"},
    [METRIC_INSTRUCTIONS] = {"instructions", FROM_COUNTERS, "instructions", "instructions (M)",
                             1e-6, "machine instructions run in user mode"},
    [METRIC_IPC] = {"ipc", FROM_COUNTERS, "instructions/cycle", "IPC", 1, "instructions a cycle"},
    [METRIC_SIZE] = {"size", FROM_OBJECT_FILE, "bytes", "code (bytes)", 1,
                     "machine code, without any library"},
    [METRIC_MEMORY] = {"memory", FROM_RUN, "bytes", "memory (MiB)", 1.0 / (1 << 20),
                       "peak resident memory"},
    [METRIC_COMPILE_TIME] = {"compile-time", FROM_COMPILATION, "seconds", "compile (ms)", 1e3,
                             "processor time from source to executable"},
    [METRIC_QUADS] = {"quads", FROM_INTERPRETER, "quadruples", "quads", 1,
                      "quadruples run by the interpreter; exact, but slow"},
    [METRIC_BOUNDS_CHECKS] = {"bounds-checks", FROM_INTERPRETER, "checks", "bounds checks", 1,
                              "bounds checks run by the interpreter; likewise"},
};

Metric metric_named(const char *name)
{
    Metric metric = 0;
    while (metric < METRIC_COUNT && strcmp(metric_table[metric].name, name) != 0)
        metric++;
    return metric;
}

bool metric_is_exact(Metric metric)
{
    MetricSource source = metric_table[metric].source;
    return source == FROM_OBJECT_FILE || source == FROM_INTERPRETER;
}

bool metrics_include(const MetricVec *metrics, Metric metric)
{
    for (int i = 0; i < metrics->count; i++)
        if (metrics->items[i] == metric)
            return true;
    return false;
}

bool metrics_need(const MetricVec *metrics, MetricSource source)
{
    for (int i = 0; i < metrics->count; i++)
        if (metric_table[metrics->items[i]].source == source)
            return true;
    return false;
}
