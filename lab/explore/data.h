/* The data of the viewer. Making it needs no process and no file, so a browser can do it too. */
#ifndef LAB_EXPLORE_DATA_H
#define LAB_EXPLORE_DATA_H

#include "lab/diff/configurations.h"

#include <jansson.h>

/* The compilations are of PCL, keep their remarks and have not begun. On success the caller owns
 * `*page`, a Page of page/types.js in which each graph has its `dot` and no layout. */
Status explore_data(const Configurations *configurations, Arena *arena, json_t **page);

#endif
