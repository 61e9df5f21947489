/* Reading zip, tar, 7z and rar files with libarchive. */
#include "lab/grade/archive.h"

#include "lab/grade/names.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/os/library.h"
#include "support/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <strings.h>
#include <unistd.h>

enum {
    MOST_MIB = 512,
    MOST_ENTRIES = 100000,
    CLASS_FACTOR = 32,
    BLOCK_SIZE = 64 << 10
};

/* clang-format off */
#define FUNCTIONS(X) \
    X(archive_read_new) X(archive_read_open_filename) X(archive_read_next_header) \
    X(archive_read_data) X(archive_read_free) X(archive_error_string) X(archive_errno) \
    X(archive_read_support_format_zip_seekable) X(archive_read_support_format_tar) \
    X(archive_read_support_format_7zip) X(archive_read_support_format_rar) \
    X(archive_read_support_format_rar5) X(archive_read_support_filter_gzip) \
    X(archive_read_support_filter_bzip2) X(archive_read_support_filter_xz) \
    X(archive_read_support_filter_zstd) \
    X(archive_write_disk_new) X(archive_write_disk_set_options) X(archive_write_header) \
    X(archive_write_data) X(archive_write_free) \
    X(archive_entry_pathname) X(archive_entry_copy_pathname) X(archive_entry_hardlink) \
    X(archive_entry_copy_hardlink) X(archive_entry_symlink) X(archive_entry_size) \
    X(archive_entry_mode) X(archive_entry_set_perm)
#define POINTER(name) LIBRARY_POINTER(name);
#define ROW(name) LIBRARY_FUNCTION(Reader, name),
/* clang-format on */

typedef struct {
    FUNCTIONS(POINTER)
    struct archive *archive, *disk;
    struct archive_entry *entry;
    Unpacking *unpacking;
    bool must_stop;
} Reader;

size_t archive_suffix_length(const char *path)
{
    static const char *const suffixes[] = {".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip",
                                           ".tar",    ".tgz",     ".tbz2",   ".txz",     ".gz",
                                           ".bz2",    ".xz",      ".7z",     ".rar"};
    for (int i = 0; i < COUNT_OF(suffixes); i++) {
        size_t length = strlen(suffixes[i]);
        if (strlen(path) > length && strcasecmp(path + strlen(path) - length, suffixes[i]) == 0)
            return length;
    }
    return 0;
}

/* A zip is read from its table of contents, which is at its end, so one that is cut short does not
 * pass for a smaller one. */
static bool reader_open(Reader *reader, const char *path)
{
    static const LibraryFunction functions[] = {FUNCTIONS(ROW)};
    const char *problem = library_load("libarchive.so.13", functions, COUNT_OF(functions), reader);
    if (problem)
        _exit(usage_error("'%s' needs libarchive (apt install libarchive-dev): %s", path, problem));
    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive gives names in the locale's encoding */
    struct archive *archive = reader->archive = require_memory(reader->archive_read_new());
    reader->archive_read_support_format_zip_seekable(archive);
    reader->archive_read_support_format_tar(archive);
    reader->archive_read_support_format_7zip(archive);
    reader->archive_read_support_format_rar(archive);
    reader->archive_read_support_format_rar5(archive);
    reader->archive_read_support_filter_gzip(archive);
    reader->archive_read_support_filter_bzip2(archive);
    reader->archive_read_support_filter_xz(archive);
    reader->archive_read_support_filter_zstd(archive);
    return reader->archive_read_open_filename(archive, path, BLOCK_SIZE) == ARCHIVE_OK;
}

/* A full disk is no fault of the student's, so it stops the grading. */
static const char *broken(const Reader *reader, struct archive *archive)
{
    errno = reader->archive_errno(archive);
    if (errno == ENOSPC || errno == EDQUOT)
        job_fail("unpack into", "$TMPDIR");
    const char *message = reader->archive_error_string(archive);
    return arena_printf(reader->unpacking->arena, "is broken: %s",
                        message && *message ? message : "its data is damaged");
}

/* ---- Names ---- */

/* Each part is decoded by itself, so a folder gets the same name in all its entries. Windows may
 * separate them with backslashes. */
static const char *clean_path(Arena *arena, const char *path)
{
    const char *clean = "";
    while (*path) {
        size_t length = strcspn(path, "/\\");
        clean = arena_printf(arena, "%s%s%s", clean,
                             name_in_utf8(arena, arena_string(arena, path, length)),
                             path[length] ? "/" : "");
        path += length + (path[length] != '\0');
    }
    return clean;
}

static bool leaves_top(const char *path)
{
    int depth = *path == '/' ? -1 : 0;
    for (; *path && depth >= 0; path += *path == '/') {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0)
            depth--;
        else if (length > 1 || (length == 1 && *path != '.'))
            depth++;
        path += length;
    }
    return depth < 0;
}

/* A link to one of the system's programs is harmless, and each of Python's virtual environments
 * has some. */
static bool link_leaves_top(Arena *arena, const char *path, const char *target)
{
    if (*target == '/')
        return strstr(target, "..") ||
               (strncmp(target, "/usr/", 5) != 0 && strncmp(target, "/bin/", 5) != 0);
    return leaves_top(arena_printf(arena, "%s/../%s", path, target));
}

static bool is_clutter(Arena *arena, const char *path)
{
    path = arena_printf(arena, "/%s/", path);
    return strstr(path, "/__MACOSX/") || strstr(path, "/._") || strstr(path, "/.DS_Store/") ||
           strstr(path, "/.git/");
}

/* ---- Entries ---- */

/* Counts what is about to be written. Returns NULL if it is within the limits. */
static const char *count(Reader *reader, int64_t entries, int64_t bytes)
{
    Unpacking *unpacking = reader->unpacking;
    int factor = unpacking->is_class ? CLASS_FACTOR : 1;
    int64_t most_bytes = (int64_t)MOST_MIB * factor << 20;
    unpacking->entries += entries;
    unpacking->bytes += MIN(MAX(bytes, 0), most_bytes + 1);
    reader->must_stop =
        unpacking->bytes > most_bytes || unpacking->entries > (int64_t)MOST_ENTRIES * factor;
    if (!reader->must_stop)
        return NULL;
    return arena_printf(unpacking->arena, "is too large: it holds more than %d MiB or %d files",
                        MOST_MIB * factor, MOST_ENTRIES * factor);
}

/* The size that an entry declares is counted first, so a large one is refused before it is
 * written. It may be a lie, so whatever exceeds it is counted too. */
static const char *copy_entry(Reader *reader)
{
    int64_t counted = MAX(reader->archive_entry_size(reader->entry), 0);
    const char *problem = count(reader, 0, counted);
    if (problem)
        return problem;
    if (reader->archive_write_header(reader->disk, reader->entry) < ARCHIVE_WARN)
        return broken(reader, reader->disk);
    char block[BLOCK_SIZE];
    for (la_ssize_t size; (size = reader->archive_read_data(reader->archive, block, BLOCK_SIZE));) {
        if (size < 0)
            return broken(reader, reader->archive);
        problem = count(reader, 0, size - counted);
        counted = MAX(counted - size, 0);
        if (problem)
            return problem;
        if (reader->archive_write_data(reader->disk, block, (size_t)size) < 0)
            return broken(reader, reader->disk);
    }
    return NULL;
}

static const char *unpack_entry(Reader *reader, Arena *scratch, const char *path)
{
    struct archive_entry *entry = reader->entry;
    const char *original = reader->archive_entry_hardlink(entry);
    const char *target = reader->archive_entry_symlink(entry);
    mode_t mode = reader->archive_entry_mode(entry);
    original = original ? clean_path(scratch, original) : NULL;
    if (leaves_top(path) || (original && leaves_top(original)) ||
        (target && link_leaves_top(scratch, path, target)))
        return arena_printf(reader->unpacking->arena, "points outside itself, at '%s'", path);
    if (is_clutter(scratch, path) || !(S_ISREG(mode) || S_ISDIR(mode) || target || original))
        return NULL;
    reader->archive_entry_copy_pathname(entry, path);
    if (original)
        reader->archive_entry_copy_hardlink(entry, original);
    reader->archive_entry_set_perm(entry, S_ISDIR(mode) || (mode & S_IXUSR) ? 0755 : 0644);
    return copy_entry(reader);
}

static const char *unpack_entries(Reader *reader)
{
    Unpacking *unpacking = reader->unpacking;
    Arena scratch = {0};
    const char *problem = NULL;
    for (int status; !problem && (status = reader->archive_read_next_header(
                                      reader->archive, &reader->entry)) != ARCHIVE_EOF;) {
        bool is_read = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        const char *path = is_read ? reader->archive_entry_pathname(reader->entry) : NULL;
        problem = path ? count(reader, 1, 0) : broken(reader, reader->archive);
        if (problem || !path)
            break;
        path = clean_path(&scratch, path);
        problem = unpack_entry(reader, &scratch, path);
        if (problem && unpacking->is_class && !reader->must_stop) {
            VEC_PUSH(unpacking->arena, &unpacking->refused,
                     arena_printf(unpacking->arena, "%s", path));
            VEC_PUSH(unpacking->arena, &unpacking->refused, problem);
            problem = NULL;
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return problem;
}

const char *archive_unpack(Unpacking *unpacking, const char *path, const char *folder)
{
    Reader reader = {.unpacking = unpacking};
    const char *problem = reader_open(&reader, path) ? NULL : broken(&reader, reader.archive);
    if (!problem && (mkdir(folder, 0755) != 0 || chdir(folder) != 0))
        job_fail("make", folder);
    reader.disk = require_memory(reader.archive_write_disk_new());
    /* The times are kept for `make`. */
    reader.archive_write_disk_set_options(
        reader.disk, ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                         ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS);
    if (!problem)
        problem = unpack_entries(&reader);
    reader.archive_write_free(reader.disk);
    reader.archive_read_free(reader.archive);
    return problem;
}

bool archive_begins_with(const char *path, const char *text)
{
    Reader reader = {0};
    bool is_read = reader_open(&reader, path) &&
                   reader.archive_read_next_header(reader.archive, &reader.entry) >= ARCHIVE_WARN;
    const char *name = is_read && reader.entry ? reader.archive_entry_pathname(reader.entry) : NULL;
    bool has_text = name && strstr(name, text);
    reader.archive_read_free(reader.archive);
    return has_text;
}
