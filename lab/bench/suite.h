/* The built-in programs: the files of examples/bench/, which the build copies into pclc. */
#ifndef LAB_BENCH_SUITE_H
#define LAB_BENCH_SUITE_H

#include "support/embedded.h"
#include "support/text.h"
#include "support/vec.h"

/* A line of sizes.txt. */
typedef struct {
    const char *program;
    const char *name; /* "full" or "quick" */
    int64_t size;
    const char *last_line; /* of the right output */
    const char *sets;      /* the heading above it, such as "[all held-out]" */
} SuiteSize;

typedef VEC(SuiteSize) Suite;

Suite suite_read(Arena *arena);

/* The set that an experiment takes if it names no program. */
#define DEFAULT_SET "core"

/* Adds the programs of a set. Returns false if no set has this name. */
bool suite_add_set(Arena *arena, const Suite *suite, const char *set, StringVec *programs);

/* NULL if there is no such built-in program. */
const EmbeddedFile *suite_file(Arena *arena, const char *program, const char *extension);

/* What a built-in program reads at this size. */
void suite_add_input(Arena *arena, const char *program, int64_t size, Text *out);

/* For --list. */
void suite_describe(Arena *arena, Text *out);

#endif
