/* The project is the folder, least deep, that has a file such as a Makefile or something that could
 * be a compiler. Archives are opened only while none is in sight, so a project's own tests.zip
 * stays as it is. */
#include "lab/grade/project.h"

#include "lab/grade/archive.h"
#include "lab/grade/class.h"
#include "lab/run/folders.h"
#include "lab/run/guess.h"
#include "support/os/file.h"
#include "support/source.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEEPEST_PROJECT = 6,
    DEEPEST_NESTING = 4,
    LARGEST_SCRIPT = 1 << 20
};

typedef struct {
    const Grading *grading;
    const Submission *submission;
    Arena *arena;
    const char *stage;
    const char *top; /* of what is being searched */
    Unpacking unpacking;
    int mended_count;
    const char *first_mended;
} Search;

/* The path as the student knows it. */
static const char *shown(const Search *search, const char *path)
{
    return strcmp(path, search->top) == 0 ? "." : path + strlen(search->top) + 1;
}

static bool has_name(const char *path, const char *pattern)
{
    return fnmatch(pattern, path_base(path), FNM_CASEFOLD) == 0;
}

/* ---- What is looked for ---- */

/* Whether the command, as `make -C src` does, names something in the folder. */
static bool names_part_of(Arena *arena, const char *command, const char *folder)
{
    StringVec words = {0};
    if (!command || !command_split(arena, command, &words))
        return false;
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i] + (strncmp(words.items[i], "./", 2) == 0 ? 2 : 0);
        const char *first = arena_string(arena, word, strcspn(word, "/"));
        if (*first && *first != '.' && access(path_join(arena, folder, first), F_OK) == 0)
            return true;
    }
    return false;
}

static bool has_build_file(Arena *arena, const char *path, const void *unused)
{
    (void)unused;
    return is_folder(path) && guess_build(arena, path);
}

static bool is_project(Arena *arena, const char *path, const void *data)
{
    const Search *search = data;
    const Submission *submission = search->submission;
    return is_folder(path) && (guess_build(arena, path) || holds_compiler(arena, path) ||
                               names_part_of(arena, submission->compiler_line, path) ||
                               names_part_of(arena, submission->own_build, path) ||
                               names_part_of(arena, search->grading->request.build, path));
}

/* A link could lead to another student's work. */
static bool is_own_file(Arena *arena, const char *path, const Search *search)
{
    return is_file(path) && path_is_within(path_resolve(arena, path), search->top);
}

static bool is_archive(Arena *arena, const char *path, const void *search)
{
    return archive_suffix_length(path) && is_own_file(arena, path, search);
}

static bool is_program(Arena *arena, const char *path, const void *search)
{
    return has_name(path, "*.pcl") && is_own_file(arena, path, search);
}

bool has_program_name(const char *path)
{
    return has_name(path, "*.pcl") || has_name(path, "*.pcl.*") || has_name(path, "*.pas");
}

static bool is_misnamed_program(Arena *arena, const char *path, const void *search)
{
    return has_program_name(path) && !archive_suffix_length(path) &&
           is_own_file(arena, path, search);
}

/* Beside a project there may be a folder of scripts, or a run-time library with a Makefile. */
static StringVec likeliest_projects(Arena *arena, StringVec found)
{
    StringVec likely = {0};
    for (int i = 0; i < found.count; i++)
        if (guess_build(arena, found.items[i]) && !has_name(found.items[i], "lib*") &&
            !has_name(found.items[i], "runtime"))
            VEC_PUSH(arena, &likely, found.items[i]);
    return likely.count > 0 ? likely : found;
}

static StringVec find_work(const Search *search)
{
    Arena *arena = search->arena;
    StringVec found = {0};
    if (search->grading->request.programs) {
        found = project_search(arena, search->top, DEEPEST_PROJECT, is_program, search);
        return found.count > 0 ? found
                               : project_search(arena, search->top, DEEPEST_PROJECT,
                                                is_misnamed_program, search);
    }
    if (is_project(arena, search->top, search)) {
        VEC_PUSH(arena, &found, search->top);
        return found;
    }
    return likeliest_projects(
        arena, project_search(arena, search->top, DEEPEST_PROJECT, is_project, search));
}

/* ---- Unpacking ---- */

static void start_level(Search *search, int level)
{
    search->top = arena_printf(search->arena, "%s-%d", search->stage, level);
    if (mkdir(search->top, 0700) != 0)
        job_fail("make", search->top);
}

/* Each archive becomes a folder of the same name, and the search goes on among those. */
static const char *unpack(Search *search, StringVec archives, int level)
{
    NameTable taken = {0};
    start_level(search, level);
    for (int i = 0; i < archives.count; i++) {
        const char *name = name_unique(search->arena, &taken, path_base(archives.items[i]));
        const char *problem = archive_unpack(&search->unpacking, archives.items[i],
                                             path_join(search->arena, search->top, name));
        if (problem)
            return arena_printf(search->arena, "the archive '%s' %s", name, problem);
    }
    return NULL;
}

/* Gives Moodle's loose files of one student a folder, and their own names. */
static const char *gather(Search *search, StringVec files)
{
    start_level(search, 0);
    for (int i = 0; i < files.count; i++) {
        const char *name = moodle_file_name(files.items[i]);
        if (!file_copy(files.items[i], path_join(search->arena, search->top, name)))
            return arena_printf(search->arena, "'%s' cannot be read", name);
    }
    return NULL;
}

/* Sets the top of the search, if some part can be searched. Moodle keeps what a student typed in a
 * folder of its own. */
static const char *open_parts(Search *search)
{
    StringVec parts = search->submission->parts, archives = {0}, files = {0};
    for (int i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (is_folder(part) && (!search->top || !has_name(part, "*_onlinetext*")))
            search->top = part;
        else if (is_file(part) && archive_suffix_length(part))
            VEC_PUSH(search->arena, &archives, part);
        else if (is_file(part) && moodle_file_name(part))
            VEC_PUSH(search->arena, &files, part);
    }
    if (archives.count > 0)
        return unpack(search, archives, 0);
    return files.count > 0 ? gather(search, files) : NULL;
}

/* ---- Mending what Windows and zip have done ---- */

static bool is_script(const char *path, const Text *text)
{
    return strlen(text->bytes) == text->length &&
           (strncmp(without_mark(text).bytes, "#!", 2) == 0 || has_name(path, "*makefile") ||
            has_name(path, "*.mk") || has_name(path, "*.sh"));
}

/* Neither a shell nor make takes CR LF for a line end. */
static void mend_file(void *data, const char *path, const struct stat *status)
{
    Search *search = data;
    if (!S_ISREG(status->st_mode))
        return;
    Text text = {0};
    if (status->st_size <= LARGEST_SCRIPT && file_read(path, LARGEST_SCRIPT, &text) &&
        is_script(path, &text)) {
        clean_saved_text(&text);
        if (text.length < (size_t)status->st_size &&
            file_write(path, text_string(&text), text.length)) {
            utimensat(AT_FDCWD, path, (struct timespec[]){status->st_atim, status->st_mtim}, 0);
            if (search->mended_count++ == 0 || strcmp(path_base(path), search->first_mended) < 0)
                search->first_mended = arena_printf(search->arena, "%s", path_base(path));
        }
    }
    text_free(&text);
    if (looks_runnable(path))
        chmod(path, 0755);
}

/* ---- The answer ---- */

static StringVec folders_in(Arena *arena, const char *folder, int *file_count)
{
    StringVec names = {0}, folders = {0};
    folder_list(arena, folder, &names);
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(arena, folder, names.items[i]);
        if (is_folder(path) && !is_link(path))
            VEC_PUSH(arena, &folders, path);
    }
    *file_count = names.count - folders.count;
    return folders;
}

/* For a project that nothing marks as one: the first folder that holds more than another folder. */
static const char *unwrapped(Arena *arena, const char *folder)
{
    for (int file_count;;) {
        StringVec folders = folders_in(arena, folder, &file_count);
        if (folders.count != 1 || file_count > 0)
            return folder;
        folder = folders.items[0];
    }
}

/* A project may reach for ../lib, so the folders beside it are copied with it. */
static Project project_at(Search *search, const char *root)
{
    Arena *arena = search->arena;
    Project project = {.folder = root};
    int file_count;
    if (strcmp(root, search->top) != 0) {
        project.choices = arena_printf(arena, "the project is in '%s'", shown(search, root));
        if (folders_in(arena, path_parent(arena, root), &file_count).count > 1) {
            project.folder = path_parent(arena, root);
            project.root = path_base(root);
        }
    }
    if (path_is_within(root, search->grading->workspace))
        folder_walk(project.folder, mend_file, search);
    if (search->mended_count > 0)
        project.choices = arena_printf(arena, "%s%sCR LF line ends were mended in '%s'%s",
                                       project.choices ? project.choices : "",
                                       project.choices ? "; " : "", search->first_mended,
                                       search->mended_count > 1 ? " and other scripts" : "");
    return project;
}

static Project choose(Search *search, StringVec found)
{
    bool is_program = search->grading->request.programs;
    if (found.count > 1)
        return (Project){.problem = arena_printf(
                             search->arena,
                             "the submission is ambiguous, with several %s: '%s', '%s'%s",
                             is_program ? ".pcl files" : "projects", shown(search, found.items[0]),
                             shown(search, found.items[1]), found.count > 2 ? " and more" : "")};
    if (!is_program)
        return project_at(search,
                          found.count ? found.items[0] : unwrapped(search->arena, search->top));
    if (found.count == 0)
        return (Project){.problem = "the submission has no .pcl file"};
    return (Project){.program = found.items[0],
                     .choices = arena_printf(search->arena, "the program is '%s'",
                                             shown(search, found.items[0]))};
}

Project project_find(const Grading *grading, const Submission *submission, Arena *arena,
                     const char *stage)
{
    const char *first = submission->parts.items[0];
    if (grading->request.programs && submission->parts.count == 1 && is_file(first) &&
        has_program_name(first) && !archive_suffix_length(first))
        return (Project){.program = first};
    Search search = {grading, submission, arena, stage, .unpacking = {.arena = arena}};
    const char *problem = open_parts(&search);
    for (int level = 1; !problem && search.top; level++) {
        StringVec found = find_work(&search);
        StringVec archives = found.count > 0 ? (StringVec){0}
                                             : project_search(arena, search.top, DEEPEST_PROJECT,
                                                              is_archive, &search);
        if (archives.count == 0)
            return choose(&search, found);
        problem = level > DEEPEST_NESTING ? "the archives are nested too deeply"
                                          : unpack(&search, archives, level);
    }
    return (Project){
        .problem = problem
                       ? problem
                       : arena_printf(arena, "'%s' is no %s, folder or archive", path_base(first),
                                      grading->request.programs ? "PCL program" : "compiler")};
}

const char *project_build(const Request *request, const Submission *submission, Arena *arena,
                          const char *root)
{
    const char *asked =
        request->build && strcmp(request->build, "auto") != 0 ? request->build : NULL;
    if (submission->own_build)
        return submission->own_build;
    if (asked && (!build_lacks_its_file(arena, root, asked) || names_part_of(arena, asked, root)))
        return asked;
    if (guess_build(arena, root))
        return guess_build(arena, root);
    /* A driver script at the top may stand for a compiler that is built further down. */
    StringVec inner =
        likeliest_projects(arena, project_search(arena, root, 2, has_build_file, NULL));
    if (inner.count != 1)
        return NULL;
    Text command = {0};
    text_add(&command, "cd ");
    command_quote(&command, path_join(arena, ".", inner.items[0] + strlen(root) + 1));
    const char *line =
        arena_printf(arena, "%s && %s", command.bytes, guess_build(arena, inner.items[0]));
    text_free(&command);
    return line;
}
