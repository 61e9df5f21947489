/* An experiment under way, and its three stages. Each reports its own errors, and all that can be
 * wrong with a request comes to light in the first two, before any timing. */
#ifndef LAB_BENCH_EXPERIMENT_H
#define LAB_BENCH_EXPERIMENT_H

#include "lab/bench/request.h"
#include "lab/run/ending.h"

/* A run that counts branches, or one at -O0, may take so many times the --timeout. */
enum {
    SLOW_BUILD_FACTOR = 5
};

/* One program, compiled as one row says. */
typedef struct {
    const char *path;    /* NULL if the row does not apply to the program */
    const char *folder;  /* where it must run, or NULL */
    const char *problem; /* why somebody else's compiler made none */
    uint64_t digest;
    int code;          /* as in Cell */
    int64_t code_size; /* 0 if not known */
} Executable;

typedef struct {
    const char *name;
    const char *source, *twin; /* paths; there may be no twin */
    bool is_built_in;
    const char *training_input, *profile; /* paths, if a row is trained */
    const char *reference;                /* the path of its executable at -O0, once that is made */
    Executable *executables;              /* by row */
} Benchmark;

/* What it takes to measure a Trial. */
typedef struct {
    Benchmark *benchmark;
    const char *input_path;
    const char *result;    /* the path of the right output, if the user has one */
    const char *last_line; /* of the right output, where that is known */
} Workload;

typedef struct {
    Arena *arena;
    const Request *request;
    const char *folder; /* for every temporary file */
    RowVec rows;
    VEC(Benchmark) benchmarks;
    VEC(Workload) workloads; /* one for each trial of the results */
    Results *results;
} Experiment;

Status experiment_plan(Experiment *experiment);
Status experiment_build(Experiment *experiment);

/* An interrupt ends it early, with the results cut down to what was measured. */
void experiment_measure(Experiment *experiment);

/* ---- What the stages share ---- */

/* Runs the row's compiler on the benchmark, with `words`, which end in NULL, after the source. */
Run experiment_compile(const Experiment *experiment, const Row *row, const Benchmark *benchmark,
                       const char *const *words);

/* The same, to make an executable. */
Run experiment_link(const Experiment *experiment, const Row *row, const Benchmark *benchmark,
                    const char *path);

/* Calls somebody else's compiler in a new folder of that name. `work` gets the path of the folder
 * in which its a.out should now be. */
Run experiment_call_compiler(const Experiment *experiment, const Row *row,
                             const Benchmark *benchmark, const char *name, const char **work);

/* The option that gives a trained row its profile; NULL for any other row. */
const char *profile_option(Arena *arena, const Row *row, const Benchmark *benchmark);

/* Runs a command with its temporary files in the experiment's folder. A timeout of 0 is none. */
Run experiment_run(const Experiment *experiment, const char *const *argv, const char *input_path,
                   double timeout);
Run experiment_run_in(const Experiment *experiment, const char *folder, const char *const *argv,
                      const char *input_path, double timeout);

/* Why a process did not succeed, in one line: "exit status 3: p.pcl:4:7: runtime error: ..." */
const char *describe_failure(Arena *arena, const Run *run);

uint64_t digest_of(const Text *text);

#endif
