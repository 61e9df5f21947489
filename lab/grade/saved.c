/* Fingerprints, and the files of --results. docs/grading.md describes their format. */
#include "lab/grade/saved.h"

#include "lab/report/escape.h"
#include "lab/run/folders.h"
#include "support/os/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FORMAT_VERSION = 1
};

static const char format_name[] = "pclc-grade-results";

/* ---- Fingerprints ---- */

static uint64_t mix_bytes(uint64_t hash, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, MIN(length - at, sizeof word));
        hash = hash_mix(hash_mix(hash, word), at);
    }
    return hash_mix(hash, length + 1);
}

static uint64_t mix_string(uint64_t hash, const char *string)
{
    return string ? mix_bytes(hash, string, strlen(string)) : hash_mix(hash, UINT64_MAX);
}

static uint64_t mix_strings(uint64_t hash, StringVec strings)
{
    for (int i = 0; i < strings.count; i++)
        hash = mix_string(hash, strings.items[i]);
    return mix_string(hash, NULL);
}

static uint64_t mix_file(uint64_t hash, const char *path)
{
    FILE *file = path && is_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return mix_string(hash, NULL);
    char block[1 << 14];
    for (size_t size = sizeof block; size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        hash = mix_bytes(hash, block, size);
    }
    fclose(file);
    return mix_string(hash, "");
}

void fingerprints_take(Grading *grading)
{
    const Request *request = &grading->request;
    char numbers[128];
    snprintf(numbers, sizeof numbers, PCLC_VERSION " %d %a %d %a %jd %d",
             request->comparison.by_tokens, request->comparison.tolerance, request->compile_only,
             request->timeout, (intmax_t)request->memory, request->no_sandbox);
    uint64_t hash = mix_string(mix_string(0, numbers), request->build);
    hash = mix_strings(mix_strings(hash, request->allowed), request->denied);
    hash = mix_strings(mix_strings(hash, request->configs), request->environment);
    for (int i = 0; i < request->environment.count; i++)
        hash = mix_string(hash, getenv(request->environment.items[i]));
    grading->fingerprint = uses_pclc(request) ? mix_file(hash, "/proc/self/exe") : hash;

    for (int i = 0; i < grading->tests.count; i++) {
        Test *test = &grading->tests.items[i];
        test->fingerprint =
            mix_file(mix_file(mix_file(test->kind + 1, test->source), test->input), test->result);
    }
}

typedef struct {
    const NameTable *left_out;
    size_t top_length;
    uint64_t sum; /* which does not depend on the order of a folder's entries */
} FolderHash;

static void add_entry(void *data, const char *path, const struct stat *status)
{
    FolderHash *folder = data;
    if (name_find(folder->left_out, path, strlen(path)))
        return;
    uint64_t hash = mix_string(status->st_mode & (S_IFMT | S_IXUSR), path + folder->top_length);
    char target[4096];
    if (S_ISLNK(status->st_mode))
        hash = mix_bytes(hash, target, (size_t)MAX(readlink(path, target, sizeof target), 0));
    folder->sum += S_ISREG(status->st_mode) ? mix_file(hash, path) : hash;
}

uint64_t fingerprint_of_work(const Grading *grading, const Submission *submission,
                             const Project *project)
{
    uint64_t hash = mix_file(grading->fingerprint, project->program);
    hash = mix_string(mix_string(hash, project->root), submission->compiler_line);
    hash = mix_string(mix_string(hash, submission->own_build), submission->executable);
    for (int i = 0; i < submission->compiler.command.count; i++)
        if (submission->compiler.command.items[i][0] == '/')
            hash = mix_file(hash, submission->compiler.command.items[i]);
    if (!project->folder)
        return hash;
    FolderHash folder = {&grading->sandbox.secrets, strlen(project->folder), 0};
    folder_walk(project->folder, add_entry, &folder);
    return hash_mix(hash, folder.sum);
}

/* ---- Files ---- */

static const char *path_of(const Grading *grading, Arena *arena, const Submission *submission)
{
    return arena_printf(arena, "%s/%s.results.json", grading->request.results,
                        submission->file_name);
}

static const char *spelled(Arena *arena, uint64_t fingerprint)
{
    return arena_printf(arena, "%016jx", (uintmax_t)fingerprint);
}

static const char *string_in(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

/* Leaves *file NULL if it is missing, damaged, or about other work. */
static Status read_file(const Grading *grading, Arena *arena, const Submission *submission,
                        json_t **file)
{
    const char *path = path_of(grading, arena, submission);
    *file = json_load_file(path, 0, NULL);
    bool is_newer = json_integer_value(json_object_get(*file, "version")) > FORMAT_VERSION;
    if (is_newer ||
        strcmp(string_in(*file, "fingerprint"), spelled(arena, submission->fingerprint)) != 0) {
        json_decref(*file);
        *file = NULL;
    }
    return is_newer ? usage_error("'%s' was written by a newer pclc", path) : STATUS_OK;
}

static const char *copy_of(Arena *arena, const json_t *object, const char *key)
{
    return arena_printf(arena, "%s", string_in(object, key));
}

static Result result_from(const json_t *entry, Arena *arena)
{
    Result result = {.was_built = json_is_true(json_object_get(entry, "built")),
                     .reason = copy_of(arena, entry, "reason"),
                     .detail = copy_of(arena, entry, "detail"),
                     .output = copy_of(arena, entry, "output")};
    result.detail_length = strlen(result.detail);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (strcmp(string_in(entry, "verdict"), verdict_name((Verdict)verdict)) == 0)
            result.verdict = (Verdict)verdict;
    return result;
}

/* A compiler that built nothing may have lacked a tool which has since been installed, and no
 * fingerprint would show that. So it is tried again, unless that means waiting for time-outs. */
static bool deserves_another_try(const Grading *grading, const Result *saved)
{
    bool has_failure = false;
    for (int i = 0; i < grading->tests.count; i++) {
        if (saved[i].was_built || saved[i].verdict == VERDICT_TIMED_OUT)
            return false;
        has_failure |=
            is_valid_program(&grading->tests.items[i]) && saved[i].verdict != VERDICT_UNFINISHED;
    }
    return has_failure && !uses_pclc(&grading->request);
}

Status saved_load(Grading *grading, Arena *arena, int index)
{
    Submission *submission = &grading->submissions.items[index];
    json_t *file;
    Status status = read_file(grading, arena, submission, &file);
    if (!file)
        return status;
    Result *saved = NEW_ARRAY(arena, Result, grading->tests.count);
    bool is_whole = true;
    for (int i = 0; i < grading->tests.count; i++) {
        const Test *test = &grading->tests.items[i];
        json_t *name = escape_json(test->name, strlen(test->name));
        const json_t *entry =
            json_object_get(json_object_get(file, "tests"), json_string_value(name));
        json_decref(name);
        if (strcmp(string_in(entry, "fingerprint"), spelled(arena, test->fingerprint)) == 0)
            saved[i] = result_from(entry, arena);
        is_whole &= saved[i].verdict != VERDICT_UNFINISHED || !is_assigned(grading, index, i);
    }
    if (!deserves_another_try(grading, saved))
        submission->saved = saved;
    if (submission->saved && is_whole) {
        submission->choices = *string_in(file, "choices") ? copy_of(arena, file, "choices") : NULL;
        submission->log = *string_in(file, "log") ? copy_of(arena, file, "log") : NULL;
    }
    json_decref(file);
    return STATUS_OK;
}

static void set_string(json_t *object, const char *key, const char *string)
{
    if (string && *string)
        json_object_set_new(object, key, escape_json(string, strlen(string)));
}

/* Returns whether there were any. */
static bool add_new_results(json_t *tests, const Grading *grading, Arena *arena, int index)
{
    bool has_new = false;
    for (int i = 0; i < grading->tests.count; i++) {
        const Test *test = &grading->tests.items[i];
        Result result =
            is_to_do(grading, index, i) ? result_load(grading, arena, index, i) : (Result){0};
        if (result.verdict == VERDICT_UNFINISHED)
            continue;
        json_t *entry =
            json_pack("{ss ss sb}", "fingerprint", spelled(arena, test->fingerprint), "verdict",
                      verdict_name(result.verdict), "built", result.was_built);
        set_string(entry, "reason", result.reason);
        set_string(entry, "detail", result.detail);
        set_string(entry, "output", result.output);
        json_t *name = escape_json(test->name, strlen(test->name));
        json_object_set_new(tests, json_string_value(name), entry);
        json_decref(name);
        has_new = true;
    }
    return has_new;
}

/* The results of tests that this run leaves out stay in the file. */
Status saved_store(const Grading *grading, int index)
{
    const Submission *submission = &grading->submissions.items[index];
    Arena arena = {0};
    json_t *tests = json_object(), *old = NULL;
    Status status = STATUS_OK;
    if (add_new_results(tests, grading, &arena, index)) {
        if (submission->saved)
            status = read_file(grading, &arena, submission, &old);
        json_object_update_missing(tests, json_object_get(old, "tests"));
        json_t *file = json_pack("{ss si ss}", "format", format_name, "version", FORMAT_VERSION,
                                 "fingerprint", spelled(&arena, submission->fingerprint));
        set_string(file, "student", submission->name);
        set_string(file, "choices", submission->choices);
        set_string(file, "log", submission->log);
        json_object_set(file, "tests", tests);
        char *text = require_memory(json_dumps(file, JSON_INDENT(1)));
        if (status == STATUS_OK)
            status = output_write(path_of(grading, &arena, submission),
                                  &(Text){.bytes = text, .length = strlen(text)});
        free(text);
        json_decref(file);
    }
    json_decref(old);
    json_decref(tests);
    arena_free(&arena);
    return status;
}
