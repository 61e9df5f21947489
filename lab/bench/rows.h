/* The rows of an experiment, each a way to compile a program, and ready-made sets of them. */
#ifndef LAB_BENCH_ROWS_H
#define LAB_BENCH_ROWS_H

#include "support/vec.h"

typedef struct {
    const char *name;
    StringVec command; /* the compiler and its options */
    bool is_peer;      /* compiles the C twin */
    bool is_optional;  /* a missing tool only drops the row */
    bool is_ablation;  /* worth timing only if its code is not the first row's */
} Row;

typedef VEC(Row) RowVec;

/* Both report what is wrong with the string. */
Status rows_add_config(Arena *arena, RowVec *rows, const char *options);
Status rows_add_peer(Arena *arena, RowVec *rows, const char *command);

typedef struct {
    const char *name;
    void (*add_rows)(Arena *arena, RowVec *rows);
    const char *metrics; /* unless --metrics names others */
    const char *description;
} Preset;

/* Ends with a null name. The first is the default. */
extern const Preset presets[];

#endif
