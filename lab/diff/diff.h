/* `pclc diff`: what differs between two sets of options, and which passes did it. */
#ifndef LAB_DIFF_DIFF_H
#define LAB_DIFF_DIFF_H

#include "support/base.h"

Status diff_main(int count, const char *const *args);

#endif
