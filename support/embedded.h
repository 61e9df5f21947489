/* Files that the build copies into pclc, so that the binary works alone. The Makefile lists them
 * in EMBEDDED, and scripts/embed writes the table. */
#ifndef SUPPORT_EMBEDDED_H
#define SUPPORT_EMBEDDED_H

#include "support/base.h"

typedef struct {
    const char *path;  /* as in the source tree: "examples/bench/quicksort.pcl" */
    const char *bytes; /* followed by a NUL */
    size_t length;
} EmbeddedFile;

/* Sorted by path, and ended by a null path. */
extern const EmbeddedFile embedded_files[];

const EmbeddedFile *embedded_find(const char *path);

#endif
