/* Shrinks a program of the fuzzer while it keeps some property, such as showing a bug. */
#ifndef LAB_FUZZ_SHRINK_H
#define LAB_FUZZ_SHRINK_H

#include "support/arena.h"

/* Candidates are often invalid, endless or undefined, and the test must refuse those. */
typedef bool ShrinkTest(void *data, const char *candidate);

/* `source` is laid out as lab/fuzz/layout.h says. A portable program stays portable. The work
 * ends at `deadline`, by clock_seconds, or on an interrupt. */
const char *shrink_program(Arena *arena, const char *source, bool is_portable, ShrinkTest *test,
                           void *data, double deadline);

#endif
