/* Follows each configuration through the compiler, and gathers what the viewer shows. */
#include "lab/explore/data.h"

#include "lab/explore/checks.h"
#include "lab/explore/front.h"
#include "lab/explore/machine.h"
#include "lab/report/escape.h"

enum {
    MAX_QUADS = 30000, /* beyond this it is not worth starting */
    MAX_OFFERED_NAMES = 300
};

typedef struct {
    Arena *arena;
    json_t *page;
    Graphs graphs;
    IntVec needed_lines;
    bool is_too_large;
} Exploration;

static json_t *user_string(const char *string)
{
    return escape_json(string, strlen(string));
}

static int count_selected_quads(const Compilation *compilation)
{
    int count = 0;
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++)
        if (function_is_selected(&compilation->options.opt, functions.items[i]->name))
            for (const Block *block = functions.items[i]->entry; block; block = block->next)
                for (const Quad *quad = block->first; quad; quad = quad->next)
                    count++;
    return count;
}

static json_t *describe_passes(void)
{
    json_t *passes = json_pack("{ss}", "lowering", "turns the syntax tree into quadruples");
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        json_object_set_new(passes, pass_table[pass].name, json_string(pass_table[pass].summary));
    return passes;
}

static json_t *list_names(const Program *program)
{
    json_t *names = json_array();
    for (int i = 0; i < MIN(program->functions.count, MAX_OFFERED_NAMES); i++)
        json_array_append_new(names, json_string(program->functions.items[i]->name));
    return names;
}

/* The compilation is lowered, and no further. */
static Status follow(Exploration *exploration, Compilation *compilation, const char *name)
{
    const OptOptions *options = &compilation->options.opt;
    Graphs *graphs = &exploration->graphs;
    json_t *config = json_pack("{sosi}", "name", user_string(name), "callsBefore",
                               add_call_graph(graphs, compilation->program, options));
    json_array_append_new(json_object_get(exploration->page, "configs"), config);
    History history;
    history_start(&history, compilation, graphs, config);
    Accesses *accesses = follow_accesses(compilation, OP_CHECK_BOUNDS);
    compile_to_quads(compilation);
    history_finish(&history);
    json_object_set_new(config, "checks", describe_checks(accesses));
    json_object_set_new(config, "callsAfter",
                        json_integer(add_call_graph(graphs, compilation->program, options)));
    Status status = record_machine_code(&history);
    for (int i = 0; i < history.lines.count; i++)
        VEC_PUSH(exploration->arena, &exploration->needed_lines, history.lines.items[i]);
    exploration->is_too_large |= history_is_too_long(&history);
    return status;
}

static Status follow_all(Exploration *exploration, const Configurations *configurations)
{
    Status status = STATUS_OK;
    for (int i = 0; i < configurations->count && status == STATUS_OK; i++) {
        Compilation *compilation = configurations->compilations[i];
        status = compile_to_lowered_quads(compilation);
        if (status != STATUS_OK)
            return status;
        json_object_set_new(exploration->page, "names", list_names(compilation->program));
        exploration->is_too_large |= count_selected_quads(compilation) > MAX_QUADS;
        if (!exploration->is_too_large)
            status = follow(exploration, compilation, configurations->names[i]);
    }
    return status;
}

static void finish_page(Exploration *exploration, const Compilation *compilation)
{
    json_t *page = exploration->page;
    if (exploration->is_too_large) {
        const char *advice = compilation->options.opt.function
                                 ? "this subprogram is too large for a page; try a lower level, or "
                                   "'pclc --print-after=NAME'"
                                 : "this program is too large for one page; choose a subprogram "
                                   "with --function=NAME";
        json_array_clear(json_object_get(page, "configs"));
        json_object_set_new(page, "advice", json_string(advice));
        return;
    }
    json_object_set(page, "graphs", exploration->graphs.json);
    describe_source(page, compilation, exploration->needed_lines);
}

Status explore_data(const Configurations *configurations, Arena *arena, json_t **page)
{
    const Compilation *first = configurations->compilations[0];
    Exploration exploration = {arena, .graphs = graphs_new(arena)};
    exploration.page = json_pack("{sosos[]}", "file", user_string(first->name), "passes",
                                 describe_passes(), "configs");
    Status status = follow_all(&exploration, configurations);
    if (status == STATUS_OK)
        finish_page(&exploration, first);
    *page = status == STATUS_OK ? json_incref(exploration.page) : NULL;
    json_decref(exploration.graphs.json);
    json_decref(exploration.page);
    return status;
}
