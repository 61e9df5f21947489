/* `pclc explore`: gathers the data, has its graphs laid out, and writes the page. */
#include "lab/explore/explore.h"

#include "lab/explore/exploration.h"
#include "lab/explore/page.h"
#include "support/os/file.h"
#include "support/os/output.h"

#include <stdio.h>

static void finish_page(Exploration *exploration)
{
    if (exploration->is_too_large) {
        fprintf(stderr, "pclc: note: %s\n", exploration->advice);
        return;
    }
    const char *trouble = lay_out_graphs(&exploration->graphs);
    if (trouble)
        json_object_set_new(exploration->page, "graphTrouble", json_string(trouble));
}

static const char *output_path(Arena *arena, const Options *options)
{
    if (options->output || strcmp(options->input, "-") == 0)
        return options->output ? options->output : "-";
    const char *base = path_base(options->input);
    return arena_printf(arena, "%.*s.html", (int)(path_extension(base) - base), base);
}

static Status explore(const Configurations *configurations, Arena *arena)
{
    const Compilation *first = configurations->compilations[0];
    const char *path = output_path(arena, &configurations->common);
    if (configurations->common.emit != EMIT_COURSE)
        return usage_error("'pclc explore' writes a page, so it takes no -i, -f, -S or --emit");
    if (compilation_language(first) != LANGUAGE_PCL)
        return usage_error("'pclc explore' starts from PCL, which '%s' is not", first->name);
    if (output_check_spares(path, configurations->common.input) != STATUS_OK)
        return STATUS_USAGE;

    Exploration exploration;
    Status status = exploration_make(&exploration, configurations, arena);
    if (status == STATUS_OK) {
        finish_page(&exploration);
        Text html = {0};
        write_page(&html, exploration.page);
        status = output_write(path, &html);
        text_free(&html);
    }
    exploration_free(&exploration);
    return status;
}

Status explore_main(int count, const char *const *args)
{
    return run_on_configurations("explore", explore, count, args);
}
