/* The rows of an experiment, each a way to compile a program, and ready-made sets of them. */
#ifndef LAB_BENCH_ROWS_H
#define LAB_BENCH_ROWS_H

#include "lab/bench/results.h"
#include "lab/run/compiler.h"

/* pclc itself, even if a rebuild replaces its file in the middle of an experiment. */
#define OWN_EXECUTABLE "/proc/self/exe"

typedef enum {
    ROW_PCLC,
    ROW_PEER,     /* a C compiler, on the twin */
    ROW_COMPILER, /* somebody else's PCL compiler, called the course's way */
} RowKind;

typedef struct {
    RowKind kind;
    RowTitle title;
    Compiler compiler; /* with its options */
    bool is_optional;  /* a missing tool only drops the row */
    bool is_ablation;  /* worth timing only if its code is not the first row's */
    bool is_trained;   /* it gets -fprofile-use */
} Row;

typedef VEC(Row) RowVec;

/* `value` is that of --config, --peer or --compiler. Reports what is wrong with it. */
Status rows_add(Arena *arena, RowVec *rows, RowKind kind, const char *value);

/* Adds the configuration once more, with a --param. */
Status rows_add_swept(Arena *arena, RowVec *rows, const Row *config, const char *parameter,
                      const char *value);

typedef struct {
    const char *name;
    void (*add_rows)(Arena *arena, RowVec *rows);
    const char *metrics; /* unless --metrics names others */
    const char *description;
} Preset;

/* Ends with a null name. The first is the default. */
extern const Preset presets[];

#endif
