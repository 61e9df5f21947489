/* `pclc grade`: checks the command line, hides what no test may read, and starts the scheduler.
 *
 *     request.c  suite.c  submission.c   what is asked, and of whom
 *     class.c  roster.c  names.c         who is in a class
 *     scheduler.c                        jobs, side by side, through lab/run/
 *     prepare.c  project.c  archive.c    from what a student sent to a compiler that can be called
 *     own.c  outside.c  interface.c      one test of pclc, of another compiler, of its interface
 *     judge.c  results.c  saved.c        verdicts and scores, and keeping them for the next run
 *     writer.c  report_*.c  summary.c    what comes out
 *     update.c                           or else, new .result files
 */
#include "lab/grade/grade.h"

#include "driver/commands.h"
#include "lab/command/broken_pipe.h"
#include "lab/grade/archive.h"
#include "lab/grade/class.h"
#include "lab/grade/saved.h"
#include "lab/grade/scheduler.h"
#include "lab/run/folders.h"
#include "support/os/output.h"
#include "support/os/workspace.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static Status check_spares(const char *report, const char *const *inputs, int count)
{
    for (int i = 0; i < count; i++)
        if (inputs[i] && output_check_spares(report, inputs[i]) != STATUS_OK)
            return STATUS_USAGE;
    return STATUS_OK;
}

static Status check_report(const Grading *grading, Destination report)
{
    const Request *request = &grading->request;
    if (report.format == FORMAT_GRADESCOPE && grading->submissions.count != 1)
        return usage_error("Gradescope takes the results of one submission, and here are %d",
                           grading->submissions.count);
    const char *lists[] = {request->roster, request->compilers, request->programs};
    Status status = check_spares(report.path, lists, COUNT_OF(lists));
    for (int i = 0; i < grading->tests.count && status == STATUS_OK; i++) {
        const Test *test = &grading->tests.items[i];
        status =
            check_spares(report.path, (const char *[]){test->source, test->input, test->result}, 3);
    }
    /* The search for students skips the reports' files. So a report that would overwrite a
     * student's work can be recognised only by its name. */
    if (status == STATUS_OK && grades_class(request) && is_file(report.path) &&
        (archive_suffix_length(report.path) || has_program_name(report.path)))
        return usage_error("the output '%s' would replace the input", report.path);
    return status == STATUS_OK ? output_check(report.path) : status;
}

static Status check_paths(const char *option, StringVec paths)
{
    for (int i = 0; i < paths.count; i++)
        if (access(paths.items[i], F_OK) != 0)
            return usage_error("%s=%s: %s", option, paths.items[i], strerror(errno));
    return STATUS_OK;
}

static Status make_folder(const char *path)
{
    if (path && mkdir(path, 0777) != 0 && !is_folder(path))
        return usage_error("cannot make '%s': %s", path, strerror(errno));
    return STATUS_OK;
}

static Status check_grading(const Grading *grading)
{
    const Request *request = &grading->request;
    if (request->update && grading->submissions.count != 1)
        return usage_error("--update needs one model solution, as in --programs=solution.pcl");
    if (check_paths("--allow", request->allowed) || check_paths("--deny", request->denied))
        return STATUS_USAGE;
    bool runs_outside_code = !uses_pclc(request) || request->programs;
    if (runs_outside_code && !request->no_sandbox && grading->sandbox.landlock_version == 0)
        return usage_error("this system has no Landlock, so students' code could read the answers "
                           "and change your files. --no-sandbox runs it all the same");
    for (int i = 0; i < request->reports.count; i++)
        if (check_report(grading, request->reports.items[i]) != STATUS_OK)
            return STATUS_USAGE;
    return STATUS_OK;
}

/* Each file is named besides its suite, since it may be a link to somewhere else. Reports hold
 * expected output too. */
static void hide_own_files(Grading *grading, Arena *arena)
{
    const Request *request = &grading->request;
    Sandbox *sandbox = &grading->sandbox;
    for (int i = 0; i < request->suites.count; i++)
        sandbox_hide(sandbox, arena, request->suites.items[i]);
    for (int i = 0; i < grading->tests.count; i++) {
        sandbox_hide(sandbox, arena, grading->tests.items[i].source);
        sandbox_hide(sandbox, arena, grading->tests.items[i].input);
        sandbox_hide(sandbox, arena, grading->tests.items[i].result);
    }
    for (int i = 0; i < request->reports.count; i++) {
        const char *path = request->reports.items[i].path;
        sandbox_hide(sandbox, arena, strcmp(path, "-") == 0 ? "/dev/stdout" : path);
    }
    sandbox_hide(sandbox, arena, request->details);
    sandbox_hide(sandbox, arena, request->results);
    sandbox_hide(sandbox, arena, request->roster);
    sandbox_hide(sandbox, arena, grading->workspace);
}

static void finish_sandbox(Grading *grading, Arena *arena)
{
    const Request *request = &grading->request;
    Sandbox *sandbox = &grading->sandbox;
    for (int i = 0; i < request->denied.count; i++)
        sandbox_hide(sandbox, arena, request->denied.items[i]);
    if (request->compilers)
        sandbox_hide_pclc(sandbox, arena, request->allowed);
    sandbox->environment = request->environment;
    sandbox_share(sandbox, arena, request->allowed);
}

static Status grade(Grading *grading, Arena *arena)
{
    if (!grading->request.no_sandbox)
        sandbox_enable(&grading->sandbox);
    if (make_folder(grading->request.details) || make_folder(grading->request.results))
        return STATUS_USAGE;
    hide_own_files(grading, arena);
    if (!grades_class(&grading->request))
        submissions_name_apart(grading->submissions, arena);
    else if (class_find(grading, arena) != STATUS_OK)
        return STATUS_USAGE;
    if (check_grading(grading) != STATUS_OK)
        return STATUS_USAGE;
    finish_sandbox(grading, arena);
    if (grading->request.results)
        fingerprints_take(grading);
    return scheduler_run(grading);
}

static Status grade_in_workspace(Grading *grading, Arena *arena)
{
    Workspace workspace;
    Status status = workspace_open(&workspace);
    hold_broken_pipe();
    if (status == STATUS_OK) {
        grading->workspace = path_resolve(arena, workspace.folder);
        grading->folder = path_join(arena, grading->workspace, "batch");
        status = grade(grading, arena);
        folder_destroy(workspace.folder);
    }
    workspace_close(&workspace);
    return status;
}

Status grade_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("grade");
    Arena arena = {0};
    Grading grading = {0};
    Status status = grade_request_read(&grading.request, &arena, count, args);
    if (status == STATUS_OK)
        status = suites_find(&grading.request, &arena, &grading.tests);
    if (status == STATUS_OK)
        status = submissions_from_request(&grading.request, &arena, &grading.submissions);
    if (status == STATUS_OK)
        status = grade_in_workspace(&grading, &arena);
    arena_free(&arena);
    return status;
}
