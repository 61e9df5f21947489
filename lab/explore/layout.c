/* Running Graphviz. The page draws the graphs itself, in its own colours, so it takes only the
 * coordinates, in Graphviz's `plain` format. */
#include "lab/explore/layout.h"

#include "support/os/file.h"
#include "support/os/process.h"
#include "support/os/workspace.h"

#include <stdlib.h>

/* Graphviz takes time that grows with the square of a graph's size. The budget is a sum of such
 * squares, worth about a second; it is no clock, so the same input gives the same page. */
enum {
    BUDGET = 3000000,
    COST_OF_ANY_GRAPH = 2000,
    TIMEOUT_SECONDS = 30
};

typedef struct {
    json_t *json;
    int index;
    int size; /* nodes and edges */
    bool is_vital;
} Candidate;

typedef VEC(Candidate) CandidateVec;

static Candidate candidate_at(const json_t *graphs, int index)
{
    json_t *graph = json_array_get(graphs, (size_t)index);
    const json_t *nodes = json_object_get(graph, "nodes");
    int size = 0;
    for (size_t i = 0; i < json_array_size(nodes); i++)
        size += 1 + (int)json_array_size(json_array_get(json_array_get(nodes, i), 1));
    return (Candidate){graph, index, size, json_object_get(graph, "isVital") != NULL};
}

static int compare_urgency(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->is_vital != b->is_vital)
        return b->is_vital - a->is_vital;
    return a->size != b->size ? a->size - b->size : a->index - b->index;
}

static CandidateVec choose_graphs(const json_t *graphs, Arena *arena)
{
    CandidateVec all = {0}, chosen = {0};
    for (int i = 0; i < (int)json_array_size(graphs); i++)
        VEC_PUSH(arena, &all, candidate_at(graphs, i));
    if (all.items)
        qsort(all.items, (size_t)all.count, sizeof(Candidate), compare_urgency);
    int64_t budget = BUDGET;
    for (int i = 0; i < all.count; i++) {
        int64_t cost = COST_OF_ANY_GRAPH + (int64_t)all.items[i].size * all.items[i].size;
        if (cost <= budget) {
            budget -= cost;
            VEC_PUSH(arena, &chosen, all.items[i]);
        }
    }
    return chosen;
}

static void read_layouts(CandidateVec chosen, const char *plain)
{
    static const char last_line[] = "\nstop\n";
    const char *end = NULL;
    for (int i = 0; i < chosen.count && (end = strstr(plain, last_line)); i++) {
        json_object_set_new(chosen.items[i].json, "plain",
                            json_stringn(plain, (size_t)(end - plain)));
        plain = end + strlen(last_line);
    }
}

static const char *run_graphviz(CandidateVec chosen, const char *path)
{
    ProcessResult result = process_run(&(Command){.argv = (const char *[]){"dot", "-Tplain", NULL},
                                                  .input_path = path,
                                                  .timeout = TIMEOUT_SECONDS});
    read_layouts(chosen, text_string(&result.out));
    const char *trouble = NULL;
    if (result.end == PROCESS_NOT_STARTED)
        trouble = "A better drawing needs Graphviz. Install it (on Debian and Ubuntu: "
                  "sudo apt install graphviz) and make the page again.";
    else if (!process_succeeded(&result))
        trouble = "Graphviz's dot failed to lay out this graph.";
    process_result_free(&result);
    return trouble;
}

void lay_out_graphs(json_t *page)
{
    const json_t *graphs = json_object_get(page, "graphs");
    const char *trouble = "There was no room for Graphviz's input in the temporary folder.";
    Workspace workspace;
    if (workspace_open(&workspace) == STATUS_OK) {
        CandidateVec chosen = choose_graphs(graphs, &workspace.arena);
        Text input = {0};
        for (int i = 0; i < chosen.count; i++)
            text_add(&input, json_string_value(json_object_get(chosen.items[i].json, "dot")));
        const char *path = workspace_path(&workspace, "graphs.dot");
        if (file_write(path, text_string(&input), input.length))
            trouble = run_graphviz(chosen, path);
        text_free(&input);
    }
    workspace_close(&workspace);
    if (trouble)
        json_object_set_new(page, "graphTrouble", json_string(trouble));
    for (size_t i = 0; i < json_array_size(graphs); i++)
        json_object_del(json_array_get(graphs, i), "dot");
}
