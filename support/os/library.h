/* Shared libraries that are loaded when they are first needed.
 *
 * Linking pclc with LLVM or libarchive would make every compilation wait for them to load, and
 * take their address space. So a user of such a library calls it through a table of pointers:
 *
 *     typedef struct { LIBRARY_POINTER(archive_read_new); } Table;
 *     static const LibraryFunction functions[] = {LIBRARY_FUNCTION(Table, archive_read_new)};
 */
#ifndef SUPPORT_OS_LIBRARY_H
#define SUPPORT_OS_LIBRARY_H

#include "support/base.h"

typedef struct {
    const char *symbol;
    size_t offset; /* of its pointer in the table */
} LibraryFunction;

/* A pointer with the name and the type that the library's own header gives the function. */
#define LIBRARY_POINTER(name) __typeof__(name) *(name) /* NOLINT(bugprone-macro-parentheses) */
#define LIBRARY_FUNCTION(Table, name) \
    {                                 \
#name, offsetof(Table, name)  \
    }

bool library_is_loaded(const char *name);

/* Fills the table from the library of that name, which stays loaded. Returns NULL, or else what
 * went wrong. */
const char *library_load(const char *name, const LibraryFunction *functions, int count,
                         void *table);

#endif
