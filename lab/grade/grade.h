/* `pclc grade`: runs suites of tests on a compiler, or on the work of a whole class. */
#ifndef LAB_GRADE_GRADE_H
#define LAB_GRADE_GRADE_H

#include "support/base.h"

Status grade_main(int count, const char *const *args);

#endif
