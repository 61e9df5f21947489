/* From assembly to an executable, with a C compiler for the target. */
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include "support/command_line.h"
#include "target/target.h"

/* Appends the words of the command that assembles and links: $PCLC_CC, or else `cc` for the host
 * and Debian's cross compiler for the other target. */
Status cc_command(Arena *arena, Target target, StringVec *words);

/* Appends the run-time library, as an object file. */
Status runtime_object(Target target, Text *out);

/* Assembles `count` texts, links them with the runtime, and writes `path` in place. `user_file`
 * names the assembly if a user wrote it, and is NULL if pclc did; that decides whose fault a
 * refusal is. */
Status link_executable(Target target, const Text *assemblies, int count, const char *user_file,
                       const char *path);

#endif
