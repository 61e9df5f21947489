/* Asks the system and the compilers about themselves. */
#include "lab/bench/setting.h"

#include "lab/bench/counters.h"
#include "support/os/file.h"

#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum {
    CPUINFO_START = 4096, /* holds the first processor's name */
    VERSION_TIMEOUT = 10
};

static const char *first_line(Arena *arena, const char *text)
{
    return arena_string(arena, text, strcspn(text, "\n"));
}

static const char *describe_command(Arena *arena, int count, const char *const *args)
{
    Text text = {0};
    text_add(&text, "pclc bench");
    for (int i = 0; i < count; i++) {
        text_add_char(&text, ' ');
        command_quote(&text, args[i]);
    }
    const char *command = arena_string(arena, text.bytes, text.length);
    text_free(&text);
    return command;
}

static const char *describe_date(Arena *arena)
{
    char date[32];
    struct tm parts;
    gmtime_r(&(time_t){time(NULL)}, &parts);
    return arena_string(arena, date, strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &parts));
}

static const char *describe_machine(Arena *arena)
{
    static const char label[] = "model name\t: ";
    struct utsname system = {0};
    uname(&system);
    Text info = {0};
    file_read("/proc/cpuinfo", CPUINFO_START, &info);
    const char *model = strstr(text_string(&info), label);
    model = model ? first_line(arena, model + strlen(label)) : system.machine;
    text_free(&info);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return arena_printf(arena, "%s, %ld processors, %.1f GiB, %s %s", model,
                        sysconf(_SC_NPROCESSORS_ONLN), memory / (1 << 30), system.sysname,
                        system.release);
}

static void add_version(Experiment *experiment, const char *compiler)
{
    StringVec *versions = &experiment->results->versions;
    const char *argv[] = {compiler, "--version", NULL};
    Run run = experiment_run(experiment, argv, NULL, VERSION_TIMEOUT);
    const char *version = first_line(experiment->arena, text_string(&run.process.out));
    bool is_new = process_succeeded(&run.process) && version[0] != '\0';
    for (int i = 0; i < versions->count; i++)
        is_new &= strcmp(versions->items[i], version) != 0;
    if (is_new)
        VEC_PUSH(experiment->arena, versions, version);
    process_result_free(&run.process);
}

void describe_setting(Experiment *experiment, int count, const char *const *args)
{
    Arena *arena = experiment->arena;
    Results *results = experiment->results;
    results->command =
        results->earlier ? results->earlier->command : describe_command(arena, count, args);
    results->date = describe_date(arena);
    results->machine = describe_machine(arena);
    VEC_PUSH(arena, &results->versions, "pclc " PCLC_VERSION);
    for (int i = 0; i < experiment->rows.count; i++)
        if (experiment->rows.items[i].kind == ROW_PEER)
            add_version(experiment, experiment->rows.items[i].compiler.command.items[0]);
    for (int i = 0; i < results->metrics.count; i++)
        if (metric_table[results->metrics.items[i]].source == FROM_COUNTERS)
            results->unavailable[results->metrics.items[i]] = why_counters_are_missing();
}
