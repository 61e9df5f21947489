/* Running a test's processes.
 *
 * Memory is limited by watching what the processes really use. A limit on address space would stop
 * the JVM, Go and the sanitisers, which reserve far more than they touch. Time is watched too, so
 * that waiting for a processor does not count and a busy machine fails nobody. */
#include "lab/run/confined.h"

#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "lab/run/process_tree.h"
#include "support/os/file.h"
#include "support/source.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CLOSE_RANGE_ON_EXEC = 1 << 2,
    EXIT_NOT_CONFINED = 126,
    MOST_SLOWDOWN = 10,
    LOOKS_COST_ONE_IN = 20
};

static const double first_look_seconds = 0.02;

static const char *make_folder(Arena *arena, const char *parent, const char *name)
{
    const char *path = path_join(arena, parent, name);
    if (mkdir(path, 0700) != 0)
        job_fail("make", path);
    return path;
}

Confinement confinement_open(const Sandbox *sandbox, const char *parent, const char *name,
                             Limits limits)
{
    Confinement confinement = {.sandbox = sandbox, .limits = limits};
    confinement.top = make_folder(&confinement.arena, parent, name);
    confinement.writable = make_folder(&confinement.arena, confinement.top, "home");
    confinement.work = make_folder(&confinement.arena, confinement.writable, "work");
    VEC_PUSH(&confinement.arena, &confinement.readable, confinement.top);
    return confinement;
}

void confinement_close(Confinement *confinement)
{
    folder_destroy(confinement->top);
    arena_free(&confinement->arena);
}

void confinement_admit(Confinement *confinement, const Compiler *compiler, bool links_large_files)
{
    for (int i = 0; i < compiler->readable.count; i++)
        VEC_PUSH(&confinement->arena, &confinement->readable, compiler->readable.items[i]);
    if (!compiler->folder)
        return;
    const Sandbox *sandbox = confinement->sandbox;
    VEC_PUSH(&confinement->arena, &confinement->readable, compiler->folder);
    CopyRules rules = {&sandbox->secrets, links_large_files && sandbox->landlock_version > 0};
    if (!folder_copy(compiler->folder, confinement->work, rules))
        job_fail("copy", compiler->folder);
}

/* ---- In the child ---- */

typedef struct {
    const Confinement *confinement;
    const Command *command;
    double start, last_look, next_look, idle_seconds;
    Limit broken;
} Watch;

/* A grader's environment may hold tokens, so a test gets only what tools need. */
static void clean_environment(void)
{
    static const char *const kept[] = {"PATH=*",          "LANG=*",         "LC_*",       "PCL*",
                                       "*LIBRARY_PATH=*", "*SAN_OPTIONS=*", "JAVA_HOME=*"};
    int count = 0;
    for (char **variable = environ; *variable; variable++) {
        int i = 0;
        while (i < COUNT_OF(kept) && fnmatch(kept[i], *variable, 0) != 0)
            i++;
        if (i < COUNT_OF(kept))
            environ[count++] = *variable;
    }
    environ[count] = NULL;
}

static void lower_limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

static int enter_confinement(void *data)
{
    const Watch *watch = data;
    const Confinement *confinement = watch->confinement;
    const Sandbox *sandbox = confinement->sandbox;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, (rlim_t)MAX_FILE_MIB << 20);
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_ON_EXEC);
    if (!confinement->is_trusted && sandbox->landlock_version > 0) {
        clean_environment();
        setenv("HOME", confinement->writable, true);
    }
    setenv("TMPDIR", confinement->writable, true);
    setenv("PWD", confinement->work, true);
    if (!confinement->is_trusted &&
        !sandbox_enter(sandbox, confinement->readable, confinement->writable)) {
        usage_error("cannot confine the test: %s", strerror(errno));
        return EXIT_NOT_CONFINED;
    }
    return watch->command->in_child ? watch->command->in_child(watch->command->data) : 0;
}

/* ---- In the job ---- */

static Limit limit_broken_so_far(const Watch *watch, TreeUsage size)
{
    if (size.processes > MAX_PROCESSES)
        return LIMIT_PROCESSES;
    if (size.bytes > watch->confinement->limits.memory)
        return LIMIT_MEMORY;
    double used = MIN(watch->last_look - watch->start, size.cpu_seconds + watch->idle_seconds);
    return used > watch->confinement->limits.seconds ? LIMIT_TIME : LIMIT_NONE;
}

static bool is_over_limit(void *data)
{
    Watch *watch = data;
    double now = clock_seconds();
    if (now < watch->next_look)
        return false;
    TreeUsage size = process_tree_usage();
    if (!size.is_busy)
        watch->idle_seconds += now - watch->last_look;
    watch->last_look = now;
    watch->next_look = now + MIN((clock_seconds() - now) * LOOKS_COST_ONE_IN, 0.2);
    watch->broken = limit_broken_so_far(watch, size);
    return watch->broken != LIMIT_NONE;
}

static Limit limit_broken_by(const Confinement *confinement, const ProcessResult *process)
{
    if (process->end == PROCESS_TIMED_OUT)
        return LIMIT_TIME;
    if (process->end == PROCESS_FLOODED)
        return LIMIT_OUTPUT;
    if (process->end == PROCESS_SIGNALLED && process->code == SIGXFSZ)
        return LIMIT_FILE_SIZE;
    return process->peak_bytes > confinement->limits.memory ? LIMIT_MEMORY : LIMIT_NONE;
}

/* The original's path would lead to the suite. The copy lies where no test could plant a link. */
static const char *copy_input(Confinement *confinement, const char *original)
{
    const char *path = path_join(&confinement->arena, confinement->top, "input");
    Text input = job_read(original);
    /* An editor's byte-order mark would fail every student's first read. */
    Text unmarked = without_mark(&input);
    if (!file_write(path, unmarked.bytes, unmarked.length))
        job_fail("write", path);
    text_free(&input);
    return path;
}

/* Messages should be the same in every run, whatever the temporary folder is called. */
static void hide_folder_name(const Confinement *confinement, Text *messages)
{
    Text clean = {0};
    const char *next = text_string(messages), *end = next + messages->length;
    size_t length = strlen(confinement->writable);
    for (const char *found;
         (found = memmem(next, (size_t)(end - next), confinement->writable, length));
         next = found + length) {
        text_add_bytes(&clean, next, (size_t)(found - next));
        text_add_char(&clean, '~');
    }
    text_add_bytes(&clean, next, (size_t)(end - next));
    text_free(messages);
    *messages = clean;
}

Run confined_run(Confinement *confinement, Command command)
{
    double now = clock_seconds();
    Watch watch = {confinement, &command, now, now, .next_look = now + first_look_seconds};
    Run step = {
        .limits = confinement->limits,
        .process = process_run(&(Command){
            .argv = command.argv,
            .folder = confinement->work,
            .input_path = command.input_path ? copy_input(confinement, command.input_path) : NULL,
            .timeout = confinement->limits.seconds * MOST_SLOWDOWN,
            .output_limit = (size_t)MAX_OUTPUT_MIB << 20,
            .in_child = enter_confinement,
            .must_stop = is_over_limit,
            .data = &watch})};
    process_tree_end((IntVec){0});
    if (interrupt_is_waiting()) {
        confinement_close(confinement);
        _exit(STATUS_OK);
    }
    step.broken = watch.broken ? watch.broken : limit_broken_by(confinement, &step.process);
    hide_folder_name(confinement, &step.process.err);
    return step;
}
