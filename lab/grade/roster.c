/* Finding the compilers and the programs that are to be graded. */
#include "lab/grade/roster.h"

#include "codegen/llvm/api.h"
#include "lab/command/arguments.h"
#include "lab/run/folders.h"
#include "support/os/file.h"
#include "support/os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- pclc ---- */

static int try_llvm(void *unused)
{
    (void)unused;
    LlvmApi api;
    return llvm_load(&api);
}

/* The first try is a child's, whose complaint nobody sees. Loading LLVM here as well spares every
 * test from doing so. */
static bool load_llvm(void)
{
    ProcessResult trial = process_run(&(Command){.in_child = try_llvm});
    bool is_there = process_succeeded(&trial);
    process_result_free(&trial);
    return is_there && try_llvm(NULL) == STATUS_OK;
}

static Status set_up_pclc(Entrant *entrant, Arena *arena, const char *config)
{
    StringVec words = {0};
    if (!command_split(arena, config, &words))
        return usage_error("a quote is not closed in --config='%s'", config);
    for (int index = 0; index < words.count;) {
        if (strcmp(words.items[index], "--interpret") == 0) {
            entrant->interprets = true;
            index++;
        } else if (options_take(&entrant->options, arena, words.count, words.items, &index)) {
            return STATUS_USAGE;
        }
    }
    if (entrant->options.input)
        return usage_error("--config takes options, and '%s' is none", entrant->options.input);
    entrant->name = arena_printf(arena, "pclc%s%s", *config ? " " : "", config);
    entrant->options.language = LANGUAGE_PCL;
    if (entrant->options.backend == BACKEND_LLVM && !entrant->interprets && !load_llvm()) {
        entrant->problem = "LLVM is not installed";
        entrant->is_skipped = true;
    }
    return check_trial_options(&entrant->options);
}

/* ---- Other compilers ---- */

void entrant_find_command(Entrant *entrant, Arena *arena)
{
    if (entrant->compiler.folder && entrant->compiler.command.count == 0 && !entrant->problem)
        entrant->problem = compiler_find_command(&entrant->compiler, arena);
}

/* ---- Classes ---- */

static bool is_program(const char *path)
{
    return strcasecmp(path_extension(path), ".pcl") == 0 && is_file(path);
}

/* A course platform may put each student's file in a folder of its own. */
static void find_program_in(Entrant *student, Arena *arena, const char *folder)
{
    StringVec names = {0};
    folder_list(arena, folder, &names);
    int count = 0;
    for (int i = 0; i < names.count; i++) {
        if (is_program(path_join(arena, folder, names.items[i]))) {
            student->program = path_join(arena, folder, names.items[i]);
            count++;
        }
    }
    if (count != 1)
        student->problem =
            count ? "the folder has several .pcl files" : "the folder has no .pcl file";
}

/* Returns false for what is no submission, such as a README. */
static bool set_up_student(Entrant *student, const Request *request, Arena *arena, const char *path)
{
    student->name = is_folder(path) ? path_base(path) : path_stem(arena, path);
    if (is_folder(path) && request->programs) {
        find_program_in(student, arena, path);
    } else if (is_folder(path)) {
        student->compiler.folder = path_resolve(arena, path);
    } else if (request->programs && is_program(path)) {
        student->program = path;
    } else if (request->compilers && !request->compiler && is_executable(path)) {
        VEC_PUSH(arena, &student->compiler.command, path_resolve(arena, path));
        VEC_PUSH(arena, &student->compiler.readable, student->compiler.command.items[0]);
    } else {
        return false;
    }
    return true;
}

static bool is_suite(const Request *request, Arena *arena, const char *path)
{
    const char *resolved = path_resolve(arena, path);
    for (int i = 0; resolved && i < request->suites.count; i++)
        if (strcmp(resolved, path_resolve(arena, request->suites.items[i])) == 0)
            return true;
    return false;
}

static Status add_class(const Request *request, Arena *arena, const Entrant *model,
                        EntrantVec *entrants, StringVec *submissions)
{
    const char *class = request->programs ? request->programs : request->compilers;
    StringVec names = {0};
    bool is_one_program = request->programs && is_file(class);
    if (is_one_program)
        VEC_PUSH(arena, &names, class);
    else if (!folder_list(arena, class, &names))
        return usage_error("cannot read '%s': %s", class, strerror(errno));
    NameTable taken = {0};
    for (int i = 0; i < names.count; i++) {
        const char *path = is_one_program ? class : path_join(arena, class, names.items[i]);
        Entrant student = *model;
        if (is_suite(request, arena, path) || !set_up_student(&student, request, arena, path))
            continue;
        if (student.program && access(student.program, R_OK) != 0)
            student.problem = "the program's file cannot be read";
        student.name = name_unique(arena, &taken, student.name);
        if (is_in_shard(request, submissions->count))
            VEC_PUSH(arena, entrants, student);
        VEC_PUSH(arena, submissions, path);
    }
    if (submissions->count == 0)
        return usage_error("'%s' holds no %s", class,
                           request->programs ? ".pcl file" : "folder with a student's compiler");
    VEC_PUSH(arena, submissions, class);
    return STATUS_OK;
}

static Status set_up_compiler(Entrant *entrant, const Request *request, Arena *arena)
{
    entrant->name = request->compiler ? request->compiler : request->compiler_dir;
    if (request->compiler_dir && !is_folder(request->compiler_dir))
        return usage_error("--compiler-dir needs a folder, and '%s' is none",
                           request->compiler_dir);
    if (request->compiler_dir)
        entrant->compiler.folder = path_resolve(arena, request->compiler_dir);
    if (!request->compiler)
        return STATUS_OK;
    return compiler_set_command(&entrant->compiler, arena, request->compiler,
                                request->compiler_dir || request->compilers);
}

Status roster_find(const Request *request, Arena *arena, EntrantVec *entrants,
                   StringVec *submissions)
{
    NameTable taken = {0};
    for (int i = 0; i < MAX(request->configs.count, 1); i++) {
        Entrant entrant = {0};
        Status status = uses_pclc(request) ? set_up_pclc(&entrant, arena, request->configs.items[i])
                                           : set_up_compiler(&entrant, request, arena);
        if (status != STATUS_OK)
            return status;
        if (grades_class(request))
            return add_class(request, arena, &entrant, entrants, submissions);
        entrant.name = name_unique(arena, &taken, entrant.name);
        VEC_PUSH(arena, entrants, entrant);
    }
    return STATUS_OK;
}
