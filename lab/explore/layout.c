/* Running Graphviz, and reading its `plain` format. The page draws the graphs itself, in its own
 * colours, so only the coordinates are kept. */
#include "lab/explore/graphs.h"

#include "support/os/file.h"
#include "support/os/process.h"
#include "support/os/workspace.h"

#include <math.h>
#include <stdlib.h>

/* Graphviz takes time that grows with the square of a graph's size. The budget is a sum of such
 * squares, worth about a second; it is no clock, so the same input gives the same page. */
enum {
    BUDGET = 3000000,
    COST_OF_ANY_GRAPH = 2000,
    TIMEOUT_SECONDS = 30,
    POINTS_PER_INCH = 72
};

static int64_t cost_of(const Graph *graph)
{
    return COST_OF_ANY_GRAPH + (int64_t)graph->size * graph->size;
}

static int compare_urgency(const void *left, const void *right)
{
    const Graph *a = *(Graph *const *)left, *b = *(Graph *const *)right;
    if (a->is_vital != b->is_vital)
        return b->is_vital - a->is_vital;
    return a->size != b->size ? a->size - b->size : (a > b) - (a < b);
}

typedef VEC(Graph *) GraphVec;

static GraphVec choose_graphs(Graphs *graphs, Arena *arena)
{
    GraphVec all = {0}, chosen = {0};
    for (int i = 0; i < graphs->list.count; i++)
        VEC_PUSH(arena, &all, &graphs->list.items[i]);
    if (all.items)
        qsort(all.items, (size_t)all.count, sizeof(Graph *), compare_urgency);
    int64_t budget = BUDGET;
    for (int i = 0; i < all.count; i++) {
        if (cost_of(all.items[i]) <= budget) {
            budget -= cost_of(all.items[i]);
            VEC_PUSH(arena, &chosen, all.items[i]);
        }
    }
    return chosen;
}

/* Appends the next `count` numbers of a line, each times `scale`. */
static void read_numbers(json_t *array, char **rest, long count, int scale)
{
    for (long i = 0; i < count; i++)
        json_array_append_new(array, json_integer(lround(strtod(*rest, rest) * scale)));
}

/* Exchanges the two ends, and reverses the points. */
static json_t *turned_curve(json_t *curve)
{
    json_t *turned = json_pack("[OO]", json_array_get(curve, 1), json_array_get(curve, 0));
    for (size_t x = json_array_size(curve) - 2; x >= 2; x -= 2) {
        json_array_append(turned, json_array_get(curve, x));
        json_array_append(turned, json_array_get(curve, x + 1));
    }
    return turned;
}

/* `graph SCALE W H`, `node ID X Y W H ...` or `edge FROM TO N X1 Y1 ... STYLE COLOUR`. */
static void read_line(json_t *layout, char *line)
{
    char *rest = line + strcspn(line, " ");
    json_t *numbers = json_array();
    if (strncmp(line, "graph ", 6) == 0) {
        strtod(rest, &rest);
        read_numbers(json_object_get(layout, "size"), &rest, 2, POINTS_PER_INCH);
    } else if (strncmp(line, "node ", 5) == 0) {
        read_numbers(numbers, &rest, 1, 1);
        read_numbers(numbers, &rest, 4, POINTS_PER_INCH);
        json_array_append(json_object_get(layout, "boxes"), numbers);
    } else if (strncmp(line, "edge ", 5) == 0) {
        read_numbers(numbers, &rest, 2, 1);
        long point_count = strtol(rest, &rest, 10);
        read_numbers(numbers, &rest, 2 * point_count, POINTS_PER_INCH);
        json_array_append_new(json_object_get(layout, "curves"), strstr(rest, TURNED_STYLE)
                                                                     ? turned_curve(numbers)
                                                                     : json_incref(numbers));
    }
    json_decref(numbers);
}

static void read_layouts(GraphVec chosen, char *plain)
{
    int index = 0;
    json_t *layout = NULL;
    for (char *line; index < chosen.count && (line = strsep(&plain, "\n"));) {
        if (!layout)
            layout = json_pack("{s[]s[]s[]}", "size", "boxes", "curves");
        read_line(layout, line);
        if (strcmp(line, "stop") == 0) {
            json_object_set_new(chosen.items[index++]->json, "layout", layout);
            layout = NULL;
        }
    }
    json_decref(layout);
}

static const char *run_graphviz(GraphVec chosen, const char *path)
{
    ProcessResult result = process_run(&(Command){.argv = (const char *[]){"dot", "-Tplain", NULL},
                                                  .input_path = path,
                                                  .timeout = TIMEOUT_SECONDS});
    read_layouts(chosen, result.out.bytes);
    const char *trouble = NULL;
    if (result.end == PROCESS_NOT_STARTED)
        trouble = "Drawing this graph needs Graphviz. Install it (on Debian and Ubuntu: "
                  "sudo apt install graphviz) and make the page again.";
    else if (!process_succeeded(&result))
        trouble = "Graphviz's dot failed to lay out this graph.";
    process_result_free(&result);
    return trouble;
}

const char *lay_out_graphs(Graphs *graphs)
{
    const char *trouble = "There was no room for Graphviz's input in the temporary folder.";
    Workspace workspace;
    if (workspace_open(&workspace) == STATUS_OK) {
        GraphVec chosen = choose_graphs(graphs, &workspace.arena);
        Text input = {0};
        for (int i = 0; i < chosen.count; i++)
            text_add(&input, chosen.items[i]->dot);
        const char *path = workspace_path(&workspace, "graphs.dot");
        if (file_write(path, text_string(&input), input.length))
            trouble = run_graphviz(chosen, path);
        text_free(&input);
    }
    workspace_close(&workspace);
    return trouble;
}
