/* Reading the command lines of `fuzz` and `bisect`. */
#include "lab/fuzz/arguments.h"

#include "support/process.h"

Status check_trial_options(const Options *options)
{
    bool prints = options->remarks || options->time_report;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        prints |= options->opt.print_after[pass];
    if (options->output || options->emit != EMIT_COURSE || prints)
        return usage_error("this command runs programs, and takes no option that asks the compiler "
                           "for an output or a report");
    return STATUS_OK;
}

/* `--name=VALUE`, or `-jVALUE`. */
static const char *attached_value(const char *word, const char *name)
{
    bool is_short = strlen(name) == 2;
    return is_short && strncmp(word, name, 2) == 0 && word[2] ? word + 2 : option_value(word, name);
}

static const OwnOption *find_option(const OwnOption *own, const char *word)
{
    while (own->name && strcmp(word, own->name) != 0 &&
           (own->flag || !attached_value(word, own->name)))
        own++;
    return own->name ? own : NULL;
}

static Status take_own(Arena *arena, const OwnOption *option, int count, const char *const *args,
                       int *index)
{
    const char *value = attached_value(args[(*index)++], option->name);
    if (option->flag) {
        *option->flag = true;
        return STATUS_OK;
    }
    if (!value && *index == count)
        return usage_error("%s needs a value", option->name);
    if (!value)
        value = args[(*index)++];
    if (option->number)
        return option_integer(option->name, value, option->least, option->most, option->number);
    if (option->text)
        *option->text = value;
    else
        VEC_PUSH(arena, option->texts, value);
    return STATUS_OK;
}

static Status take_compilers(Arena *arena, Options *options, Text *text, int count,
                             const char *const *args, int *index)
{
    int first = *index;
    const char *input = options->input;
    Status status = options_take(options, arena, count, args, index);
    for (int i = first; i < *index && options->input == input; i++) {
        text_add_char(text, ' ');
        command_quote(text, args[i]);
    }
    return status;
}

Status read_arguments(Arena *arena, const OwnOption *own, CompileWords *compile, int count,
                      const char *const *args)
{
    Text text = {0};
    Status status = STATUS_OK;
    for (int index = 0; index < count && status == STATUS_OK;) {
        const OwnOption *option = find_option(own, args[index]);
        status = option ? take_own(arena, option, count, args, &index)
                        : take_compilers(arena, &compile->options, &text, count, args, &index);
    }
    compile->text = arena_string(arena, text_string(&text), text.length);
    text_free(&text);
    return status == STATUS_OK ? check_trial_options(&compile->options) : status;
}
