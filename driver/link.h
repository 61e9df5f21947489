/* From assembly to an executable, with the system's `cc`. */
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include "support/embedded.h"
#include "support/text.h"

/* The run-time library, as an object file. */
const EmbeddedFile *runtime_object(void);

/* Assembles `count` texts, links them with the runtime, and writes `path` in place. `user_file`
 * names the assembly if a user wrote it, and is NULL if pclc did; that decides whose fault a
 * refusal is. */
Status link_executable(const Text *assemblies, int count, const char *user_file, const char *path);

#endif
