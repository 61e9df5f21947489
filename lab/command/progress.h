/* A line on a terminal that tells how far a long command has come. */
#ifndef LAB_COMMAND_PROGRESS_H
#define LAB_COMMAND_PROGRESS_H

#include "support/base.h"

/* Replaces the line on standard error, if that is a terminal. Clear it before any other output. */
void progress_show(const char *format, ...) PRINTF_LIKE(1, 2);
void progress_clear(void);

#endif
