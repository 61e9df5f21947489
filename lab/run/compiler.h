/* Somebody else's compiler, which is called the course's way: `COMMAND p.pcl`, and then `./a.out`.
 */
#ifndef LAB_RUN_COMPILER_H
#define LAB_RUN_COMPILER_H

#include "support/vec.h"

typedef struct {
    StringVec command;
    const char *folder; /* resolved; the command runs in a copy of it, unless it is NULL */
    StringVec readable; /* what the command needs besides the system's files */
} Compiler;

/* Takes the command as --compiler gives it. Relative paths in it start from the copy of the
 * compiler's folder if it `runs_in_copy`, and otherwise from the current folder. */
Status compiler_set_command(Compiler *compiler, Arena *arena, const char *line, bool runs_in_copy);

/* Looks for the command in the compiler's folder, once that is built. Returns NULL, or why there
 * is none. */
const char *compiler_find_command(Compiler *compiler, Arena *arena);

#endif
