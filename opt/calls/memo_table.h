/* A function's version that looks its calls up in a table. memoize.c says when that is right. */
#ifndef OPT_CALLS_MEMO_TABLE_H
#define OPT_CALLS_MEMO_TABLE_H

#include "opt/pass.h"

enum {
    MAX_KEYS = 6,
    MAX_COUNTERS = 2
};

typedef struct {
    Function *function;
    QuadVec call_sites; /* that are to use the table */
    /* Its calls of itself use the table, and each call from outside starts an epoch. Otherwise
     * there is only one epoch. */
    bool is_tree;
    int keys[MAX_KEYS], key_count; /* indexes of parameters */
    Value *counters[MAX_COUNTERS]; /* their addresses */
    int counter_count;
} MemoPlan;

void add_memo_table(const PassContext *context, const MemoPlan *plan);

#endif
