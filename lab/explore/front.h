/* The source, its tokens and its syntax tree, as data for the page. */
#ifndef LAB_EXPLORE_FRONT_H
#define LAB_EXPLORE_FRONT_H

#include "driver/pipeline.h"

#include <jansson.h>

/* Sets `source`, `tokens` and `tree`. Of a long source, only the `needed` lines are kept. */
void describe_source(json_t *page, const Compilation *compilation, IntVec needed);

#endif
