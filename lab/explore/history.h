/* Following one compilation, and keeping for each subprogram what every pass made of it. */
#ifndef LAB_EXPLORE_HISTORY_H
#define LAB_EXPLORE_HISTORY_H

#include "driver/pipeline.h"
#include "lab/explore/graphs.h"

typedef struct {
    const Function *function;
    json_t *json;                 /* a Unit of page/types.js */
    IntVec rows;                  /* as the latest step left them */
    int graph;                    /* likewise */
    int block_count, value_count; /* likewise */
    json_t *remarks;              /* that wait for their step */
} Unit;

typedef struct {
    Arena *arena;
    Compilation *compilation;
    Graphs *graphs;
    json_t *json; /* a Config of page/types.js */
    VEC(Unit *) units;
    NameTable units_by_name;
    Numbering rows;
    Map identities; /* from a quadruple to its number */
    int remarks_seen;
    IntVec lines;   /* of the source, that rows speak of */
    int64_t weight; /* about the bytes that the page needs for all this */
} History;

/* The compilation is lowered, and no further. `json` gets `rows` and `units`. */
void history_start(History *history, Compilation *compilation, Graphs *graphs, json_t *json);

/* Once the quadruples are optimised. */
void history_finish(History *history);

/* It has outgrown a page, and is incomplete. */
bool history_is_too_long(const History *history);

/* A number from 1 that stays with the quadruple through all passes. */
int quad_identity(History *history, const Quad *quad);

/* The remarks from `remarks_seen` on go to their units' `remarks`. */
void collect_remarks(History *history);

#endif
