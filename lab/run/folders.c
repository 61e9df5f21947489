/* Listing, copying and removing folders. */
#include "lab/run/folders.h"

#include "support/os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGE_FILE = 1 << 20
};

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    bool has_slash = !*folder || folder[strlen(folder) - 1] == '/';
    return arena_printf(arena, "%s%s%s", folder, has_slash ? "" : "/", name);
}

const char *path_resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_string(arena, resolved, strlen(resolved)) : NULL;
}

const char *path_parent(Arena *arena, const char *path)
{
    return arena_string(arena, path, (size_t)MAX(path_base(path) - path - 1, 1));
}

const char *path_stem(Arena *arena, const char *path)
{
    return arena_string(arena, path_base(path), (size_t)(path_extension(path) - path_base(path)));
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return path && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_executable(const char *path)
{
    return is_file(path) && access(path, X_OK) == 0;
}

StringVec search_path(Arena *arena)
{
    StringVec folders = {0};
    const char *path = getenv("PATH");
    for (const char *next = path ? path : "/usr/bin:/bin"; *next; next += *next == ':') {
        size_t length = strcspn(next, ":");
        if (*next == '/')
            VEC_PUSH(arena, &folders, arena_string(arena, next, length));
        next += length;
    }
    return folders;
}

/* The next name other than `.` and `..`, or NULL. */
static const char *next_name(DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool folder_list(Arena *arena, const char *path, StringVec *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const char *name; (name = next_name(folder));)
        if (name[0] != '.' && strcmp(name, "__MACOSX") != 0)
            VEC_PUSH(arena, names, arena_string(arena, name, strlen(name)));
    closedir(folder);
    if (names->count > 0)
        qsort((void *)names->items, (size_t)names->count, sizeof *names->items, compare_names);
    return true;
}

void folder_walk(const char *path,
                 void (*visit)(void *data, const char *path, const struct stat *status), void *data)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    Arena arena = {0};
    for (const char *name; (name = next_name(folder)); arena_reset(&arena)) {
        const char *inner = path_join(&arena, path, name);
        struct stat status;
        if (strcmp(name, ".git") == 0 || lstat(inner, &status) != 0)
            continue;
        visit(data, inner, &status);
        if (S_ISDIR(status.st_mode))
            folder_walk(inner, visit, data);
    }
    arena_free(&arena);
    closedir(folder);
}

/* ---- Copying ---- */

/* Archives often lose the permission to execute, so a copy of what is plainly a program has it. */
static mode_t mode_of_copy(int file, const char *path, const struct stat *status)
{
    char start[5] = {0};
    bool is_program = (status->st_mode & S_IXUSR) ||
                      (pread(file, start, 4, 0) > 0 && strncmp(start, "#!", 2) == 0) ||
                      (strcmp(start, "\177ELF") == 0 && !*path_extension(path));
    return is_program ? 0755 : 0644;
}

/* The copy keeps the original's times, by which `make` decides what to rebuild. */
static bool copy_file(const char *from, const char *to, const struct stat *status)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    int target =
        open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_of_copy(source, from, status));
    ssize_t count = target;
    if (target >= 0) {
        while ((count = sendfile(target, source, NULL, INT_MAX)) > 0)
            continue;
        futimens(target, (struct timespec[]){status->st_atim, status->st_mtim});
        close(target);
    }
    close(source);
    return count == 0;
}

bool file_copy(const char *from, const char *to)
{
    struct stat status;
    return stat(from, &status) == 0 && copy_file(from, to, &status);
}

static bool copy_link(const char *from, const char *to)
{
    char target[PATH_MAX] = {0};
    return readlink(from, target, sizeof target - 1) > 0 && symlink(target, to) == 0;
}

static bool copy_entry(const char *from, const char *to, CopyRules rules)
{
    struct stat status;
    if (name_find(rules.left_out, from, strlen(from)) || lstat(from, &status) != 0)
        return true;
    bool copied = true;
    if (S_ISDIR(status.st_mode))
        copied = mkdir(to, 0755) == 0 && folder_copy(from, to, rules);
    else if (S_ISLNK(status.st_mode))
        copied = copy_link(from, to);
    else if (S_ISREG(status.st_mode) && status.st_size >= LARGE_FILE && rules.links_large_files &&
             ((status.st_mode & S_IXUSR) || *path_extension(from))) /* else it may need a run bit */
        copied = symlink(from, to) == 0;
    else if (S_ISREG(status.st_mode))
        copied = copy_file(from, to, &status);
    return copied || (errno != ENOSPC && errno != EDQUOT);
}

bool folder_copy(const char *from, const char *to, CopyRules rules)
{
    DIR *folder = opendir(from);
    if (!folder)
        return true;
    Arena arena = {0};
    bool copied = true;
    for (const char *name; copied && (name = next_name(folder));)
        if (strcmp(name, ".git") != 0)
            copied = copy_entry(path_join(&arena, from, name), path_join(&arena, to, name), rules);
    arena_free(&arena);
    closedir(folder);
    return copied;
}

/* ---- Restoring ---- */

static bool is_earlier(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* No program can set back a file's time of change. The time of modification is compared too, for
 * file systems whose stamps are too coarse to show a change. */
static bool is_untouched(const struct stat *original, const struct stat *copy,
                         struct timespec since)
{
    return !S_ISDIR(copy->st_mode) && is_earlier(copy->st_ctim, since) &&
           (S_ISLNK(copy->st_mode) ||
            (copy->st_size == original->st_size && copy->st_mtime == original->st_mtime));
}

/* Leaves the entry as it should be, or else missing. */
static bool restore_entry(const char *from, const char *to, CopyRules rules, struct timespec since)
{
    struct stat original, copy;
    if (lstat(to, &copy) != 0)
        return false;
    bool belongs = strcmp(path_base(from), ".git") != 0 &&
                   !name_find(rules.left_out, from, strlen(from)) && lstat(from, &original) == 0;
    if (belongs && S_ISDIR(original.st_mode) && S_ISDIR(copy.st_mode))
        return folder_restore(from, to, rules, since);
    if ((belongs && is_untouched(&original, &copy, since)) || unlink(to) == 0)
        return true;
    folder_destroy(to);
    return lstat(to, &copy) != 0;
}

bool folder_restore(const char *from, const char *to, CopyRules rules, struct timespec since)
{
    struct stat status;
    bool is_open =
        lstat(to, &status) == 0 && S_ISDIR(status.st_mode) && (status.st_mode & S_IRWXU) == S_IRWXU;
    DIR *folder = is_open ? opendir(to) : NULL;
    if (!folder)
        return false;
    Arena arena = {0};
    bool is_done = true;
    for (const char *name; is_done && (name = next_name(folder));)
        is_done =
            restore_entry(path_join(&arena, from, name), path_join(&arena, to, name), rules, since);
    closedir(folder);
    folder = is_done ? opendir(from) : NULL;
    for (const char *name; folder && is_done && (name = next_name(folder));)
        if (strcmp(name, ".git") != 0 && lstat(path_join(&arena, to, name), &status) != 0)
            is_done = copy_entry(path_join(&arena, from, name), path_join(&arena, to, name), rules);
    if (folder)
        closedir(folder);
    arena_free(&arena);
    return is_done;
}

/* ---- Removing ---- */

static bool remove_at(int folder, const char *name)
{
    return unlinkat(folder, name, 0) == 0 || unlinkat(folder, name, AT_REMOVEDIR) == 0;
}

/* Returns whether it is a folder that is now open to its owner. */
static bool unlock_folder(int parent, const char *name)
{
    struct stat status;
    return fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode) &&
           fchmodat(parent, name, 0700, 0) == 0;
}

static DIR *open_folder(int parent, const char *name)
{
    unlock_folder(parent, name);
    int file = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return file < 0 ? NULL : fdopendir(file);
}

/* Removes the folder `name` of `top`. Its own subfolders are moved up into `top` for a later round,
 * so no depth of nesting needs a long path or a deep recursion. */
static bool dissolve(int top, const char *name, uint64_t *move_count)
{
    DIR *folder = open_folder(top, name);
    if (!folder)
        return false;
    for (const char *inner; (inner = next_name(folder));) {
        if (remove_at(dirfd(folder), inner))
            continue;
        unlock_folder(dirfd(folder), inner);
        char new_name[32];
        snprintf(new_name, sizeof new_name, "moved-%ju", (uintmax_t)++ * move_count);
        renameat(dirfd(folder), inner, top, new_name);
    }
    closedir(folder);
    return remove_at(top, name);
}

void folder_destroy(const char *path)
{
    DIR *top = open_folder(AT_FDCWD, path);
    if (!top)
        return;
    uint64_t move_count = 0;
    for (bool has_shrunk = true; has_shrunk && rmdir(path) != 0; rewinddir(top)) {
        has_shrunk = false;
        for (const char *name; (name = next_name(top));)
            has_shrunk |= remove_at(dirfd(top), name) || dissolve(dirfd(top), name, &move_count);
    }
    closedir(top);
}
