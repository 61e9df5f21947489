/* `pclc grade`, from the command line to an exam that is ready to be sat.
 *
 *     request.c  suite.c  roster.c           what is asked, of whom
 *     sitting.c  pool.c                      jobs, side by side
 *     own.c  outside.c                       a job for pclc, or for another compiler
 *     cell.c  sandbox.c  family.c            the confinement of one test
 *     judge.c  compare.c  exam.c             verdicts and scores
 *     report_*.c  update.c                   what comes out
 */
#include "lab/grade/grade.h"

#include "driver/commands.h"
#include "lab/command/broken_pipe.h"
#include "lab/grade/outside.h"
#include "lab/grade/sitting.h"
#include "lab/run/folders.h"
#include "support/os/output.h"
#include "support/os/workspace.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static Status check_report_spares_inputs(const Exam *exam)
{
    Status status = STATUS_OK;
    for (int i = 0; i < exam->tests.count; i++) {
        const Test *test = &exam->tests.items[i];
        const char *files[] = {test->source, test->input, test->result};
        for (int k = 0; k < COUNT_OF(files) && status == STATUS_OK; k++)
            if (files[k])
                status = output_check_spares(exam->request.output, files[k]);
    }
    for (int i = 0; i < exam->entrants.count && status == STATUS_OK; i++)
        if (exam->entrants.items[i].program)
            status = output_check_spares(exam->request.output, exam->entrants.items[i].program);
    return status;
}

static Status check_paths(const char *option, StringVec paths)
{
    for (int i = 0; i < paths.count; i++)
        if (access(paths.items[i], F_OK) != 0)
            return usage_error("%s=%s: %s", option, paths.items[i], strerror(errno));
    return STATUS_OK;
}

static Status check_exam(const Exam *exam)
{
    const Request *request = &exam->request;
    if (request->format == FORMAT_GRADESCOPE && exam->entrants.count != 1)
        return usage_error("Gradescope takes the results of one submission, and here are %d",
                           exam->entrants.count);
    if (request->update && exam->entrants.count != 1)
        return usage_error("--update needs one model solution, as in --programs=solution.pcl");
    if (check_paths("--allow", request->allowed) || check_paths("--deny", request->denied))
        return STATUS_USAGE;
    bool runs_outside_code = !uses_pclc(request) || request->programs;
    if (runs_outside_code && !request->no_sandbox && exam->sandbox.landlock_version == 0)
        return usage_error("this system has no Landlock, so students' code could read the answers "
                           "and change your files. --no-sandbox runs it all the same");
    if (check_report_spares_inputs(exam) != STATUS_OK || output_check(request->output) != STATUS_OK)
        return STATUS_USAGE;
    if (request->details && mkdir(request->details, 0777) != 0 && !is_folder(request->details))
        return usage_error("cannot make '%s': %s", request->details, strerror(errno));
    return STATUS_OK;
}

/* Each file is named besides its suite, since it may be a link to somewhere else. Reports hold
 * expected output too. */
static void hide_secrets(Exam *exam, Arena *arena, StringVec submissions)
{
    Sandbox *sandbox = &exam->sandbox;
    for (int i = 0; i < exam->request.suites.count; i++)
        sandbox_hide(sandbox, arena, exam->request.suites.items[i]);
    for (int i = 0; i < exam->tests.count; i++) {
        sandbox_hide(sandbox, arena, exam->tests.items[i].source);
        sandbox_hide(sandbox, arena, exam->tests.items[i].input);
        sandbox_hide(sandbox, arena, exam->tests.items[i].result);
    }
    for (int i = 0; i < submissions.count; i++)
        sandbox_hide(sandbox, arena, submissions.items[i]);
    for (int i = 0; i < exam->request.denied.count; i++)
        sandbox_hide(sandbox, arena, exam->request.denied.items[i]);
    const char *report = strcmp(exam->request.output, "-") ? exam->request.output : "/dev/stdout";
    sandbox_hide(sandbox, arena, report);
    sandbox_hide(sandbox, arena, exam->request.details);
    sandbox_hide(sandbox, arena, exam->folder);
    if (exam->request.compilers)
        sandbox_hide_pclc(sandbox, arena, exam->request.allowed);
}

static Status prepare_and_sit(Exam *exam, Arena *arena, StringVec submissions)
{
    Status status = exam_checkpoint(exam);
    hide_secrets(exam, arena, submissions);
    sandbox_share(&exam->sandbox, arena, exam->request.allowed);
    if (status == STATUS_OK && exam->request.build)
        status = outside_build_all(exam, arena);
    for (int i = 0; i < exam->entrants.count; i++)
        entrant_find_command(&exam->entrants.items[i], arena);
    return status == STATUS_OK ? exam_sit(exam) : status;
}

static Status sit_in_workspace(Exam *exam, Arena *arena, StringVec submissions)
{
    Workspace workspace;
    Status status = workspace_open(&workspace);
    hold_broken_pipe();
    if (status == STATUS_OK) {
        exam->folder = path_resolve(arena, workspace.folder);
        status = prepare_and_sit(exam, arena, submissions);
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
    Exam exam = {0};
    StringVec submissions = {0};
    Status status = grade_request_read(&exam.request, &arena, count, args);
    if (status == STATUS_OK)
        status = suites_find(&exam.request, &arena, &exam.tests);
    if (status == STATUS_OK)
        status = roster_find(&exam.request, &arena, &exam.entrants, &submissions);
    if (!exam.request.no_sandbox)
        sandbox_enable(&exam.sandbox);
    if (status == STATUS_OK)
        status = check_exam(&exam);
    if (status == STATUS_OK)
        status = sit_in_workspace(&exam, &arena, submissions);
    arena_free(&arena);
    return status;
}
