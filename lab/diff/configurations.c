/* Each --config lies on top of the options that stand outside any. */
#include "lab/diff/configurations.h"

#include "driver/commands.h"
#include "driver/machine.h"
#include "lab/command/arguments.h"
#include "support/os/output.h"
#include "support/os/process.h"

static bool changes_code(const char *word)
{
    return (word[0] == '-' && word[1] && strchr("Ofm", word[1]) && strcmp(word, "-f") != 0) ||
           option_value(word, "--passes") || option_value(word, "--param") ||
           option_value(word, "--backend");
}

/* A configuration with no options of its own goes by the common ones. */
static const char *name_by_words(Arena *arena, const CompileWords *common)
{
    StringVec words = {0};
    command_split(arena, common->text, &words);
    const char *name = NULL;
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strcmp(word, "--param") == 0 && i + 1 < words.count)
            word = arena_printf(arena, "--param=%s", words.items[++i]);
        if (changes_code(word))
            name = name ? arena_printf(arena, "%s %s", name, word) : word;
    }
    return name ? name : level_name(common->options.opt.level);
}

/* The file is read once, since it may be standard input. */
static Status add_configuration(Configurations *configurations, Arena *arena, const char *config)
{
    const Options *common = &configurations->common;
    Options options = *common;
    options.input = NULL;
    if (options_take_string(&options, arena, config) != STATUS_OK)
        return STATUS_USAGE;
    if (options.analyses.count > 0 || options.prints_rounds)
        return usage_error(
            "--print shows a single compilation, as in 'pclc --print=loops -i FILE'");
    if (options.input || options.output != common->output || options.emit != common->emit ||
        options.language != common->language || options.opt.function != common->opt.function)
        return usage_error("--config='%s' may hold only options that change the code", config);
    options.input = common->input;
    options.remarks = true;
    prefer_own_back_end(&options);

    const Compilation *first = configurations->compilations[0];
    options.warnings.silent |= first != NULL;
    Compilation *compilation =
        first ? compilation_new(&options, first->name, text_string(&first->source),
                                first->source.length)
              : compilation_open(&options);
    if (!compilation)
        return STATUS_USAGE;
    configurations->compilations[configurations->count++] = compilation;
    return STATUS_OK;
}

static Status open_configurations(Configurations *configurations, Arena *arena, const char *command,
                                  int count, const char *const *args)
{
    StringVec configs = {0};
    const OwnOption own[] = {{"--config", .texts = &configs}, {0}};
    CompileWords words = {0};
    if (read_arguments(arena, own, &words, count, args) != STATUS_OK)
        return STATUS_USAGE;
    configurations->common = words.options;
    const Options *common = &configurations->common;
    if (!common->input)
        return usage_error("no input file; see 'pclc %s --help'", command);
    if (configs.count > MAX_CONFIGURATIONS)
        return usage_error("'pclc %s' compares two configurations, not %d", command, configs.count);
    if (common->output && output_check_spares(common->output, common->input) != STATUS_OK)
        return STATUS_USAGE;
    if (configs.count == 0)
        VEC_PUSH(arena, &configs, "");
    Status status = STATUS_OK;
    for (int i = 0; i < configs.count && status == STATUS_OK; i++) {
        const char *config = configs.items[i];
        configurations->names[i] = *config ? config : name_by_words(arena, &words);
        status = add_configuration(configurations, arena, config);
    }
    return status;
}

Status run_on_configurations(const char *command, ConfigurationsJob *job, int count,
                             const char *const *args)
{
    if (wants_help(count, args))
        return print_help(command);
    Arena arena = {0};
    Configurations configurations = {0};
    Status status = open_configurations(&configurations, &arena, command, count, args);
    if (status == STATUS_OK)
        status = job(&configurations, &arena);
    for (int i = 0; i < configurations.count; i++)
        compilation_free(configurations.compilations[i]);
    arena_free(&arena);
    return status;
}
