/* What the command line of `pclc bench` asks for. */
#ifndef LAB_BENCH_REQUEST_H
#define LAB_BENCH_REQUEST_H

#include "lab/bench/report/report.h"
#include "lab/bench/rows.h"

typedef struct {
    const char *path;
    Reporter *reporter;
} Destination;

typedef struct {
    bool wants_list;

    StringVec programs, inputs;
    VEC(int64_t) sizes;
    const char *named_size; /* "quick" or "full" */
    const Preset *preset;
    RowVec rows; /* those of the options; in the end all of them */
    bool names_rows;
    const char *sweep, *train;
    int64_t runs, warmup;
    double timeout;

    MetricVec metrics;
    const char *baseline;
    StringVec loads;
    const char *repeat;
    VEC(Destination) destinations;
} Request;

/* Reports what is wrong with the words. */
Status request_read(Arena *arena, int count, const char *const *args, Request *request);

/* Takes over what to measure from the command that made `earlier`, but not where to write. */
Status request_repeat(Arena *arena, const Results *earlier, Request *request);

/* Reports an input that a report would replace. */
Status request_spares(const Request *request, const char *input);

/* The end of --help: the presets and the metrics. */
void request_list_choices(Text *out);

#endif
