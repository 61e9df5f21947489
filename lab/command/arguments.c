/* Reading the command lines of the subcommands. */
#include "lab/command/arguments.h"

#include "driver/machine.h"
#include "support/os/process.h"

#include <stdlib.h>
#include <string.h>

static const double least_seconds = 0.001;

Status option_real(const char *name, const char *value, double least, double *number)
{
    char *end;
    *number = strtod(value, &end);
    if (end == value || *end || !(*number >= least && *number <= 1e9))
        return usage_error("%s needs a number from %g to 1e9, not '%s'", name, least, value);
    return STATUS_OK;
}

/* ---- A subcommand's own options ---- */

/* `--name=VALUE`, or `-jVALUE`. */
static const char *attached_value(const char *word, const char *name)
{
    bool is_short = strlen(name) == 2;
    return is_short && strncmp(word, name, 2) == 0 && word[2] ? word + 2 : option_value(word, name);
}

const OwnOption *own_option_find(const OwnOption *own, const char *word)
{
    while (own->name && strcmp(word, own->name) != 0 &&
           (own->flag || !attached_value(word, own->name)))
        own++;
    return own->name ? own : NULL;
}

Status own_option_take(Arena *arena, const OwnOption *option, int count, const char *const *args,
                       int *index)
{
    const char *value = attached_value(args[(*index)++], option->name);
    if (option->flag) {
        *option->flag = true;
        return STATUS_OK;
    }
    if (!value && *index < count)
        value = args[(*index)++];
    if (!value || (!*value && strcmp(option->name, "-o") == 0))
        return usage_error("%s needs a value", option->name);

    if (option->take)
        return option->take(arena, option->data, value);
    if (option->seconds)
        return option_real(option->name, value, least_seconds, option->seconds);
    if (option->number)
        return option_integer(option->name, value, option->least, option->most, option->number);
    if (option->text)
        *option->text = value;
    else
        VEC_PUSH(arena, option->texts, value);
    return STATUS_OK;
}

/* ---- The compiler's options ---- */

static Status take_compilers(Arena *arena, CompileWords *compile, Text *text, int count,
                             const char *const *args, int *index)
{
    Options *options = &compile->options;
    int first = *index;
    const char *input = options->input;
    Status status = options_take(options, arena, count, args, index);
    for (int i = first; i < *index && options->input == input; i++) {
        text_add_char(text, ' ');
        command_quote(text, args[i]);
    }
    if (compile->files && options->input) {
        VEC_PUSH(arena, compile->files, options->input);
        options->input = NULL;
    }
    return status;
}

Status read_arguments(Arena *arena, const OwnOption *own, CompileWords *compile, int count,
                      const char *const *args)
{
    Text text = {0};
    Status status = STATUS_OK;
    for (int index = 0; index < count && status == STATUS_OK;) {
        const OwnOption *option = own_option_find(own, args[index]);
        status = option ? own_option_take(arena, option, count, args, &index)
                        : take_compilers(arena, compile, &text, count, args, &index);
    }
    compile->text = arena_string(arena, text_string(&text), text.length);
    text_free(&text);
    return status;
}

Status check_trial_options(const Options *options)
{
    bool prints = options->remarks || options->time_report || options->analyses.count > 0;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        prints |= options->opt.print_after[pass];
    if (options->output || options->emit != EMIT_COURSE || prints)
        return usage_error("this command runs programs, so the compiler's options may only say how "
                           "to compile, and ask for no output or report");
    return check_runs_here(options);
}

Status check_trial_config(Arena *arena, const char *config)
{
    Options options = {0};
    if (options_take_string(&options, arena, config) != STATUS_OK)
        return STATUS_USAGE;
    if (options.input)
        return usage_error("'%s' in --config is not an option", options.input);
    return check_trial_options(&options);
}
