/* Telling a mere change of registers from a change of code, in two listings of assembly. */
#ifndef LAB_DIFF_REGISTERS_H
#define LAB_DIFF_REGISTERS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    GENERAL_REGISTERS = 15, /* all but rsp */
    VECTOR_REGISTERS = 32,
    NAMED_REGISTERS = GENERAL_REGISTERS + VECTOR_REGISTERS
};

/* If the word names a register, a name that all of its kind and width share; else NULL. */
const char *register_stem(const char *word, size_t length);

/* By side and register, a number for the value that it holds, or 0 if that is not known. */
typedef struct {
    int values[2][NAMED_REGISTERS];
    int last_value;
} RegisterValues;

/* Steps over a pair of lines that are alike but for their registers, if they read the same values.
 * Returns false, and does nothing, if they do not. */
bool follow_common_line(RegisterValues *known, const char *before, const char *after);

/* Steps over a line that only one side has. */
void follow_changed_line(RegisterValues *known, int side, const char *line);

#endif
