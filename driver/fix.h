/* --fix: applying the edits that the errors suggest. */
#ifndef DRIVER_FIX_H
#define DRIVER_FIX_H

#include "driver/pipeline.h"

/* If the edits make the source correct, saves it over the input file and gives it to the
 * compilation, which must not have begun. Otherwise nothing changes, and compiling will report the
 * errors. Fails only if the file cannot be mended in place. */
Status fix_source(Compilation *compilation);

#endif
