/* `pclc passes`: the pass table, for people and for docs/passes.md. */
#include "driver/commands.h"
#include "opt/table.h"
#include "support/os/output.h"

/* "-O2 -O3 -Os -Ofast" */
static const char *levels_of(const Pass *pass, Arena *arena)
{
    static const Level order[] = {LEVEL_0, LEVEL_1, LEVEL_2, LEVEL_3, LEVEL_S, LEVEL_G, LEVEL_FAST};
    const char *levels = "";
    for (int i = 0; i < COUNT_OF(order); i++)
        if (pass->levels >> order[i] & 1)
            levels =
                arena_printf(arena, "%s%s%s", levels, *levels ? " " : "", level_name(order[i]));
    return levels;
}

static void print_table(Text *out, bool as_markdown)
{
    Arena arena = {0};
    if (as_markdown)
        text_add(out,
                 "| pass | levels | what it does | gcc's names |\n| --- | --- | --- | --- |\n");
    for (const Pass *pass = pass_table; pass < pass_table + PASS_COUNT; pass++) {
        const char *levels = levels_of(pass, &arena);
        if (as_markdown)
            text_printf(out, "| [`%s`](../examples/passes/%s.pcl) | %s | %s | %s |\n", pass->name,
                        pass->name, levels, pass->summary, pass->gcc_names);
        else
            text_printf(out, "%-24s  %-30s  %s\n", pass->name, levels, pass->summary);
    }
    arena_free(&arena);
}

static void print_params(Text *out, bool as_markdown)
{
    if (as_markdown)
        text_add(out, "| parameter | default | range | meaning |\n| --- | --- | --- | --- |\n");
    for (const ParamInfo *param = param_table; param < param_table + PARAM_COUNT; param++)
        text_printf(out,
                    as_markdown ? "| `%s` | %d | %d..%d | %s |\n" : "%-30s %5d  %2d..%-6d %s\n",
                    param->name, param->by_default, param->least, param->most, param->meaning);
}

Status passes_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("passes");
    bool as_markdown = false, lists_params = false;
    for (int i = 0; i < count; i++) {
        if (strcmp(args[i], "--markdown") == 0)
            as_markdown = true;
        else if (strcmp(args[i], "--params") == 0)
            lists_params = true;
        else
            return usage_error("unknown argument '%s'; see 'pclc passes --help'", args[i]);
    }
    Text out = {0};
    (lists_params ? print_params : print_table)(&out, as_markdown);
    Status status = output_write("-", &out);
    text_free(&out);
    return status;
}
