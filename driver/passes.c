/* `pclc passes`: the passes, their thresholds and their order, for people and for docs/passes.md.
 */
#include "driver/commands.h"
#include "driver/effect.h"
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

static void print_table(Text *out, bool as_markdown, Arena *arena)
{
    if (as_markdown)
        text_add(out,
                 "| pass | levels | what it does | gcc's names |\n| --- | --- | --- | --- |\n");
    for (const Pass *pass = pass_table; pass < pass_table + PASS_COUNT; pass++) {
        const char *levels = levels_of(pass, arena);
        if (as_markdown)
            text_printf(out, "| [`%s`](../examples/passes/%s.pcl) | %s | %s | %s |\n", pass->name,
                        pass->name, levels, pass->summary, pass->gcc_names);
        else
            text_printf(out, "%-24s  %-30s  %s\n", pass->name, levels, pass->summary);
    }
}

static void print_params(Text *out, bool as_markdown)
{
    if (as_markdown)
        text_add(out, "| parameter | default | range | meaning |\n| --- | --- | --- | --- |\n");
    for (const ParamInfo *param = param_table; param < param_table + PARAM_COUNT; param++)
        text_printf(out,
                    as_markdown ? "| `%s` | %d | %d..%d | %s |\n" : "%-30s %5d  %2d..%-10d %s\n",
                    param->name, param->by_default, param->least, param->most, param->meaning);
}

/* One line that --passes= accepts. That option can switch on passes of the back end too, so those
 * that it names stay. */
static void print_schedule(Text *out, const OptOptions *options, Arena *arena)
{
    StepVec steps = choose_steps(options, arena);
    for (int i = 0; i < options->list.count; i++)
        if (pass_table[options->list.items[i].pass].kind == IN_BACKEND)
            VEC_PUSH(arena, &steps, options->list.items[i]);
    for (int i = 0; i < steps.count; i++)
        text_printf(out, "%s%s", i > 0 ? "," : "", step_name(steps.items[i], arena));
    text_add_char(out, '\n');
}

static Status print_listing(Text *out, Arena *arena, int count, const char *const *args)
{
    bool as_markdown = false, lists_params = false, lists_steps = false;
    StringVec others = {0};
    for (int i = 0; i < count; i++) {
        if (strcmp(args[i], "--markdown") == 0)
            as_markdown = true;
        else if (strcmp(args[i], "--params") == 0)
            lists_params = true;
        else if (strcmp(args[i], "--schedule") == 0)
            lists_steps = true;
        else
            VEC_PUSH(arena, &others, args[i]);
    }
    if (!lists_steps && others.count > 0)
        return usage_error("unknown argument '%s'; see 'pclc passes --help'", others.items[0]);
    if (lists_steps && (lists_params || as_markdown))
        return usage_error("--schedule goes with neither --params nor --markdown");
    Options options = {0};
    if (options_take_all(&options, arena, others.count, others.items) != STATUS_OK)
        return STATUS_USAGE;
    if (asks_for_output(&options))
        return usage_error("--schedule compiles nothing, so it takes no option for an output or a "
                           "report");
    if (lists_steps)
        print_schedule(out, &options.opt, arena);
    else if (lists_params)
        print_params(out, as_markdown);
    else
        print_table(out, as_markdown, arena);
    return STATUS_OK;
}

Status passes_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("passes");
    Arena arena = {0};
    Text out = {0};
    Status status = print_listing(&out, &arena, count, args);
    if (status == STATUS_OK)
        status = output_write("-", &out);
    text_free(&out);
    arena_free(&arena);
    return status;
}
