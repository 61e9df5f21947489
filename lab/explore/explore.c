/* `pclc explore`: the viewer and its data, with the graphs laid out, as one file. */
#include "lab/explore/explore.h"

#include "lab/explore/data.h"
#include "lab/explore/layout.h"
#include "lab/explore/page.h"
#include "support/os/file.h"
#include "support/os/output.h"

#include <stdio.h>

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

    json_t *page = NULL;
    Status status = explore_data(configurations, arena, &page);
    if (status != STATUS_OK)
        return status;
    const char *advice = json_string_value(json_object_get(page, "advice"));
    if (advice)
        fprintf(stderr, "pclc: note: %s\n", advice);
    else
        lay_out_graphs(page);
    Text html = {0};
    write_page(&html, page);
    status = output_write(path, &html);
    text_free(&html);
    json_decref(page);
    return status;
}

Status explore_main(int count, const char *const *args)
{
    return run_on_configurations("explore", explore, count, args);
}
