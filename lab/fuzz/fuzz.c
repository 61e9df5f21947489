/* The command line of `pclc fuzz`. lab/fuzz/campaign.c does the work. */
#include "lab/fuzz/fuzz.h"

#include "driver/commands.h"
#include "lab/command/arguments.h"
#include "lab/fuzz/campaign.h"
#include "lab/fuzz/generator/generate.h"
#include "lab/run/folders.h"
#include "support/os/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_SEEDS (INT64_MAX / 4)

enum {
    DEFAULT_COUNT = 200
};

static Status choose_compiler(Arena *arena, Plan *plan, const char *command, const char *folder)
{
    Compiler *compiler = NEW(arena, Compiler);
    plan->compiler = compiler;
    if (folder && !is_folder(folder))
        return usage_error("--compiler-dir needs a folder, and '%s' is none", folder);
    compiler->folder = folder ? path_resolve(arena, folder) : NULL;
    if (command)
        return compiler_set_command(compiler, arena, command, folder != NULL);
    const char *problem = compiler_find_command(compiler, arena);
    return problem ? usage_error("no compiler in '%s': %s", folder, problem) : STATUS_OK;
}

static Status check_plan(Arena *arena, const Plan *plan)
{
    bool chooses_builds = plan->configs.count > 0 || plan->interprets || plan->is_thorough;
    if (plan->compiler && (chooses_builds || *plan->common))
        return usage_error("with --compiler, pclc's own options have no use; put the compiler's "
                           "options into its command");
    if (plan->is_thorough && plan->configs.count > 0)
        return usage_error("--thorough and --config exclude each other");
    Status status = STATUS_OK;
    for (int i = 0; i < plan->configs.count && status == STATUS_OK; i++)
        status = check_trial_config(arena, plan->configs.items[i]);
    return status;
}

/* The folder is made only when there is a finding. That may take hours, so try it now. */
static Status check_output_folder(Arena *arena, const char *folder)
{
    if (mkdir(folder, 0777) == 0)
        rmdir(folder);
    else if (errno != EEXIST || access(arena_printf(arena, "%s/", folder), W_OK) != 0)
        return usage_error("cannot save findings in '%s': %s", folder, strerror(errno));
    return STATUS_OK;
}

static Status take_without(Arena *arena, void *plan, const char *list)
{
    (void)arena;
    return features_take(&((Plan *)plan)->without, list);
}

static Status read_campaign(Arena *arena, Campaign *campaign, bool *prints, int count,
                            const char *const *args)
{
    Plan *plan = &campaign->plan;
    const char *command = NULL, *folder = NULL;
    const OwnOption own[] = {
        {"--seed", .number = &campaign->first_seed, .most = MOST_SEEDS},
        {"--count", .number = &campaign->count, .least = 1, .most = MOST_SEEDS},
        {"--time", .number = &campaign->seconds, .least = 1, .most = INT32_MAX},
        {"--shrink", .number = &campaign->shrink_seconds, .most = INT32_MAX},
        {"-j", .number = &campaign->jobs, .least = 1, .most = 256},
        {"-o", .text = &campaign->output_folder},
        {"--keep-going", .flag = &campaign->keeps_going},
        {"--print", .flag = prints},
        {"--config", .texts = &plan->configs},
        {"--compiler", .text = &command},
        {"--compiler-dir", .text = &folder},
        {"--portable", .flag = &plan->is_portable},
        {"--without", .take = take_without, .data = plan},
        {"--interpret", .flag = &plan->interprets},
        {"--thorough", .flag = &plan->is_thorough},
        {0},
    };
    CompileWords compile = {0};
    if (read_arguments(arena, own, &compile, count, args) != STATUS_OK ||
        check_trial_options(&compile.options) != STATUS_OK)
        return STATUS_USAGE;
    if (compile.options.input)
        return usage_error("'pclc fuzz' makes its own programs, and takes no file such as '%s'",
                           compile.options.input);
    if (!campaign->output_folder)
        campaign->output_folder = "fuzz-findings";
    else if (check_output_folder(arena, campaign->output_folder) != STATUS_OK)
        return STATUS_USAGE;
    plan->common = compile.text;
    if (campaign->count == 0)
        campaign->count = campaign->seconds > 0 ? MOST_SEEDS : DEFAULT_COUNT;
    if ((command || folder) && choose_compiler(arena, plan, command, folder) != STATUS_OK)
        return STATUS_USAGE;
    return check_plan(arena, plan);
}

static Status print_program_of(Arena *arena, const Campaign *campaign)
{
    Text text = {0};
    text_add(&text, generate_program(arena, (uint64_t)campaign->first_seed,
                                     campaign->plan.is_portable, campaign->plan.without));
    Status status = output_write("-", &text);
    text_free(&text);
    return status;
}

Status fuzz_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("fuzz");
    Arena arena = {0};
    Campaign campaign = {.first_seed = 1, .jobs = 1, .shrink_seconds = 120};
    bool prints = false;
    Status status = read_campaign(&arena, &campaign, &prints, count, args);
    if (status == STATUS_OK)
        status = prints ? print_program_of(&arena, &campaign) : campaign_run(&campaign);
    arena_free(&arena);
    return status;
}
