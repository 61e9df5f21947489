/* `pclc fuzz`: random programs against the interpreter. docs/fuzzing.md is its manual. */
#ifndef LAB_FUZZ_FUZZ_H
#define LAB_FUZZ_FUZZ_H

#include "support/base.h"

/* Takes the words after the subcommand. */
Status fuzz_main(int count, const char *const *args);

#endif
