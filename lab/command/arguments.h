/* The command line of a subcommand: a table of its own options, and any of the compiler's. */
#ifndef LAB_COMMAND_ARGUMENTS_H
#define LAB_COMMAND_ARGUMENTS_H

#include "driver/options.h"

/* Exactly one of the places for a value is set. Tables end with a null name. */
typedef struct {
    const char *name;
    bool *flag;
    const char **text;
    StringVec *texts; /* for a repeatable option */
    double *seconds;
    int64_t *number, least, most;
    Status (*take)(Arena *arena, void *data, const char *value);
    void *data;
} OwnOption;

/* The option that `word` names or begins with, or NULL. */
const OwnOption *own_option_find(const OwnOption *own, const char *word);

/* Takes the option at args[*index] and steps past it. Its value follows an `=` or a single letter,
 * as in `-j4`, or is the next word. */
Status own_option_take(Arena *arena, const OwnOption *option, int count, const char *const *args,
                       int *index);

typedef struct {
    StringVec *files; /* if the caller sets it, takes any number in place of options.input */
    Options options;
    const char *text; /* the options as typed, without any file, each word after a blank */
} CompileWords;

Status read_arguments(Arena *arena, const OwnOption *own, CompileWords *compile, int count,
                      const char *const *args);

/* Reports options that choose an output or print a report, which would disturb a trial. */
Status check_trial_options(const Options *options);

/* The same for the value of a --config, which may name no file either. */
Status check_trial_config(Arena *arena, const char *config);

/* Reads the value of option `name` as a number from `least` to 1e9, or reports that it is none. */
Status option_real(const char *name, const char *value, double least, double *number);

#endif
