/* Random PCL programs that are valid, end, and have no undefined behaviour. */
#ifndef LAB_FUZZ_GENERATOR_GENERATE_H
#define LAB_FUZZ_GENERATOR_GENERATE_H

#include "support/arena.h"
#include "support/text.h"

/* The parts of the language that a program can do without. */
enum {
    FEATURE_REALS = 1 << 0,
    FEATURE_POINTERS = 1 << 1,
    FEATURE_ARRAYS = 1 << 2, /* string literals too */
    FEATURE_GOTO = 1 << 3,
    FEATURE_NESTING = 1 << 4, /* a subprogram inside a subprogram */
    FEATURE_SUBPROGRAMS = 1 << 5,
};

typedef unsigned Features;

/* Adds the features of a list such as "reals,goto", or reports a name that is none. */
Status features_take(Features *features, const char *list);

/* Adds a blank and the option that leaves these features out, if there are any. */
void add_without_option(Text *command, Features without);

/* The program of a seed, laid out as lab/fuzz/layout.h describes. A portable one depends on no
 * choice that the course leaves open. */
const char *generate_program(Arena *arena, uint64_t seed, bool is_portable, Features without);

#endif
