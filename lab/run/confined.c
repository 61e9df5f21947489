/* The folders of a confined run, and the steps into the sandbox. */
#include "lab/run/confined.h"

#include "lab/run/cause.h"
#include "lab/run/compare.h"
#include "lab/run/crash_watch.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "lab/run/process_tree.h"
#include "support/os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CLOSE_RANGE_ON_EXEC = 1 << 2
};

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
    const Sandbox *sandbox = confinement->sandbox;
    toolchains_place(sandbox->toolchains, confinement->writable);
    if (!compiler->folder)
        return;
    VEC_PUSH(&confinement->arena, &confinement->readable, compiler->folder);
    bool may_link = sandbox->landlock_version > 0 || confinement->is_trusted;
    CopyRules rules = {&sandbox->secrets, links_large_files && may_link};
    if (!folder_copy(compiler->folder, confinement->work, rules))
        job_fail("copy", compiler->folder);
}

/* ---- In the child ---- */

typedef struct {
    const Confinement *confinement;
    const Command *command;
    int *inner_signal; /* shared with the job; NULL unless crashes are watched for */
} Launch;

static int enter_confinement(void *data)
{
    const Launch *launch = data;
    const Confinement *confinement = launch->confinement;
    const Sandbox *sandbox = confinement->sandbox;
    rlim_t largest_file = (rlim_t)MAX_FILE_MIB << 20;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){largest_file, largest_file});
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_ON_EXEC);
    bool is_isolated = !confinement->is_trusted && sandbox->landlock_version > 0;
    environment_enter(confinement->writable, is_isolated, sandbox->environment);
    setenv("PWD", confinement->work, true);
    if (launch->inner_signal) /* first, so that the tracer stays out of the command's reach */
        crash_watch_start(launch->inner_signal);
    if (!confinement->is_trusted &&
        !sandbox_enter(sandbox, confinement->readable, confinement->writable)) {
        usage_error("cannot confine the test: %s", strerror(errno));
        return EXIT_CANNOT_RUN;
    }
    return launch->command->in_child ? launch->command->in_child(launch->command->data) : 0;
}

/* ---- In the job ---- */

/* The original's path would lead to the suite. The copy lies where no test could plant a link. */
static const char *copy_input(Confinement *confinement, const char *original)
{
    const char *path = path_join(&confinement->arena, confinement->top, "input");
    Text input = job_read(original);
    if (confinement->cleans_input)
        clean_saved_text(&input);
    if (!file_write(path, text_string(&input), input.length))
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

static Run run_watched(Confinement *confinement, Command command, int *inner_signal)
{
    Launch launch = {confinement, &command, inner_signal};
    const char *input = command.input_path ? copy_input(confinement, command.input_path) : NULL;
    Run run = limited_run((Command){command.argv, confinement->work, input,
                                    .in_child = enter_confinement, .data = &launch},
                          confinement->limits);
    process_tree_end((IntVec){0});
    if (interrupt_is_waiting() && !confinement->outlasts_interrupt) {
        confinement_close(confinement);
        _exit(STATUS_OK);
    }
    remove_java_notices(&run.process.err);
    hide_folder_name(confinement, &run.process.err);
    if (command.argv && !run.broken && !process_succeeded(&run.process))
        run.cause = find_cause(confinement, command.argv, &run);
    return run;
}

Run confined_run(Confinement *confinement, Command command)
{
    return run_watched(confinement, command, NULL);
}

Run confined_run_compiler(Confinement *confinement, Command command)
{
    int *inner_signal =
        mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require_memory(inner_signal == MAP_FAILED ? NULL : inner_signal);
    Run run = run_watched(confinement, command, inner_signal);
    run.inner_signal = *inner_signal;
    munmap(inner_signal, sizeof(int));
    return run;
}

const char *confinement_clear(Confinement *confinement, const char *name)
{
    const char *path = path_join(&confinement->arena, confinement->work, name);
    if (unlink(path) != 0)
        folder_destroy(path);
    return path;
}

Run confined_compile(Confinement *confinement, const Compiler *compiler, const Text *source)
{
    confinement_clear(confinement, "a.out");
    const char *path = confinement_clear(confinement, SOURCE_NAME);
    if (!file_write(path, text_string(source), source->length))
        job_fail("write", path);
    StringVec command = compiler->command;
    const char **argv = NEW_ARRAY(&confinement->arena, const char *, command.count + 2);
    for (int i = 0; i < command.count; i++)
        argv[i] = command.items[i];
    argv[command.count] = SOURCE_NAME;
    return confined_run_compiler(confinement, (Command){.argv = argv});
}
