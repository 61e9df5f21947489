/* Setting up the compilers that the command line names. */
#include "lab/grade/submission.h"

#include "codegen/llvm/api.h"
#include "driver/machine.h"
#include "lab/command/arguments.h"
#include "lab/run/folders.h"
#include "support/os/process.h"

enum {
    LONGEST_FILE_NAME = 200
};

static int try_llvm(void *unused)
{
    (void)unused;
    LlvmApi api;
    return llvm_load(&api, host_target());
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

static Status set_up_pclc(Submission *submission, Arena *arena, const char *config)
{
    StringVec words = {0};
    if (!command_split(arena, config, &words))
        return usage_error("a quote is not closed in --config='%s'", config);
    for (int index = 0; index < words.count;) {
        if (strcmp(words.items[index], "--interpret") == 0) {
            submission->interprets = true;
            index++;
        } else if (options_take(&submission->options, arena, words.count, words.items, &index)) {
            return STATUS_USAGE;
        }
    }
    if (submission->options.input)
        return usage_error("--config takes options, and '%s' is none", submission->options.input);
    submission->name = arena_printf(arena, "pclc%s%s", *config ? " " : "", config);
    submission->options.language = LANGUAGE_PCL;
    if (uses_llvm(&submission->options) && !submission->interprets && !load_llvm()) {
        if (submission->options.backend != BACKEND_LLVM)
            return try_llvm(NULL); /* nothing can be graded on this machine, and this says why */
        submission->problem = "LLVM is not installed";
        submission->is_skipped = true;
    }
    return check_trial_options(&submission->options);
}

static Status set_up_compiler(Submission *submission, const Request *request, Arena *arena)
{
    submission->name = request->compiler ? request->compiler : request->compiler_dir;
    if (request->compiler_dir && !is_folder(request->compiler_dir))
        return usage_error("--compiler-dir needs a folder, and '%s' is none",
                           request->compiler_dir);
    if (request->compiler_dir)
        submission->compiler.folder = path_resolve(arena, request->compiler_dir);
    if (request->compiler_dir && !request->programs)
        VEC_PUSH(arena, &submission->parts, submission->compiler.folder);
    submission->compiler_line = request->compiler;
    if (!request->compiler)
        return STATUS_OK;
    return compiler_set_command(&submission->compiler, arena, request->compiler,
                                request->compiler_dir || request->compilers);
}

Status submissions_from_request(const Request *request, Arena *arena, SubmissionVec *submissions)
{
    for (int i = 0; i < MAX(request->configs.count, 1); i++) {
        Submission submission = {.root = ""};
        Status status = uses_pclc(request)
                            ? set_up_pclc(&submission, arena, request->configs.items[i])
                            : set_up_compiler(&submission, request, arena);
        if (status != STATUS_OK)
            return status;
        VEC_PUSH(arena, submissions, submission);
    }
    return STATUS_OK;
}

void submissions_name_apart(SubmissionVec submissions, Arena *arena)
{
    NameTable names = {0}, file_names = {0};
    for (int i = 0; i < submissions.count; i++) {
        Submission *submission = &submissions.items[i];
        submission->name = name_unique(arena, &names, submission->name);
        char *file_name = arena_printf(arena, "%.*s", LONGEST_FILE_NAME, submission->name);
        for (char *slash; (slash = strchr(file_name, '/'));)
            *slash = '_';
        submission->file_name = name_unique(arena, &file_names, file_name);
    }
}
