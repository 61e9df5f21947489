/* The search for the first transformation that changes a program's behaviour. */
#ifndef LAB_FUZZ_CULPRIT_H
#define LAB_FUZZ_CULPRIT_H

#include "lab/fuzz/trial.h"

/* `failed` is a trial of pclc that does not agree with its specimen. Appends the transformation,
 * with its pass, remark and source line, or says that none is to blame. */
void find_culprit(const char *folder, const Trial *failed, Text *out);

#endif
