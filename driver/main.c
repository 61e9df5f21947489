/* The entry point: picks the command, and runs it on a large stack with a net under it. */
#include "driver/commands.h"
#include "lab/bench/bench.h"
#include "lab/diff/diff.h"
#include "lab/explore/explore.h"
#include "lab/fuzz/bisect.h"
#include "lab/fuzz/fuzz.h"
#include "lab/grade/grade.h"
#include "lab/lsp/lsp.h"
#include "lab/run/sandbox.h"
#include "support/command_line.h"
#include "support/os/output.h"
#include "support/os/startup.h"

typedef Status CommandMain(int count, const char *const *args);

static const struct {
    const char *name;
    CommandMain *main;
} commands[] = {
    {"run", run_main},     {"passes", passes_main},   {"explain", explain_main},
    {"bench", bench_main}, {"fuzz", fuzz_main},       {"bisect", bisect_main},
    {"grade", grade_main}, {"explore", explore_main}, {"diff", diff_main},
    {"lsp", lsp_main},
};

typedef struct {
    int count;
    const char *const *args; /* without the program's name */
} Call;

static Status print_version(void)
{
    Text text = {0};
    text_add(&text, "pclc " PCLC_VERSION "\n");
    Status status = output_write("-", &text);
    text_free(&text);
    return status;
}

static Status run_command(void *data)
{
    int count = ((const Call *)data)->count;
    const char *const *args = ((const Call *)data)->args;
    for (int i = 0; i < count; i++)
        if (strcmp(args[i], "--version") == 0)
            return print_version();
    for (int i = 0; count > 0 && i < COUNT_OF(commands); i++)
        if (strcmp(args[0], commands[i].name) == 0)
            return commands[i].main(count - 1, args + 1);
    return compile_main(count, args);
}

static Text crash_report(Call call)
{
    Text report = {0};
    text_add(&report, "pclc: internal error; this is a bug in pclc " PCLC_VERSION
                      ". To reproduce it:\n    pclc");
    for (int i = 0; i < call.count; i++) {
        text_add_char(&report, ' ');
        command_quote(&report, call.args[i]);
    }
    text_add_char(&report, '\n');
    return report;
}

int main(int argc, char **argv)
{
    if (pclc_is_barred()) {
        usage_error("a submission may not use pclc, unless the grader's --allow names it");
        return EXIT_CANNOT_RUN;
    }
    Call call = {.count = argc - 1, .args = (const char *const *)argv + 1};
    Text report = crash_report(call);
    Status status = run_on_deep_stack(run_command, &call, report.bytes);
    text_free(&report);
    return status;
}
