/* `pclc bisect`: the first transformation that changes a program's behaviour. */
#ifndef LAB_FUZZ_BISECT_H
#define LAB_FUZZ_BISECT_H

#include "support/base.h"

/* Takes the words after the subcommand. */
Status bisect_main(int count, const char *const *args);

#endif
