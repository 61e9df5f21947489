/* Finding the students of a class.
 *
 * Moodle's download is a zip with a folder for each student, or else with their files side by side:
 *
 *     Surname Name_4711_assignsubmission_file_/project.zip
 *     Surname Name_4711_assignsubmission_file_project.zip
 *
 * Anything else is named after its file or folder. What lies inside is project.c's concern. */
#include "lab/grade/class.h"

#include "lab/grade/archive.h"
#include "lab/grade/names.h"
#include "lab/grade/results.h"
#include "lab/grade/roster.h"
#include "lab/run/folders.h"
#include "lab/run/guess.h"
#include "support/os/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char moodle_mark[] = "_assignsubmission_";

/* What one student handed in. */
typedef struct {
    Submission submission;
    const char *label;       /* the name of its file or folder, up to Moodle's mark */
    const char *participant; /* Moodle's number for the student, or NULL */
    const char *key;         /* name_key of the submission's name */
    int student;             /* its place on the roster, or -1 */
} Entry;

typedef struct {
    Grading *grading;
    Arena *arena;
    Submission pattern;
    VEC(Entry) entries;
    StringVec archives; /* resolved; each may be a download of many students' work */
    bool is_one_archive;
    bool has_work; /* something could be graded */
} Class;

const char *moodle_file_name(const char *path)
{
    const char *mark = strstr(path_base(path), moodle_mark);
    if (!mark)
        return NULL;
    const char *kind = mark + strlen(moodle_mark);
    kind += strcspn(kind, "_");
    return *kind && kind[1] ? kind + 1 : "file";
}

/* ---- Entries ---- */

static Entry entry_for(const Class *class, const char *path)
{
    Arena *arena = class->arena;
    const char *base = name_in_utf8(arena, path_base(path)), *mark = strstr(base, moodle_mark);
    Entry entry = {class->pattern, .student = -1};
    entry.label = mark ? arena_string(arena, base, (size_t)(mark - base)) : base;
    const char *name = entry.label, *number = strrchr(name, '_');
    if (mark && number && number > name && strspn(number + 1, "0123456789") == strlen(number + 1)) {
        entry.participant = number + 1;
        name = arena_string(arena, name, (size_t)(number - name));
    } else if (!mark && archive_suffix_length(name) && !is_folder(path)) {
        name = arena_string(arena, name, strlen(name) - archive_suffix_length(name));
    } else if (!mark && !is_folder(path)) {
        name = path_stem(arena, name);
        if (strcasecmp(path_extension(name), ".pcl") == 0)
            name = path_stem(arena, name);
    }
    entry.submission.name = name;
    entry.key = name_key(arena, name);
    return entry;
}

/* The entry for `path` among those from `first` on. Moodle may give a student several files. */
static Submission *submission_for(Class *class, int first, const char *path)
{
    Entry entry = entry_for(class, path);
    for (int i = first; i < class->entries.count; i++)
        if (strcmp(class->entries.items[i].label, entry.label) == 0)
            return &class->entries.items[i].submission;
    VEC_PUSH(class->arena, &class->entries, entry);
    return &VEC_LAST(&class->entries).submission;
}

/* The suite, the roster and the reports may lie among the students' folders, or in a folder of
 * their own there. All of them are hidden by now. */
static bool is_graders_own(const Class *class, const char *path)
{
    const Sandbox *sandbox = &class->grading->sandbox;
    const char *resolved = path_resolve(class->arena, path);
    if (!resolved || name_find(&sandbox->secrets, resolved, strlen(resolved)))
        return resolved != NULL;
    StringVec names = {0};
    if (is_link(path) || !name_find(&sandbox->ancestors, resolved, strlen(resolved)) ||
        !folder_list(class->arena, path, &names))
        return false;
    for (int i = 0; i < names.count; i++)
        if (!is_graders_own(class, path_join(class->arena, path, names.items[i])))
            return false;
    return true;
}

static bool is_bare_compiler(const Request *request, const char *path)
{
    return request->compilers && !request->compiler && !moodle_file_name(path) &&
           is_executable(path) && (looks_runnable(path) || !*path_extension(path));
}

static void add_part(Class *class, int first, const char *path)
{
    const Request *request = &class->grading->request;
    Arena *arena = class->arena;
    Submission *submission = submission_for(class, first, path);
    const char *resolved = path_resolve(arena, path);
    if (!resolved) {
        submission->problem = arena_printf(arena, "'%s' leads to no file", path_base(path));
        return;
    }
    if (is_bare_compiler(request, path)) {
        VEC_PUSH(arena, &submission->compiler.command, resolved);
        VEC_PUSH(arena, &submission->compiler.readable, resolved);
    } else {
        const char *folder = path_resolve(arena, path_join(arena, path, "."));
        const char *place = arena_printf(arena, "%.*s.", (int)(path_base(path) - path), path);
        /* A file keeps its own name, even if it is a link, since the name tells its kind. */
        VEC_PUSH(arena, &submission->parts,
                 folder ? folder : path_join(arena, path_resolve(arena, place), path_base(path)));
    }
    class->has_work |= request->programs || is_folder(path) || archive_suffix_length(path) ||
                       moodle_file_name(path) || is_bare_compiler(request, path);
}

static Status add_folder(Class *class, const char *folder, const NameTable *downloads)
{
    StringVec names = {0};
    if (!folder_list(class->arena, folder, &names))
        return usage_error("cannot read '%s': %s", folder, strerror(errno));
    int first = class->entries.count;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(class->arena, folder, name);
        if (is_graders_own(class, path) || name_find(downloads, name, strlen(name)))
            continue;
        if (is_file(path) &&
            (strcasecmp(path_stem(class->arena, name), "README") == 0 ||
             strcasecmp(name, "weights.txt") == 0 || strcasecmp(name, "Thumbs.db") == 0))
            fprintf(stderr, "pclc: note: '%s' is taken for no student's work\n", name);
        else
            add_part(class, first, path);
    }
    return STATUS_OK;
}

/* ---- Downloads ---- */

static const char *download_path(const Class *class, int index, const char *suffix)
{
    return arena_printf(class->arena, "%s/download-%d%s", class->grading->workspace, index, suffix);
}

/* A job. For each download it answers with its problem, and then the refused entries. */
static void unpack_downloads(void *data, int job)
{
    const Class *class = data;
    (void)job;
    for (int i = 0; i < class->archives.count; i++) {
        const char *path = class->archives.items[i];
        if (!class->is_one_archive && !archive_begins_with(path, moodle_mark))
            continue;
        Unpacking unpacking = {class->arena, .is_class = true};
        VEC_PUSH(class->arena, &unpacking.refused, NULL);
        const char *problem = archive_unpack(&unpacking, path, download_path(class, i, ""));
        unpacking.refused.items[0] = problem;
        answer_store(download_path(class, i, ".answer"), unpacking.refused.items,
                     unpacking.refused.count);
    }
}

static bool is_one_project(Arena *arena, const char *folder)
{
    return guess_build(arena, folder) || is_file(path_join(arena, folder, "pclc"));
}

/* A student whose files could not all be unpacked is not graded on the rest. */
static void add_refusal(Class *class, int first, const char *entry, const char *reason)
{
    entry += strspn(entry, "/");
    const char *owner = arena_string(class->arena, entry, strcspn(entry, "/"));
    if (strcmp(owner, "..") == 0)
        owner = path_base(entry);
    submission_for(class, first, owner)->problem =
        arena_printf(class->arena, "the class's archive %s", reason);
}

static Status add_download(Class *class, int index, StringVec answer)
{
    Arena *arena = class->arena;
    const char *path = class->archives.items[index], *top = download_path(class, index, "");
    int first = class->entries.count;
    if (answer.items[0])
        return usage_error("'%s' %s", path, answer.items[0]);
    if (is_one_project(arena, top)) {
        add_part(class, first, path);
        return STATUS_OK;
    }
    /* `zip -r class.zip class` puts everything in one folder. */
    StringVec names = {0};
    folder_list(arena, top, &names);
    const char *only = names.count == 1 ? path_join(arena, top, names.items[0]) : "";
    bool is_wrapped = is_folder(only) && !is_link(only) && !moodle_file_name(only) &&
                      !is_one_project(arena, only);
    Status status = add_folder(class, is_wrapped ? only : top, &(NameTable){0});
    for (int i = 1; i + 1 < answer.count; i += 2) {
        const char *entry = answer.items[i] ? answer.items[i] : "?";
        if (is_wrapped && strncmp(entry, names.items[0], strlen(names.items[0])) == 0)
            entry += strlen(names.items[0]);
        add_refusal(class, first, entry, answer.items[i + 1]);
    }
    return status;
}

static Status add_everything(Class *class, const char *path)
{
    Arena *arena = class->arena;
    StringVec names = {0};
    class->is_one_archive = is_file(path) && archive_suffix_length(path);
    if (class->is_one_archive) {
        VEC_PUSH(arena, &class->archives, path_resolve(arena, path));
    } else if (is_file(path) && class->grading->request.programs) {
        add_part(class, 0, path);
        return STATUS_OK;
    } else if (!folder_list(arena, path, &names)) {
        return usage_error("cannot read '%s': %s", path, strerror(errno));
    }
    for (int i = 0; i < names.count; i++) {
        const char *inner = path_join(arena, path_resolve(arena, path), names.items[i]);
        if (is_file(inner) && strcasecmp(path_extension(inner), ".zip") == 0 &&
            !moodle_file_name(inner))
            VEC_PUSH(arena, &class->archives, inner);
    }
    Status status = STATUS_OK;
    if (class->archives.count > 0)
        status = pool_run(&(Pool){.count = 1, .width = 1, .work = unpack_downloads, .data = class});
    NameTable downloads = {0};
    for (int i = 0; i < class->archives.count && status == STATUS_OK; i++) {
        StringVec answer = {0};
        const char *name = path_base(class->archives.items[i]);
        if (answer_load(arena, download_path(class, i, ".answer"), &answer)) {
            name_intern(arena, &downloads, name, strlen(name));
            status = add_download(class, i, answer);
        }
    }
    return status != STATUS_OK || class->is_one_archive ? status
                                                        : add_folder(class, path, &downloads);
}

/* ---- The roster ---- */

typedef enum {
    MATCH_LABEL,
    MATCH_NAME_AND_NUMBER,
    MATCH_NAME,
    MATCH_SPELLING,
    MATCH_ID,
    MATCH_COUNT
} Match;

static bool is_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool matches(const Student *student, const Entry *entry, Match match)
{
    switch (match) {
    case MATCH_LABEL:
        return entry->participant &&
               strncmp(student->name, entry->label, strlen(entry->label)) == 0 &&
               (!student->name[strlen(entry->label)] || student->name[strlen(entry->label)] == '_');
    case MATCH_NAME_AND_NUMBER:
        return is_same(student->key, entry->key) && is_same(student->id, entry->participant);
    case MATCH_NAME:
        return is_same(student->name, entry->submission.name);
    case MATCH_SPELLING:
        return is_same(student->key, entry->key);
    default:
        return is_same(student->id, entry->submission.name);
    }
}

/* Pairs a student and an entry only if neither matches anything else that is still free: marks
 * under the wrong id are worse than marks under none. */
static void pair_up(Class *class, const Roster *roster, bool *is_paired, Match match)
{
    for (int i = 0; i < roster->students.count; i++) {
        Entry *found = NULL;
        int count = 0;
        for (int k = 0; k < class->entries.count && !is_paired[i]; k++) {
            Entry *entry = &class->entries.items[k];
            if (entry->student < 0 && matches(&roster->students.items[i], entry, match)) {
                found = entry;
                count++;
            }
        }
        for (int k = 0; k < roster->students.count && count == 1; k++)
            count += k != i && !is_paired[k] && matches(&roster->students.items[k], found, match);
        if (count == 1) {
            found->student = i;
            is_paired[i] = true;
        }
    }
}

static Status apply_student(const Class *class, Submission *submission, const Student *student)
{
    const Request *request = &class->grading->request;
    submission->name = student->name;
    submission->id = student->id;
    submission->own_build = student->build;
    submission->executable = student->executable;
    if (request->programs && (student->build || student->compiler || student->executable))
        return usage_error("%s:%d: 'build', 'compiler' and 'executable' are for --compilers",
                           request->roster, student->line);
    if (!student->compiler)
        return STATUS_OK;
    submission->compiler = (Compiler){0};
    submission->compiler_line = student->compiler;
    return compiler_set_command(&submission->compiler, class->arena, student->compiler, true);
}

static void add_absent(Class *class, const Student *student)
{
    Entry absent = {class->pattern, student->name, .key = student->key, .student = -1};
    absent.submission.name = student->name;
    absent.submission.id = student->id;
    absent.submission.problem = "nothing was submitted";
    for (int i = 0; i < class->entries.count; i++) {
        Entry *entry = &class->entries.items[i];
        if (entry->student < 0 && entry->submission.remark && is_same(entry->key, student->key))
            absent.submission.problem = "it is ambiguous which submission is this student's";
    }
    VEC_PUSH(class->arena, &class->entries, absent);
}

static Status apply_roster(Class *class, const Roster *roster)
{
    bool *is_paired = NEW_ARRAY(class->arena, bool, roster->students.count);
    for (int match = 0; match < MATCH_COUNT; match++)
        pair_up(class, roster, is_paired, (Match)match);
    for (int i = 0; i < class->entries.count; i++) {
        Entry *entry = &class->entries.items[i];
        if (entry->student < 0)
            entry->submission.remark = "not found on the roster";
        else if (apply_student(class, &entry->submission, &roster->students.items[entry->student]))
            return STATUS_USAGE;
    }
    for (int i = 0; i < roster->students.count; i++)
        if (!is_paired[i])
            add_absent(class, &roster->students.items[i]);
    return STATUS_OK;
}

/* ---- The list ---- */

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    int order = strcmp(a->submission.name, b->submission.name);
    if (order == 0)
        order = strcmp(a->label, b->label);
    if (order == 0 && a->submission.id && b->submission.id)
        order = strcmp(a->submission.id, b->submission.id);
    return order;
}

/* Namesakes keep Moodle's numbers, so that each has the same row when a third one turns up. */
static SubmissionVec sorted_submissions(Class *class)
{
    Entry *entries = class->entries.items;
    int count = class->entries.count;
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    SubmissionVec all = {0};
    for (int i = 0; i < count; i++) {
        Submission submission = entries[i].submission;
        bool has_namesake =
            (i > 0 && is_same(submission.name, entries[i - 1].submission.name)) ||
            (i + 1 < count && is_same(submission.name, entries[i + 1].submission.name));
        if (has_namesake && entries[i].participant)
            submission.name = entries[i].label;
        if (has_namesake && !submission.id && !submission.remark)
            submission.remark = "another submission has the same name";
        VEC_PUSH(class->arena, &all, submission);
    }
    submissions_name_apart(all, class->arena);
    return all;
}

static bool is_ascii(const char *text)
{
    while (text && *text && (unsigned char)*text < 0x80)
        text++;
    return !text || !*text;
}

static void keep_shard(Grading *grading, Arena *arena, SubmissionVec all)
{
    grading->submissions = (SubmissionVec){0};
    for (int i = 0; i < all.count; i++) {
        const Submission *submission = &all.items[i];
        for (int k = 0; k < submission->parts.count; k++)
            sandbox_hide(&grading->sandbox, arena, submission->parts.items[k]);
        if (submission->compiler.readable.count > 0 && !submission->compiler_line)
            sandbox_hide(&grading->sandbox, arena, submission->compiler.readable.items[0]);
        grading->has_foreign_names |= !is_ascii(submission->name) || !is_ascii(submission->id);
        if (is_in_shard(&grading->request, i))
            VEC_PUSH(arena, &grading->submissions, *submission);
    }
    for (int i = 0; i < grading->tests.count; i++)
        grading->has_foreign_names |= !is_ascii(grading->tests.items[i].name);
}

Status class_find(Grading *grading, Arena *arena)
{
    const Request *request = &grading->request;
    const char *path = request->programs ? request->programs : request->compilers;
    Class class = {grading, arena, .pattern = grading->submissions.items[0]};
    Roster roster = {0};
    if ((request->roster && roster_read(&roster, arena, request->roster) != STATUS_OK) ||
        add_everything(&class, path) != STATUS_OK)
        return STATUS_USAGE;
    if (!class.has_work)
        return usage_error("'%s' holds no %s", path,
                           request->programs ? ".pcl file"
                                             : "folder or archive with a student's compiler");
    if (request->roster && apply_roster(&class, &roster) != STATUS_OK)
        return STATUS_USAGE;
    grading->has_ids = roster.has_ids;
    keep_shard(grading, arena, sorted_submissions(&class));
    sandbox_hide(&grading->sandbox, arena, path);
    return STATUS_OK;
}
