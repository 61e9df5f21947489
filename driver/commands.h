/* The commands that lie in the driver. Each takes the words after its name. */
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "support/base.h"

Status compile_main(int count, const char *const *args);
Status run_main(int count, const char *const *args);
Status passes_main(int count, const char *const *args);
Status explain_main(int count, const char *const *args);

/* Whether --help or -h is among the arguments. */
bool wants_help(int count, const char *const *args);

/* Prints one of the texts in driver/help/ on standard output. */
Status print_help(const char *name);

#endif
