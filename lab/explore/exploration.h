/* The data of a page, for `pclc explore` and for the playground. Making it takes no file and no
 * other program, so its graphs have no layouts yet. */
#ifndef LAB_EXPLORE_EXPLORATION_H
#define LAB_EXPLORE_EXPLORATION_H

#include "lab/diff/configurations.h"
#include "lab/explore/graphs.h"

typedef struct {
    Arena *arena;
    json_t *page; /* a Page of page/types.js */
    Graphs graphs;
    IntVec needed_lines;
    bool is_too_large;
    const char *advice; /* what to do then */
} Exploration;

/* Reports what the compiler rejects. Free the exploration in either case. */
Status exploration_make(Exploration *exploration, const Configurations *configurations,
                        Arena *arena);
void exploration_free(Exploration *exploration);

#endif
