/* `pclc explore`: a compilation as one web page. */
#ifndef LAB_EXPLORE_EXPLORE_H
#define LAB_EXPLORE_EXPLORE_H

#include "support/base.h"

Status explore_main(int count, const char *const *args);

#endif
