/* The command lines of `fuzz` and `bisect`: a few options of their own, and any of the compiler's.
 */
#ifndef LAB_FUZZ_ARGUMENTS_H
#define LAB_FUZZ_ARGUMENTS_H

#include "driver/options.h"

/* Exactly one of the pointers is set. Tables end with a null name. */
typedef struct {
    const char *name;
    bool *flag;
    const char **text;
    StringVec *texts; /* for a repeatable option */
    int64_t *number;
    int64_t least, most;
} OwnOption;

typedef struct {
    Options options;
    const char *text; /* the same without the file, each word after a blank */
} CompileWords;

Status read_arguments(Arena *arena, const OwnOption *own, CompileWords *compile, int count,
                      const char *const *args);

/* Reports options that choose an output or print a report, which would disturb a trial. */
Status check_trial_options(const Options *options);

#endif
