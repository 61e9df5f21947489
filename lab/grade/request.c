/* Reading the command line of `grade`. */
#include "lab/grade/request.h"

#include "lab/command/arguments.h"
#include "support/os/file.h"
#include "support/os/process.h"

#include <sched.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MAX_JOBS = 1024,
    MAX_SHARDS = 1 << 20
};

/* The options whose values are read once all are known. */
typedef struct {
    const char *compare, *tolerance, *memory, *format, *shard;
    StringVec outputs;
} Values;

/* Options that are not ours are the compiler's, and join every --config. */
static Status read_words(Request *request, Arena *arena, const OwnOption *own, int count,
                         const char *const *args)
{
    CompileWords common = {.files = &request->suites};
    if (read_arguments(arena, own, &common, count, args) != STATUS_OK ||
        check_trial_options(&common.options) != STATUS_OK)
        return STATUS_USAGE;

    for (int i = 0; i < request->configs.count; i++)
        request->configs.items[i] =
            arena_printf(arena, "%s%s", request->configs.items[i], common.text);
    if (request->configs.count == 0 && (*common.text || uses_pclc(request)))
        VEC_PUSH(arena, &request->configs, common.text + (*common.text == ' '));
    return STATUS_OK;
}

static Status read_memory(const char *value, int64_t *bytes)
{
    static const char units[] = "KkMmGg";
    char *end;
    double number = strtod(value, &end);
    const char *unit = strchr(units, *end ? *end : 'M');
    const char *rest = *end ? end + 1 : end;
    bool ends_well = !*rest || strcmp(rest, "B") == 0 || strcmp(rest, "iB") == 0;
    if (!unit || !ends_well || !(number > 0 && number <= 1e9))
        return usage_error("--memory needs a size such as 512M or 2G, not '%s'", value);
    *bytes = (int64_t)(number * (1 << 10 * (1 + (unit - units) / 2)));
    return STATUS_OK;
}

static Status read_shard(const char *value, Request *request)
{
    char *end;
    long index = strtol(value, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > MAX_SHARDS)
        return usage_error("--shard needs I/N with I from 1 to N, not '%s'", value);
    request->shard = (int)index - 1;
    request->shard_count = (int)count;
    return STATUS_OK;
}

static Status read_comparison(const Values *values, Comparison *comparison)
{
    int by_tokens = values->tolerance != NULL;
    if (values->compare &&
        option_choice("--compare", values->compare, "exact|tokens", &by_tokens) != STATUS_OK)
        return STATUS_USAGE;
    if (values->tolerance && !by_tokens)
        return usage_error("--tolerance needs --compare=tokens");
    comparison->by_tokens = by_tokens;
    return option_real("--tolerance", values->tolerance ? values->tolerance : "1e-6", 0,
                       &comparison->tolerance);
}

/* Returns false, and gives text, for an extension that names no format. */
static bool format_by_extension(const char *path, Format *format)
{
    static const char *const extensions[] = {[FORMAT_TEXT] = ".txt",
                                             [FORMAT_JSON] = ".json",
                                             [FORMAT_CSV] = ".csv",
                                             [FORMAT_JUNIT] = ".xml"};
    for (*format = FORMAT_JUNIT; *format > FORMAT_TEXT; --*format)
        if (strcasecmp(extensions[*format], path_extension(path)) == 0)
            return true;
    return strcasecmp(extensions[FORMAT_TEXT], path_extension(path)) == 0;
}

/* --format overrides the extension of a single report. Among several, it is for those whose
 * extensions do not say otherwise. */
static Status read_reports(const Values *values, Request *request, Arena *arena)
{
    int named = FORMAT_TEXT;
    if (values->format && option_choice("--format", values->format,
                                        "text|json|csv|junit|gradescope", &named) != STATUS_OK)
        return STATUS_USAGE;
    bool is_used = !values->format;
    for (int i = 0; i < MAX(values->outputs.count, 1); i++) {
        Destination report = {.path = values->outputs.count ? values->outputs.items[i] : "-"};
        bool is_free = !format_by_extension(report.path, &report.format) ||
                       values->outputs.count == 1 || report.format == (Format)named ||
                       (report.format == FORMAT_JSON && named == FORMAT_GRADESCOPE);
        if (values->format && is_free) {
            report.format = (Format)named;
            is_used = true;
        }
        for (int k = 0; k < i; k++)
            if (strcmp(request->reports.items[k].path, report.path) == 0)
                return usage_error("-o names '%s' twice", report.path);
        VEC_PUSH(arena, &request->reports, report);
    }
    return is_used ? STATUS_OK : usage_error("--format=%s suits no -o", values->format);
}

static Status read_values(const Values *values, Request *request, Arena *arena)
{
    int visibility;
    Status status = read_comparison(values, &request->comparison);
    if (status == STATUS_OK)
        status = read_memory(values->memory, &request->memory);
    if (status == STATUS_OK)
        status = read_shard(values->shard, request);
    if (status == STATUS_OK)
        status = read_reports(values, request, arena);
    if (status == STATUS_OK && request->visibility)
        status = option_choice("--visibility", request->visibility,
                               "hidden|after_due_date|after_published|visible", &visibility);
    for (int i = 0; i < request->environment.count && status == STATUS_OK; i++)
        if (strcspn(request->environment.items[i], "=") == 0)
            status = usage_error("--env needs NAME or NAME=VALUE");
    return status;
}

/* What is wrong with this mixture of options, or NULL. */
static const char *conflict_in(const Request *request, const Values *values)
{
    if (request->suites.count == 0 && (uses_pclc(request) || request->programs))
        return "no suite is named; see 'pclc grade --help'";
    if (request->compilers && (request->programs || request->compiler_dir))
        return "--compilers goes with neither --programs nor --compiler-dir";
    if (request->configs.count > 0 && !uses_pclc(request))
        return "--config and options such as -O2 are for pclc; put another compiler's in "
               "--compiler";
    if (request->configs.count > 1 && (request->programs || request->update))
        return "--programs and --update take one --config at most";
    if (request->build && !request->compilers && !request->compiler_dir)
        return "--build needs --compilers or --compiler-dir";
    if (request->roster && !grades_class(request))
        return "--roster needs --compilers or --programs";
    if (request->results && !grades_class(request) && !request->compiler_dir)
        return "--results needs --compilers, --programs or --compiler-dir";
    if (request->interface && (uses_pclc(request) || request->programs))
        return "--interface needs --compiler, --compiler-dir or --compilers, and no --programs";
    if (request->dry_run && !request->update)
        return "--dry-run needs --update";
    if (request->update && !uses_pclc(request))
        return "--update writes what pclc prints, so it takes no other compiler";
    if (request->update &&
        (request->compile_only || request->details || request->results ||
         request->reports.items[0].format != FORMAT_TEXT || values->outputs.count))
        return "--update takes no --compile-only, and writes no report";
    return NULL;
}

static int core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Status grade_request_read(Request *request, Arena *arena, int count, const char *const *args)
{
    *request = (Request){.timeout = 10, .jobs = core_count()};
    Values values = {.memory = "1G", .shard = "1/1"};
    const OwnOption own[] = {
        {"--compiler", .text = &request->compiler},
        {"--compiler-dir", .text = &request->compiler_dir},
        {"--compilers", .text = &request->compilers},
        {"--build", .text = &request->build},
        {"--programs", .text = &request->programs},
        {"--roster", .text = &request->roster},
        {"--config", .texts = &request->configs},
        {"--compare", .text = &values.compare},
        {"--tolerance", .text = &values.tolerance},
        {"--portable", .flag = &request->portable},
        {"--compile-only", .flag = &request->compile_only},
        {"--exclude", .texts = &request->excluded},
        {"--interface", .flag = &request->interface},
        {"--update", .flag = &request->update},
        {"--dry-run", .flag = &request->dry_run},
        {"--timeout", .seconds = &request->timeout},
        {"--memory", .text = &values.memory},
        {"--allow", .texts = &request->allowed},
        {"--deny", .texts = &request->denied},
        {"--env", .texts = &request->environment},
        {"--no-sandbox", .flag = &request->no_sandbox},
        {"--format", .text = &values.format},
        {"-o", .texts = &values.outputs},
        {"--results", .text = &request->results},
        {"--details", .text = &request->details},
        {"--visibility", .text = &request->visibility},
        {"-j", .number = &request->jobs, .least = 1, .most = MAX_JOBS},
        {"--shard", .text = &values.shard},
        {0},
    };
    Status status = read_words(request, arena, own, count, args);
    if (status == STATUS_OK)
        status = read_values(&values, request, arena);
    if (status == STATUS_OK && conflict_in(request, &values))
        status = usage_error("%s", conflict_in(request, &values));
    return status;
}
