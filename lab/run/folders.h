/* Folders whose contents are not ours: listing, copying and removing them, whatever they hold. */
#ifndef LAB_RUN_FOLDERS_H
#define LAB_RUN_FOLDERS_H

#include "support/map.h"
#include "support/vec.h"

#include <time.h>

const char *path_join(Arena *arena, const char *folder, const char *name);

/* The absolute path without symbolic links, or NULL if there is no such file. */
const char *path_resolve(Arena *arena, const char *path);

/* Of a resolved path. */
const char *path_parent(Arena *arena, const char *path);

/* The base name without its extension. */
const char *path_stem(Arena *arena, const char *path);

/* Whether `path`, which may be NULL, is the folder or lies under it. Both are resolved. */
bool path_is_within(const char *path, const char *folder);

bool is_link(const char *path);

/* These three follow symbolic links. */
bool is_folder(const char *path);
bool is_file(const char *path);
bool is_executable(const char *path);

/* The absolute folders of $PATH. */
StringVec search_path(Arena *arena);

/* The names in a folder in the order of strcmp, without the hidden ones. Fails as opendir does. */
bool folder_list(Arena *arena, const char *path, StringVec *names);

struct stat;

/* Visits all that lies under a folder, in no set order, without .git. Follows no link. */
void folder_walk(const char *path,
                 void (*visit)(void *data, const char *path, const struct stat *status),
                 void *data);

/* Makes a new file. */
bool file_copy(const char *from, const char *to);

typedef struct {
    const NameTable *left_out; /* resolved paths */
    bool links_large_files;    /* which is safe only if nothing can write through the links */
} CopyRules;

/* Copies what is in the resolved path `from` into the folder `to`, without what cannot be read.
 * Symbolic links are copied and never followed. Returns false if the disk is full. */
bool folder_copy(const char *from, const char *to, CopyRules rules);

/* Makes a used copy as folder_copy made it, which costs far less than a new one. It has been in use
 * `since` that time on CLOCK_REALTIME_COARSE, which stamps files. Returns false if it cannot. */
bool folder_restore(const char *from, const char *to, CopyRules rules, struct timespec since);

/* As folder_remove, but also where folders are locked, or nest deeper than a path can say. */
void folder_destroy(const char *path);

#endif
