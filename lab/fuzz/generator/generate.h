/* Random PCL programs that are valid, end, and have no undefined behaviour. */
#ifndef LAB_FUZZ_GENERATOR_GENERATE_H
#define LAB_FUZZ_GENERATOR_GENERATE_H

#include "support/arena.h"

/* The program of a seed, laid out as lab/fuzz/layout.h describes. A portable one depends on no
 * choice that the course leaves open. */
const char *generate_program(Arena *arena, uint64_t seed, bool is_portable);

#endif
