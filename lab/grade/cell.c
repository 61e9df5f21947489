/* Running a test's processes.
 *
 * Memory is limited by watching what the processes really use. A limit on address space would stop
 * the JVM, Go and the sanitisers, which reserve far more than they touch. Time is watched too, so
 * that waiting for a processor does not count and a busy machine fails nobody. */
#include "lab/grade/cell.h"

#include "lab/grade/family.h"
#include "lab/grade/folders.h"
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

Text job_read(const char *path)
{
    Text text = {0};
    if (!file_read(path, SIZE_MAX, &text))
        job_fail("read", path);
    return text;
}

static const char *make_folder(Arena *arena, const char *parent, const char *name)
{
    const char *path = path_join(arena, parent, name);
    if (mkdir(path, 0700) != 0)
        job_fail("make", path);
    return path;
}

Cell cell_open(const Exam *exam, const char *name)
{
    Cell cell = {.exam = exam, .timeout = exam->request.timeout, .memory = exam->request.memory};
    cell.top = make_folder(&cell.arena, exam->folder, name);
    cell.writable = make_folder(&cell.arena, cell.top, "home");
    cell.work = make_folder(&cell.arena, cell.writable, "work");
    VEC_PUSH(&cell.arena, &cell.readable, cell.top);
    return cell;
}

void cell_close(Cell *cell)
{
    folder_destroy(cell->top);
    arena_free(&cell->arena);
}

void cell_admit(Cell *cell, const Entrant *entrant, bool links_large_files)
{
    for (int i = 0; i < entrant->readable.count; i++)
        VEC_PUSH(&cell->arena, &cell->readable, entrant->readable.items[i]);
    if (!entrant->folder)
        return;
    const Sandbox *sandbox = &cell->exam->sandbox;
    VEC_PUSH(&cell->arena, &cell->readable, entrant->folder);
    CopyRules rules = {&sandbox->secrets, links_large_files && sandbox->landlock_version > 0};
    if (!folder_copy(entrant->folder, cell->work, rules))
        job_fail("copy", entrant->folder);
}

/* ---- In the child ---- */

typedef struct {
    const Cell *cell;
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

static int enter_cell(void *data)
{
    const Watch *watch = data;
    const Cell *cell = watch->cell;
    const Sandbox *sandbox = &cell->exam->sandbox;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, (rlim_t)MAX_FILE_MIB << 20);
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_ON_EXEC);
    if (!cell->is_trusted && sandbox->landlock_version > 0) {
        clean_environment();
        setenv("HOME", cell->writable, true);
    }
    setenv("TMPDIR", cell->writable, true);
    setenv("PWD", cell->work, true);
    if (!cell->is_trusted && !sandbox_enter(sandbox, cell->readable, cell->writable)) {
        usage_error("cannot confine the test: %s", strerror(errno));
        return EXIT_NOT_CONFINED;
    }
    return watch->command->in_child ? watch->command->in_child(watch->command->data) : 0;
}

/* ---- In the job ---- */

static Limit limit_broken_so_far(const Watch *watch, FamilySize size)
{
    if (size.processes > MAX_PROCESSES)
        return LIMIT_PROCESSES;
    if (size.bytes > watch->cell->memory)
        return LIMIT_MEMORY;
    double used = MIN(watch->last_look - watch->start, size.cpu_seconds + watch->idle_seconds);
    return used > watch->cell->timeout ? LIMIT_TIME : LIMIT_NONE;
}

static bool is_over_limit(void *data)
{
    Watch *watch = data;
    double now = clock_seconds();
    if (now < watch->next_look)
        return false;
    FamilySize size = family_size();
    if (!size.is_busy)
        watch->idle_seconds += now - watch->last_look;
    watch->last_look = now;
    watch->next_look = now + MIN((clock_seconds() - now) * LOOKS_COST_ONE_IN, 0.2);
    watch->broken = limit_broken_so_far(watch, size);
    return watch->broken != LIMIT_NONE;
}

static Limit limit_broken_by(const Cell *cell, const ProcessResult *process)
{
    if (process->end == PROCESS_TIMED_OUT)
        return LIMIT_TIME;
    if (process->end == PROCESS_FLOODED)
        return LIMIT_OUTPUT;
    if (process->end == PROCESS_SIGNALLED && process->code == SIGXFSZ)
        return LIMIT_FILE_SIZE;
    return process->peak_bytes > cell->memory ? LIMIT_MEMORY : LIMIT_NONE;
}

/* The original's path would lead to the suite. The copy lies where no test could plant a link. */
static const char *copy_input(Cell *cell, const char *original)
{
    const char *path = path_join(&cell->arena, cell->top, "input");
    Text input = job_read(original);
    /* An editor's byte-order mark would fail every student's first read. */
    Text unmarked = without_mark(&input);
    if (!file_write(path, unmarked.bytes, unmarked.length))
        job_fail("write", path);
    text_free(&input);
    return path;
}

/* Messages should be the same in every run, whatever the temporary folder is called. */
static void hide_folder_name(const Cell *cell, Text *messages)
{
    Text clean = {0};
    const char *next = text_string(messages), *end = next + messages->length;
    size_t length = strlen(cell->writable);
    for (const char *found; (found = memmem(next, (size_t)(end - next), cell->writable, length));
         next = found + length) {
        text_add_bytes(&clean, next, (size_t)(found - next));
        text_add_char(&clean, '~');
    }
    text_add_bytes(&clean, next, (size_t)(end - next));
    text_free(messages);
    *messages = clean;
}

Step cell_run(Cell *cell, Command command)
{
    double now = clock_seconds();
    Watch watch = {cell, &command, now, now, .next_look = now + first_look_seconds};
    Step step = {.process = process_run(&(Command){
                     .argv = command.argv,
                     .folder = cell->work,
                     .input_path = command.input_path ? copy_input(cell, command.input_path) : NULL,
                     .timeout = cell->timeout * MOST_SLOWDOWN,
                     .output_limit = (size_t)MAX_OUTPUT_MIB << 20,
                     .in_child = enter_cell,
                     .must_stop = is_over_limit,
                     .data = &watch})};
    family_end((IntVec){0});
    if (interrupt_is_waiting()) {
        cell_close(cell);
        _exit(STATUS_OK);
    }
    step.broken = watch.broken ? watch.broken : limit_broken_by(cell, &step.process);
    hide_folder_name(cell, &step.process.err);
    return step;
}
