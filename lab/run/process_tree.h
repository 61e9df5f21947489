/* The processes that descend from this one. */
#ifndef LAB_RUN_PROCESS_TREE_H
#define LAB_RUN_PROCESS_TREE_H

#include "support/vec.h"

/* From now on a descendant whose parent ends becomes our child, so none can leave the tree,
 * whatever it does to its group or session. */
void process_tree_adopt_orphans(void);

typedef struct {
    int processes;
    int64_t bytes; /* resident */
    double cpu_seconds;
    bool is_busy; /* one of them runs, or waits for a processor or a disk */
} TreeUsage;

TreeUsage process_tree_usage(void);

/* The ids of this process's own children. */
IntVec process_tree_children(Arena *arena);

/* Ends every descendant, but for the children in `spared` and what descends from them. */
void process_tree_end(IntVec spared);

#endif
