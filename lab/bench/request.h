/* What the command line of `pclc bench` asks for. */
#ifndef LAB_BENCH_REQUEST_H
#define LAB_BENCH_REQUEST_H

#include "lab/bench/report.h"
#include "lab/bench/rows.h"

typedef struct {
    bool wants_list;

    StringVec programs, inputs;
    VEC(int64_t) sizes;
    const char *named_size; /* "quick" or "full" */
    const Preset *preset;
    RowVec rows;
    int64_t runs, warmup;
    double timeout;

    MetricVec metrics;
    const char *baseline;
    const char *load;
    const char *output;
    Reporter *reporter;
} Request;

/* Reports what is wrong with the words. */
Status request_read(Arena *arena, int count, const char *const *args, Request *request);

/* The end of --help: the presets and the metrics. */
void request_list_choices(Text *out);

#endif
