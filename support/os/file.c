/* Whole files, and temporary folders. */
#include "support/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 << 10,
    OPEN_FOLDERS = 16
};

/* Closes the file, and keeps the errno of an earlier failure. */
static bool finish(int file, bool succeeded)
{
    int reason = errno;
    if (close(file) != 0 && succeeded)
        return false;
    errno = reason;
    return succeeded;
}

bool file_read(const char *path, size_t limit, Text *text)
{
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t start = text->length;
    ssize_t count;
    do {
        text_reserve(text, READ_SIZE);
        count = read(file, text->bytes + text->length, READ_SIZE);
        text->length += (size_t)MAX(count, 0);
        text->bytes[text->length] = '\0';
    } while (count > 0 && text->length - start <= limit);
    return finish(file, count >= 0);
}

bool descriptor_write(int file, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t count = write(file, bytes, length);
        if (count < 0)
            return false;
        bytes += count;
        length -= (size_t)count;
    }
    return true;
}

bool file_write(const char *path, const char *bytes, size_t length)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file >= 0 && finish(file, descriptor_write(file, bytes, length));
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *path_destination(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return arena_printf(arena, "%s", real);
    const char *base = path_base(path);
    bool has_folder = realpath(arena_printf(arena, "%.*s.", (int)(base - path), path), real);
    return has_folder ? arena_printf(arena, "%s/%s", real, base) : path;
}

bool make_folder_of(Arena *arena, const char *path)
{
    const char *folder = arena_string(arena, path, (size_t)(path_base(path) - path));
    return mkdir(folder, 0777) == 0 || errno == EEXIST;
}

const char *temp_folder_create(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    return mkdtemp(arena_printf(arena, "%s/pclc-XXXXXX", parent && *parent ? parent : "/tmp"));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
