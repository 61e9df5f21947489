/* The command line of `pclc bisect`. lab/fuzz/culprit.c does the search. */
#include "lab/fuzz/bisect.h"

#include "driver/commands.h"
#include "lab/command/arguments.h"
#include "lab/fuzz/culprit.h"
#include "lab/fuzz/verdict.h"
#include "support/os/file.h"
#include "support/os/output.h"
#include "support/os/workspace.h"

#include <errno.h>
#include <stdio.h>

typedef struct {
    Arena arena;
    CompileWords compile;
    const char *input_path;
    bool interprets;
    double timeout;
} Request;

static Status read_request(Request *request, int count, const char *const *args)
{
    const OwnOption own[] = {
        {"--input", .text = &request->input_path},
        {"--interpret", .flag = &request->interprets},
        {"--timeout", .seconds = &request->timeout},
        {0},
    };
    Status status = read_arguments(&request->arena, own, &request->compile, count, args);
    if (status == STATUS_OK && !request->compile.options.input)
        return usage_error("no input file; see 'pclc bisect --help'");
    if (status == STATUS_OK && request->compile.options.is_limited)
        return usage_error("'pclc bisect' sets --max-changes itself");
    return status == STATUS_OK ? check_trial_options(&request->compile.options) : status;
}

/* The input is read many times, which a pipe would not stand. */
static Status copy_input(const char *from, const char *to)
{
    Text input = {0};
    Status status = STATUS_OK;
    if (from && !file_read(from, SIZE_MAX, &input))
        status = usage_error("cannot read '%s': %s", from, strerror(errno));
    else if (!file_write(to, text_string(&input), input.length))
        status = usage_error("cannot write '%s': %s", to, strerror(errno));
    text_free(&input);
    return status;
}

/* Returns STATUS_OK if the specimen's behaviour at -O0 is one that the optimiser must keep. */
static Status establish_reference(const Request *request, Specimen *specimen, Text *out)
{
    Reference reference = specimen_interpret(specimen);
    const ProcessResult *expected = &specimen->expected.process;
    bool is_unchecked_fault = request->compile.options.no_checks && expected->code == STATUS_FAULT;
    if (reference == REFERENCE_UNDEFINED || (reference == REFERENCE_SOUND && is_unchecked_fault)) {
        text_printf(out, "The program has undefined behaviour%s, so no pass is to blame:\n%s",
                    reference == REFERENCE_SOUND ? " under -fno-checks" : "",
                    text_string(&expected->err));
        return STATUS_FAULT;
    }
    if (reference == REFERENCE_SOUND || interrupt_is_waiting())
        return reference == REFERENCE_SOUND ? STATUS_OK : STATUS_USAGE;
    fputs(text_string(&expected->err), stderr);
    if (reference == REFERENCE_EXHAUSTED)
        return usage_error("at -O0 the interpreter runs out of time, stack or memory, so there is "
                           "nothing to compare with; try a smaller input or a longer --timeout");
    return expected->end == PROCESS_EXITED ? (Status)expected->code : STATUS_INTERNAL;
}

static Status compare_and_search(const Request *request, const char *folder,
                                 const Specimen *specimen, Text *out)
{
    Trial trial = {specimen, .config = {request->compile.text, .interprets = request->interprets}};
    trials_run(folder, &trial, 1);
    Status status = STATUS_REJECTED;
    if (trial_agrees(&trial)) {
        text_add(out,
                 "Nothing differs: the program behaves as it does in the interpreter at -O0.\n");
        status = STATUS_OK;
    } else {
        text_printf(out, "The behaviour differs%s%s:\n", trial.cpu ? " with PCL_CPU=" : "",
                    trial.cpu ? trial.cpu : "");
        trial_describe(&trial, out);
        find_culprit(folder, &trial, out);
        if (request->compile.options.opt.level == LEVEL_FAST)
            text_add(out, "Note that -Ofast may rightly change real results.\n");
    }
    process_result_free(&trial.run.process);
    return status;
}

static Status bisect(const Request *request, const Compilation *file, Workspace *workspace,
                     Text *out)
{
    Specimen specimen = {file->name,
                         text_string(&file->source),
                         file->source.length,
                         compilation_language(file),
                         workspace_path(workspace, "input"),
                         .time_limit = request->timeout};
    Config config = {request->compile.text, .interprets = request->interprets};
    Status status = copy_input(request->input_path, specimen.input_path);
    if (status == STATUS_OK)
        status = establish_reference(request, &specimen, out);
    if (status == STATUS_OK)
        status = check_tools(workspace->folder, config);
    /* Whatever takes much longer than the interpreter did has been made endless. */
    specimen.time_limit = 5 + 10 * specimen.expected.process.cpu_seconds;
    if (status == STATUS_OK)
        status = compare_and_search(request, workspace->folder, &specimen, out);
    process_result_free(&specimen.expected.process);
    return status;
}

static Status bisect_file(const Request *request)
{
    Compilation *file = compilation_open(&request->compile.options);
    if (!file)
        return STATUS_USAGE;
    Text report = {0};
    Workspace workspace;
    Status status = workspace_open(&workspace);
    if (status == STATUS_OK)
        status = bisect(request, file, &workspace, &report);
    workspace_close(&workspace);
    if (output_write("-", &report) != STATUS_OK)
        status = STATUS_USAGE;
    text_free(&report);
    compilation_free(file);
    return status;
}

Status bisect_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("bisect");
    Request request = {.timeout = 60};
    Status status = read_request(&request, count, args);
    if (status == STATUS_OK)
        status = bisect_file(&request);
    arena_free(&request.arena);
    return status;
}
