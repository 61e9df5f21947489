/* Whole files, and temporary folders. Functions that can fail return false and leave the reason
 * in errno. */
#ifndef SUPPORT_OS_FILE_H
#define SUPPORT_OS_FILE_H

#include "support/arena.h"
#include "support/text.h"

/* Appends the file, or standard input for "-", to `text`. Stops soon after `limit` bytes, so a
 * length above the limit means that the file is too large. */
bool file_read(const char *path, size_t limit, Text *text);

/* Creates or overwrites the file in place. For a user's files, see support/os/output.h. */
bool file_write(const char *path, const char *bytes, size_t length);
bool descriptor_write(int file, const char *bytes, size_t length);

/* Whether the path leads to a plain file, and not to a device, a pipe or nothing. */
bool is_regular_file(const char *path);

/* Where writing to the path would land, past symbolic links and `..`. The file need not exist. */
const char *path_destination(Arena *arena, const char *path);

/* A new private folder under $TMPDIR, or NULL. */
const char *temp_folder_create(Arena *arena);

/* Makes the folder in which the path lies, unless it is there. The folder above that must be. */
bool make_folder_of(Arena *arena, const char *path);

/* Removes a folder with all that is in it. */
void folder_remove(const char *path);

/* "dir/p.pcl" gives "p.pcl", and ".pcl"; the extension is "" where there is none. */
const char *path_base(const char *path);
const char *path_extension(const char *path);

/* In any letter case. */
bool has_extension(const char *path, const char *extension);

#endif
