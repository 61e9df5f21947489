/* Output files that appear whole or not at all. */
#include "support/os/output.h"

#include "support/os/file.h"
#include "support/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void fail(Outputs *outputs, const char *path)
{
    if (!outputs->failed)
        usage_error("cannot write '%s': %s", path, strerror(errno));
    outputs->failed = true;
}

/* A device or a pipe, such as /dev/null, must be written to and not replaced. A folder counts too,
 * so that writing to it fails before anything is renamed. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* Creates the file that will become `path`, and returns its descriptor or -1. */
static int create_pending(Outputs *outputs, const char *path, mode_t mode)
{
    if (!outputs->holds_signals)
        outputs->hold = interrupts_hold();
    outputs->holds_signals = true;

    path = path_destination(&outputs->arena, path); /* so that a symbolic link stays one */
    if (access(path, W_OK) != 0 && errno != ENOENT && errno != ETXTBSY)
        return -1;
    for (int attempt = outputs->pending.count;; attempt++) {
        const char *temporary =
            arena_printf(&outputs->arena, "%.*s.pclc-%d-%d", (int)(path_base(path) - path), path,
                         getpid(), attempt);
        int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0)
            VEC_PUSH(&outputs->arena, &outputs->pending, ((PendingOutput){path, temporary}));
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

/* The descriptor that the path names, or -1. Such a stream may lead to a file that already holds
 * something, as after `>>`, and then that file must not be replaced. */
static int named_stream(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    const char *number = path_base(path);
    bool is_numbered = *number && !number[strspn(number, "0123456789")] &&
                       (strstr(path, "/dev/fd/") == path || strstr(path, "/proc/self/fd/") == path);
    return is_numbered ? (int)MIN(strtol(number, NULL, 10), INT32_MAX) : -1;
}

static bool write_output(Outputs *outputs, const char *path, const Text *contents, bool executable)
{
    int stream = named_stream(path);
    if (stream >= 0)
        return fflush(NULL) == 0 && descriptor_write(stream, contents->bytes, contents->length);
    if (is_special(path))
        return file_write(path, contents->bytes, contents->length);
    int file = create_pending(outputs, path, executable ? 0777 : 0666);
    if (file < 0)
        return false;
    bool written = descriptor_write(file, contents->bytes, contents->length);
    return close(file) == 0 && written;
}

void outputs_add(Outputs *outputs, const char *path, const Text *contents, bool executable)
{
    if (!outputs->failed && !write_output(outputs, path, contents, executable))
        fail(outputs, strcmp(path, "-") == 0 ? "standard output" : path);
}

static Status finish(Outputs *outputs, bool keep)
{
    for (int i = 0; i < outputs->pending.count; i++) {
        PendingOutput pending = outputs->pending.items[i];
        if (keep && !outputs->failed && rename(pending.temporary, pending.path) != 0)
            fail(outputs, pending.path);
        if (!keep || outputs->failed)
            unlink(pending.temporary);
    }
    arena_free(&outputs->arena);
    if (outputs->holds_signals)
        interrupts_release(&outputs->hold);
    return outputs->failed ? STATUS_USAGE : STATUS_OK;
}

Status outputs_finish(Outputs *outputs)
{
    return finish(outputs, true);
}

Status output_write(const char *path, const Text *contents)
{
    Outputs outputs = {0};
    outputs_add(&outputs, path, contents, false);
    return outputs_finish(&outputs);
}

static bool move_aside(Arena *arena, const char *path)
{
    struct stat status;
    const char *free_name = path;
    for (int number = 1; lstat(free_name, &status) == 0; number++)
        free_name = arena_printf(arena, "%s.%d", path, number);
    return free_name == path || rename(path, free_name) == 0;
}

/* Only root may give a file away, and for others it is no harm that the new one is their own. */
static bool write_like(Outputs *outputs, const char *path, const Text *contents,
                       const struct stat *model)
{
    int file = create_pending(outputs, path, 0600);
    if (file < 0)
        return false;
    bool written =
        (fchown(file, model->st_uid, model->st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
        fchmod(file, model->st_mode & 07777) == 0 &&
        descriptor_write(file, contents->bytes, contents->length) && fsync(file) == 0;
    return close(file) == 0 && written;
}

Status output_revise(const char *path, const Text *contents, const char *backup, const Text *old)
{
    Outputs outputs = {0};
    struct stat status;
    bool is_writable = stat(path, &status) == 0 && access(path, W_OK) == 0;
    if (is_writable &&
        !(move_aside(&outputs.arena, backup) && write_like(&outputs, backup, old, &status)))
        fail(&outputs, backup);
    else if (!is_writable || !write_like(&outputs, path, contents, &status))
        fail(&outputs, path);
    return outputs_finish(&outputs);
}

bool output_has_extension(const char *path, const char *extension)
{
    Arena arena = {0};
    bool has_it =
        named_stream(path) < 0 && (has_extension(path, extension) ||
                                   has_extension(path_destination(&arena, path), extension));
    arena_free(&arena);
    return has_it;
}

Status output_refuse_name(const char *path, const char *kind)
{
    return usage_error("the output '%s' would %s %s; choose another name", path,
                       is_regular_file(path) ? "replace" : "be named like", kind);
}

/* Nobody wants a report or an executable under such a name, so it is a slip of the hand. */
static Status check_name(const char *path)
{
    const char *kind = output_has_extension(path, ".pcl")     ? "a PCL source"
                       : output_has_extension(path, ".input") ? "a program's input"
                                                              : NULL;
    return kind ? output_refuse_name(path, kind) : STATUS_OK;
}

Status output_check(const char *path)
{
    if (check_name(path) != STATUS_OK)
        return STATUS_USAGE;
    /* Opening a named pipe just to try it would end its reader's input. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return STATUS_OK;
    Outputs outputs = {0};
    outputs_add(&outputs, path, &(Text){0}, false);
    return finish(&outputs, false);
}

Status output_check_spares(const char *path, const char *input)
{
    struct stat in, out;
    if (strcmp(path, "-") == 0 || stat(path, &out) != 0 || !S_ISREG(out.st_mode))
        return check_name(path);
    int result = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &in) : stat(input, &in);
    if (result == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return usage_error("the output '%s' would replace the input", path);
    return check_name(path);
}
